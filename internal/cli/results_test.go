package cli

import (
	"encoding/csv"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"serbench/internal/result"
	"serbench/internal/result/resulttest"
)

const released = "../result/testdata/v1.json"

func releasedText(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile(released)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func save(t *testing.T, d *result.Document) string {
	t.Helper()
	text, err := d.JSON()
	if err != nil {
		t.Fatal(err)
	}
	name := filepath.Join(t.TempDir(), "result.json")
	write(t, name, string(text))
	return name
}

func TestReportNeedsNoGo(t *testing.T) {
	for format, want := range map[string]string{
		"table": "The next best library", "md": "| protobuf |", "csv": "protobuf,", "html": "<svg", "benchfmt": "codec=protobuf",
	} {
		if out := ok(t, "report", released, "-format", format); !strings.Contains(out, want) {
			t.Errorf("no %q in the %s:\n%s", want, format, out)
		}
	}
	for rate, want := range map[string]float64{"1Gbit/s": 125e6, "100Mbps": 12.5e6, "10 MB/s": 10e6, "1KiB/s": 1024} {
		d, err := result.Parse([]byte(ok(t, "report", released, "-json", "-bandwidth", rate)))
		if err != nil {
			t.Fatal(err)
		}
		if got := d.Advice[0].Bandwidth; got != want {
			t.Errorf("-bandwidth %s is %v bytes a second, want %v", rate, got, want)
		}
	}
}

func TestBadResultFiles(t *testing.T) {
	good, name := releasedText(t), filepath.Join(t.TempDir(), "result.json")
	for text, want := range map[string]string{
		good[:len(good)/2]: "damaged", "": "not a result", "[]": "not a result", "{}": "not a result",
		strings.Replace(good, `"version": 1`, `"version": 99`, 1):         "version 99",
		strings.Replace(good, `"samples_ns": [`, `"samples_ns": [-1,`, 1): "damaged",
	} {
		write(t, name, text)
		for _, args := range [][]string{{"report", name}, {"compare", released, name}} {
			if out := serbench(t, args...); out.status != 2 || !strings.Contains(out.stderr, want) || strings.Count(out.stderr, "\n") != 1 {
				t.Errorf("%s: %+v, want exit 2 and %s", args[0], out, want)
			}
		}
	}
}

// Damage that leaves valid JSON must be refused or survived.
func TestNoDamageToAResultPanics(t *testing.T) {
	good, name := releasedText(t), filepath.Join(t.TempDir(), "result.json")
	keys, rng := regexp.MustCompile(`"\w+":`).FindAllString(good, -1), rand.New(rand.NewPCG(1, 2))
	done := map[string]bool{}
	for _, key := range keys {
		if done[key] {
			continue
		}
		done[key] = true
		write(t, name, strings.Replace(good, key, `"gone":`, []int{1, -1}[rng.IntN(2)]))
		commands := [][]string{{"compare", released, name}}
		for _, format := range formats() {
			commands = append(commands, []string{"report", name, "-format", format})
		}
		for _, args := range commands {
			if out := serbench(t, args...); out.status == 1 {
				t.Errorf("without %s, %v: %s", key, args, out.stderr)
			}
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const text = "=1+1|<script>alert(1)</script>[a](b)\n# \x1b[2J"
	d := resulttest.Document(1, resulttest.Timed{Codec: "json", Encode: 1, Decode: 1, Bytes: 1})
	resulttest.Lose(&d.Rows[0], text)
	d.Input.Name, d.Notes, d.Rows[0].Reason, d.Rows[0].Findings[0].Was = text, []string{text}, text, text
	name := save(t, d)
	for format, banned := range map[string][]string{
		"html": {"<script>alert"}, "md": {"<script", "[a](b)", "1|", "\n# ", "\x1b"}, "table": {"\x1b"}, "benchfmt": {"\n# "},
	} {
		out := ok(t, "report", name, "-format", format)
		for _, b := range banned {
			if strings.Contains(out, b) || !strings.Contains(out, "alert") {
				t.Errorf("the %s has %q, or lacks the text:\n%s", format, b, out)
			}
		}
	}
	out := ok(t, "report", name, "-format=csv")
	rows, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	if err != nil || !strings.Contains(out, "=1+1") {
		t.Fatal(err, out)
	}
	for _, cell := range rows[1] {
		if strings.HasPrefix(cell, "=") {
			t.Errorf("the cell %q is a formula", cell)
		}
	}
}

func TestTheGate(t *testing.T) {
	d, err := loadResult(released)
	if err != nil {
		t.Fatal(err)
	}
	d.Rows[0].TotalBytes *= 2
	grown := save(t, d)
	for want, args := range [][]string{{"-fail-over", "150%"}, {"-fail-over", "10%"}, {"-fail-over", "0.1"}} {
		if out := serbench(t, append([]string{"compare", released, grown}, args...)...); out.status != want {
			t.Errorf("%v: %+v, want exit %d", args, out, want)
		}
	}
	if out := ok(t, "compare", released, grown); !strings.Contains(out, "+100") {
		t.Errorf("no growth in\n%s", out)
	}
}
