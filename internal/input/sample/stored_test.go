package sample

import (
	"bufio"
	"strings"
	"testing"
)

func TestWhichFilesAreForTheBaseline(t *testing.T) {
	for _, c := range []struct {
		name, text  string
		isOwn, want bool
	}{
		{"dump", "\x81\xa1a\x01", false, true},
		{"dump", "\x81\xa1a\xa1b", false, true},
		{"dump", "\x00\x00\x00\x07{\"a\":1}", false, true},
		{"dump", `d{"a":1,"b":2}`, false, true},
		{"dump", "<a>1, 2</a>\n", true, true},
		{"dump", "a,b\n1,2\n", true, false},
		{"dump", "a,b\n\x1b[31mred\x1b[0m,caf\xe9\n", false, false},
		{"dump", `{"a":1}`, true, false},
		{"dump.csv", "\x81\xa1a\x01", false, false},
	} {
		o := Options{Stored: Stored{Path: "copy", HasBaseline: true, IsOwn: c.isOwn}}
		if got := isStored(c.name, bufio.NewReader(strings.NewReader(c.text)), o); got != c.want {
			t.Errorf("%+v", c)
		}
	}
}
