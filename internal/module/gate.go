package module

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"serbench/internal/enums"
	"serbench/internal/input/gotype"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/revision"
	"serbench/internal/schema"
	"serbench/support/values"
	"serbench/support/values/fieldnames"
	"serbench/worker/check/evolution"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// CompareWith loads some packages from the work tree and from a git revision, and returns the [Module.Gate].
func CompareWith(ctx context.Context, name string, now, then Surroundings, c Config) (*result.Gate, error) {
	checkout, err := revision.Open(ctx, name, now.Temp)
	if err != nil {
		return nil, err
	}
	current, err := Load(ctx, now, c)
	if err != nil {
		return nil, err
	}
	var sources []string
	for _, p := range current.Packages {
		sources = append(sources, p.GoFiles...)
	}
	home, _ := checkout.Counterpart(".")
	place, err := checkout.Place(ctx, home, current.Scratch.Env.Workspace())
	if err := cmp.Or(err, checkout.CheckAdded(ctx, sources)); err != nil {
		return nil, err
	}
	then.Builder.MoveTo(place)
	c.Patterns, c.MayBeEmpty = nil, true
	for _, pattern := range current.Patterns {
		if dir, isInside := checkout.Counterpart(strings.TrimSuffix(pattern, "...")); isInside && (gotype.Ref{Package: pattern}).IsFolder() {
			if _, err := os.Stat(dir); err != nil {
				continue // the folder is new
			}
			pattern = filepath.Join(dir, pattern[len(strings.TrimSuffix(pattern, "...")):])
		}
		c.Patterns = append(c.Patterns, pattern)
	}
	earlier, err := Load(ctx, then, c)
	if err != nil {
		return nil, checkout.Explain(err)
	}
	return current.Gate(ctx, earlier, name)
}

// Gate finds the changes since an earlier revision by which old and new code would misread each other.
func (m *Module) Gate(ctx context.Context, earlier *Module, name string) (*result.Gate, error) {
	pairs, gone := m.pair(earlier)
	older, err := earlier.Build(ctx, Recipe{Entries: earlier.Baselines()})
	if err != nil {
		return nil, err
	}
	newer, err := m.Build(ctx, Recipe{Entries: m.Baselines()})
	if err != nil {
		return nil, err
	}
	reversed := map[*Type]*Type{}
	for is, was := range pairs {
		reversed[was] = is
	}
	// Stored bytes may hold any value. New code writes only those that it is given.
	forward, err := Exchange(ctx, older, newer, pairs, protocol.Exchange{Extremes: true})
	if err != nil {
		return nil, err
	}
	backward, err := Exchange(ctx, newer, older, reversed, protocol.Exchange{})
	if err != nil {
		return nil, err
	}

	g := &result.Gate{Revision: name, Changes: []result.BreakingChange{}}
	for _, is := range m.Types {
		if was := pairs[is]; was != nil {
			g.Changes = append(g.Changes, m.changes(was, is, forward[is], backward[was])...)
		}
	}
	g.Coverage = m.Coverage()
	for _, skipped := range earlier.skipped {
		g.NotChecked = append(g.NotChecked, result.NotChecked{Position: skipped.Position, Reason: "at " + name + ", " + skipped.Reason})
	}
	if g.Skipped = append(g.Skipped, earlier.skippedPaths...); gone != nil {
		g.Notes = append(g.Notes, "These types are no longer serialized, so their stored bytes have no reader here: "+printable.List(gone, 10)+".")
	}
	if added := len(m.Types) - len(pairs); added > 0 {
		g.Notes = append(g.Notes, fmt.Sprintf("%d of the types are new, so they have nothing to be compared with.", added))
	}
	return g, accept(g, earlier.Root, m.Root)
}

// pair returns the old self of each type that has one, and the names of the old types that have no new self.
// A type that has been renamed or moved is the one that the same function serializes.
func (m *Module) pair(earlier *Module) (pairs map[*Type]*Type, gone []string) {
	pairs = map[*Type]*Type{}
	free := slices.Clone(earlier.Types)
	sharesACall := func(a, b *Type) bool {
		for i, x := range a.Calls {
			for j, y := range b.Calls {
				if x.Package.Path() == y.Package.Path() && x.Function == y.Function && a.Uses[i].Features[0] == b.Uses[j].Features[0] {
					return true
				}
			}
		}
		return false
	}
	// The number in a name such as Post.struct#2 shifts when a call is added above it.
	hasOwnName := func(t *Type) bool {
		_, isNamed := t.Go.(*types.Named)
		return isNamed && !strings.Contains(t.Name, "#")
	}
	sameFields := func(a, b *Type) bool { return maps.Equal(a.fields, b.fields) }
	for _, matches := range []func(was, is *Type) bool{
		func(was, is *Type) bool { return was.Name == is.Name && (hasOwnName(is) || sameFields(was, is)) },
		func(was, is *Type) bool { return sharesACall(was, is) && sameFields(was, is) },
		func(was, is *Type) bool { return was.Name == is.Name },
		func(was, is *Type) bool { return hasOwnName(is) && path.Ext(was.Name) == path.Ext(is.Name) },
		sharesACall,
	} {
		for _, is := range m.Types {
			if i := slices.IndexFunc(free, func(was *Type) bool { return pairs[is] == nil && matches(was, is) }); i >= 0 {
				pairs[is], free = free[i], slices.Delete(free, i, i+1)
			}
		}
	}
	// A function may have moved on to another type, while the old one is still in use elsewhere.
	for _, is := range m.Types {
		if i := slices.IndexFunc(earlier.Types, func(was *Type) bool {
			return pairs[is] == nil && sharesACall(was, is) && !slices.ContainsFunc(m.Types, func(now *Type) bool { return pairs[now] == was && sharesACall(now, is) })
		}); i >= 0 {
			pairs[is] = earlier.Types[i]
		}
	}
	for _, was := range free {
		gone = append(gone, result.ShortName(was.Name))
	}
	return pairs, gone
}

