package module

import (
	"cmp"
	"context"
	"go/types"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"serbench/internal/input/gotype"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/revision"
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
	found, err := crossRead(ctx, older, newer, pairs)
	if err != nil {
		return nil, err
	}

	g := &result.Gate{Revision: name, Changes: []result.BreakingChange{}}
	for _, is := range m.Types {
		if was := pairs[is]; was != nil {
			g.Changes = append(g.Changes, m.changes(was, is, found[is])...)
		}
	}
	var unused []string
	for _, was := range gone {
		if c, isLost := m.lostTrack(was); isLost {
			g.Changes = append(g.Changes, c)
		} else {
			unused = append(unused, result.ShortName(was.Name))
		}
	}
	g.Coverage = m.Coverage()
	for _, skipped := range earlier.skipped {
		g.NotChecked = append(g.NotChecked, result.NotChecked{Position: skipped.Position, Reason: "at " + name + ", " + skipped.Reason})
	}
	if g.Skipped = append(g.Skipped, earlier.skippedPaths...); unused != nil {
		g.Notes = append(g.Notes, "These types are no longer serialized, so their stored bytes have no reader here: "+printable.List(unused, 10)+".")
	}
	if added := len(m.Types) - len(pairs); added > 0 {
		g.Notes = append(g.Notes, "There is nothing to compare with for "+printable.Count(added, "new type")+".")
	}
	return g, accept(g, earlier.Root, m.Root)
}

// pair returns the old self of each type that has one, and the old types that have no new self.
// A type that has been renamed or moved is the one that the same function serializes.
func (m *Module) pair(earlier *Module) (pairs map[*Type]*Type, gone []*Type) {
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
				pairs[is] = free[i]
				free = slices.Delete(free, i, i+1)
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
	return pairs, free
}
