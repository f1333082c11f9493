package swap

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/build/constraint"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/mod/modfile"

	"serbench/internal/gotool"
	"serbench/internal/result"
)

// A library may need a higher go line than the module has. That line also chooses the defaults of the runtime
// and of the standard library, and the meaning of loop variables. A patch about JSON must change none of those.

// withOldDefaults returns a go.mod whose go line has been raised, with the GODEBUG defaults that it had before.
func withOldDefaults(before, after []byte) ([]byte, error) {
	was, wasErr := modfile.Parse("go.mod", before, nil)
	is, err := modfile.Parse("go.mod", after, nil)
	if err := errors.Join(wasErr, err); err != nil {
		return nil, err
	}
	old := "go1.20" // the earliest that has defaults of its own
	if was.Go != nil && version.Compare("go"+was.Go.Version, old) > 0 {
		old = version.Lang("go" + was.Go.Version)
	}
	if is.Go == nil || version.Compare(version.Lang("go"+is.Go.Version), old) <= 0 || slices.ContainsFunc(is.Godebug, func(g *modfile.Godebug) bool { return g.Key == "default" }) {
		return after, nil
	}
	if err := is.AddGodebug("default", old); err != nil {
		return nil, err
	}
	return is.Format()
}

var perIteration = regexp.MustCompile(`(?m)^(.+\.go):\d+:\d+: loop variable \S+ now per-iteration`)

// findOldLoops gives the target the files whose loops would behave differently under its go line. The compiler
// names them.
func (s *swapper) findOldLoops(ctx context.Context, t *target, patched goTree) {
	if !slices.ContainsFunc(t.Upgrades, func(u result.Upgrade) bool {
		return u.Module == gotool.GoLine && version.Compare("go"+cmp.Or(u.From, "1.16"), "go1.22") < 0 && version.Compare("go"+u.To, "go1.22") >= 0
	}) {
		return
	}
	out, _ := patched.command(ctx, "list", "-e", "-export", "-test", "-f=", "-gcflags=-d=loopvar=2", "./...").CombinedOutput() // a broken package has no loops to keep
	for _, match := range perIteration.FindAllSubmatch(out, -1) {
		name := string(match[1])
		if !filepath.IsAbs(name) {
			name = filepath.Join(s.Root, name)
		}
		if _, err := os.Stat(name); err == nil && s.Shown(name) != name && !slices.Contains(t.oldLoops, name) {
			t.oldLoops = append(t.oldLoops, name)
		}
	}
}

var buildLine = regexp.MustCompile(`(?m)^//go:build ([^\r\n]*)`)

// withOldLoops returns a file with a constraint that keeps it at the language of Go 1.21.
func withOldLoops(source []byte) []byte {
	const why = "// The constraint go1.21 keeps each loop variable in this file shared by all iterations.\n"
	if at := buildLine.FindSubmatchIndex(source); at != nil {
		both, err := constraint.Parse(fmt.Sprintf("//go:build go1.21 && (%s)", source[at[2]:at[3]]))
		if err == nil {
			return slices.Concat(source[:at[0]], []byte(why+"//go:build "+both.String()), source[at[1]:])
		}
	}
	return slices.Concat([]byte(why+"//go:build go1.21\n\n"), bytes.TrimPrefix(source, []byte("\ufeff")))
}