// Exchange has each of the reader's types read what its counterpart among the writer's wrote.
func Exchange(ctx context.Context, writer, reader *Workers, counterparts map[*Type]*Type, x protocol.Exchange) (_ map[*Type]protocol.Verdict, err error) {
	if x.Dir, err = os.MkdirTemp(reader.Temp, "exchange"); err != nil {
		return nil, err
	}
	of := func(t *Type) []unit.Unit { return []unit.Unit{{Codec: t.Baseline, Type: t.Name}} }
	job := writer.Job(protocol.Leave)
	x.Declared = job.Exchange.Declared
	job.Exchange = x
	isRead := map[*Type]bool{}
	for _, t := range counterparts {
		isRead[t] = true
	}
	writing := slices.DeleteFunc(slices.Clone(writer.Types), func(t *Type) bool { return !isRead[t] })
	written, err := writer.Run(ctx, "writing each type", job, writing, of)
	if err != nil {
		return nil, err
	}

	job = reader.Job(protocol.Collect)
	job.Exchange = x
	job.Exchange.Moved, _ = enums.Renumbered(writer.constants, reader.constants)
	var reading []*Type
	for _, t := range reader.Types {
		if other := counterparts[t]; other != nil && written[of(other)[0]].Compared > 0 {
			usage := job.Types[t.Name]
			usage.Written = other.Name
			job.Types[t.Name], reading = usage, append(reading, t)
		}
	}
	read, err := reader.Run(ctx, "reading each type", job, reading, of)
	verdicts := map[*Type]protocol.Verdict{}
	for _, t := range reading {
		verdicts[t] = read[of(t)[0]]
	}
	return verdicts, err
}

// changes words what the two exchanges of one type found.
func (m *Module) changes(was, is *Type, forward, backward protocol.Verdict) (all []result.BreakingChange) {
	add := func(path, format string, args ...any) {
		if !slices.ContainsFunc(all, func(c result.BreakingChange) bool { return c.Path == path }) {
			all = append(all, result.BreakingChange{Type: is.Name, Path: path, Position: m.Position(is.Calls[0].Position), Text: fmt.Sprintf(format, args...)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(is.fields)) {
		if fieldnames.Hides(was.fields[name].tag, "json") && !fieldnames.Hides(is.fields[name].tag, "json") && slices.Contains(is.Features(), protocol.Encoding) {
			add(strings.TrimPrefix(name, "."), "The field %s was hidden, and is now written.", strings.TrimPrefix(name, "."))
		}
	}
	if forward.Compared == 0 {
		is.Unchecked = cmp.Or(is.Unchecked, was.Unchecked, forward.Err, "has no made-up value that its library can write and read back")
		if !maps.Equal(was.fields, is.fields) || was.Baseline != is.Baseline || forward.Err != "" {
			add(values.WholeRecord, "The type has changed, and could not be compared: it %s.", schema.Unaliased(is.Unchecked))
			all[len(all)-1].NotCompared = true
		}
		return all
	}
	for _, f := range forward.Findings {
		if f.Cause != finding.Removed {
			add(f.Path, "New code misreads old bytes: %s.", evolution.Describe(f))
		} else if slices.Contains(was.Features(), protocol.Encoding) { // to stop reading a field harms nobody
			add(f.Path, "New code no longer writes %s, so old readers get a zero value.", f.Path)
		}
	}
	for _, f := range backward.Findings.Where(func(f finding.Finding) bool { return f.Cause != finding.Removed }) {
		add(f.Path, "Old code misreads new bytes: %s.", evolution.Describe(f))
	}
	if backward.Compared == 0 && slices.Contains(is.Features(), protocol.Encoding) {
		add(values.WholeRecord, "Old code could not be given the new bytes: %s.", cmp.Or(backward.Err, "the new code cannot read back any value that it writes"))
		all[len(all)-1].NotCompared = true
	}
	return all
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
