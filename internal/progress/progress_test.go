package progress

import (
	"strings"
	"testing"
	"time"
)

func TestTimeLeft(t *testing.T) {
	for _, c := range []struct {
		stage   Stage
		elapsed time.Duration
		want    string
	}{
		{Stage{label: "a", guess: time.Minute}, 0, "a: 0%, about 1m0s left"},
		{Stage{label: "a", guess: time.Minute, done: 0.5, detail: "x"}, 294 * time.Second, "a: 50%, about 4m10s left (x)"},
		{Stage{label: "a", done: 0.25}, 10 * time.Second, "a: 25%, about 30s left"},
		{Stage{label: "a"}, 7 * time.Second, "a: 7s so far"},
	} {
		if got := c.stage.line(c.elapsed); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestOnlyATerminalIsRedrawn(t *testing.T) {
	for width, redraws := range map[int]bool{0: false, 40: true} {
		var out strings.Builder
		New(&out, width).Start("building", time.Minute).End()
		if got := out.String(); strings.Contains(got, "\r") != redraws || strings.Contains(got, "\n") == redraws {
			t.Errorf("width %d: %q", width, got)
		}
	}
}
