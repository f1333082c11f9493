package module

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"serbench/internal/calls"
	"serbench/internal/result"
	"serbench/internal/schema"
	"serbench/support/values"
	"serbench/support/values/fieldnames"
	"serbench/worker/check/evolution"
	"serbench/worker/finding"
	"serbench/worker/protocol"
)

// A changeList collects the breaking changes of one type, with one for each path.
type changeList struct {
	of  result.BreakingChange
	all []result.BreakingChange
}

func (l *changeList) add(path, format string, args ...any) {
	if !slices.ContainsFunc(l.all, func(c result.BreakingChange) bool { return c.Path == path }) {
		c := l.of
		c.Path, c.Text = path, fmt.Sprintf(format, args...)
		l.all = append(l.all, c)
	}
}

func (l *changeList) notCompared(format string, args ...any) {
	l.of.NotCompared = true
	l.add(values.WholeRecord, format, args...)
}

// changes words what is wrong between two revisions of a type.
func (m *Module) changes(was, is *Type, c crossing) []result.BreakingChange {
	l := &changeList{of: result.BreakingChange{Type: is.Name, Position: m.Position(is.Calls[0].Position)}}
	writes := slices.Contains(was.Features(), protocol.Encoding)
	for _, f := range c.forward.Findings {
		switch {
		case f.Step == finding.Writing:
			l.add(f.Path, "New code writes %s where old code wrote %s.", f.Got, f.Was)
		case f.Cause != finding.Removed:
			l.add(f.Path, "New code misreads old bytes: %s.", evolution.Describe(f))
		case writes: // to stop reading a field harms nobody
			l.add(f.Path, "New code no longer writes %s, so old readers get a zero value.", f.Path)
		}
	}
	for _, f := range c.backward.Findings.Where(func(f finding.Finding) bool { return f.Cause != finding.Removed }) {
		l.add(f.Path, "Old code misreads new bytes: %s.", evolution.Describe(f))
	}
	if writes {
		l.addKeyChanges(was, is)
	}

	hasOnlyGrown := was.Baseline == is.Baseline && !slices.ContainsFunc(slices.Collect(maps.Keys(was.fields)), func(name string) bool { return is.fields[name] != was.fields[name] })
	if c.forward.Compared == 0 {
		is.Unchecked = cmp.Or(is.Unchecked, was.Unchecked, c.forward.Err, "has no made-up value that its library can write and read back")
	}
	switch {
	case l.all != nil:
	case c.forward.Err != "", !hasOnlyGrown && c.forward.Compared == 0:
		l.notCompared("The type could not be compared, and may have changed: it %s.", schema.Unaliased(is.Unchecked))
	case !hasOnlyGrown && c.isWriteOnly:
		l.notCompared("The type has changed, and cannot be read back, so its bytes could not be compared.")
	case c.backward.Compared == 0 && !c.isWriteOnly && slices.Contains(is.Features(), protocol.Encoding):
		l.notCompared("Old code could not be given the new bytes: %s.", cmp.Or(c.backward.Err, "the new code cannot read back any value that it writes"))
	}
	return l.all
}

// addKeyChanges adds those that the source shows, and that no Go reader would notice.
func (l *changeList) addKeyChanges(was, is *Type) {
	for _, name := range slices.Sorted(maps.Keys(is.fields)) {
		old, existed := was.fields[name]
		keyOf := func(f field) string {
			return cmp.Or(fieldnames.Name(f.tag, "json"), name[strings.LastIndex(name, ".")+1:])
		}
		switch path, before, after := strings.TrimPrefix(name, "."), keyOf(old), keyOf(is.fields[name]); {
		case !existed:
		case fieldnames.Hides(old.tag, "json") && !fieldnames.Hides(is.fields[name].tag, "json"):
			l.add(path, "The field %s was hidden, and is now written.", path)
		case before != after && strings.EqualFold(before, after):
			l.add(path, "The key %q is now %q, which clients in other languages will not find.", before, after)
		}
	}
	before, after := was.literalKeys(), is.literalKeys()
	for _, function := range slices.Sorted(maps.Keys(before)) {
		for _, key := range before[function] {
			if now, stillWrites := after[function]; stillWrites && !slices.Contains(now, key) {
				l.add(result.ShortName(function)+"."+url.PathEscape(key), "%s no longer writes the key %q.", result.ShortName(function), key)
			}
		}
	}
}

// literalKeys returns, by function, the constant keys of the map literals that are written as the type.
func (t *Type) literalKeys() map[string][]string {
	keys := map[string][]string{}
	for i, call := range t.Calls {
		if function := call.Package.Path() + "." + call.Function; t.Uses[i].Features[0] == protocol.Encoding {
			keys[function] = append(keys[function], t.Uses[i].Keys...)
		}
	}
	return keys
}

// lostTrack returns a change if an old type has no new self because its call can no longer be followed.
func (m *Module) lostTrack(was *Type) (result.BreakingChange, bool) {
	for _, call := range m.Found.Calls {
		if call.Unresolved != "" && slices.ContainsFunc(was.Calls, func(old *calls.Call) bool { return old.Package.Path() == call.Package.Path() }) {
			text := "The type may still be serialized here, but could not be compared, because " + call.Unresolved + "."
			return result.BreakingChange{Type: was.Name, Path: values.WholeRecord, Position: m.Position(call.Position), Text: text, NotCompared: true}, true
		}
	}
	return result.BreakingChange{}, false
}

// accept marks the changes that a line of the accepted file names. Only the lines that have been added since
// the revision count, so that a reviewer sees each in the diff, and an old line accepts nothing new.
func accept(g *result.Gate, earlierRoot, root string) error {
	count := map[string]int{}
	for dir, step := range map[string]int{root: 1, earlierRoot: -1} {
		data, err := os.ReadFile(filepath.Join(dir, result.AcceptedFile))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
			if words := strings.Fields(line); len(words) >= 2 { // the rest of the line is the reason
				count[words[0]+" "+words[1]] += step
			}
		}
	}
	g.Passed = len(g.Skipped) == 0
	for i, c := range g.Changes {
		g.Changes[i].Accepted = count[c.Line()] > 0
		g.Passed = g.Passed && g.Changes[i].Accepted
	}
	return nil
}
