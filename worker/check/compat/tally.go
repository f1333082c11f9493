package compat

import (
	"cmp"
	"slices"

	"serbench/worker/protocol"
)

// edgePaths is how many places are named for one effect of one edge input. A library
// treats all the fields of a type alike, so more would only repeat them.
const edgePaths = 4

// A tally counts the inputs that show each difference, and keeps its first example.
type tally struct {
	found map[protocol.Difference]*entry // by a difference less its count and example
	order []*entry
}

type entry struct {
	protocol.Difference
	last *Input
}

func (t *tally) add(in *Input, differences []protocol.Difference) {
	if t.found == nil {
		t.found = map[protocol.Difference]*entry{}
	}
	for _, d := range differences {
		d.Edge, d.Input = in.edge != "", in.edge
		key := d
		key.Was, key.Got = "", ""
		e := t.found[key]
		if e == nil {
			e = &entry{Difference: d}
			e.Record = in.number
			t.found[key] = e
			t.order = append(t.order, e)
		}
		if e.last != in {
			e.last = in
			e.Records++
		}
	}
}

// differences returns the worst first, and among those the most frequent.
func (t *tally) differences() []protocol.Difference {
	type group struct {
		input  string
		effect protocol.Effect
	}
	var all []protocol.Difference
	paths := map[group][]string{}
	for _, e := range t.order {
		g := group{e.Input, e.Effect}
		if e.Edge && (len(paths[g]) == edgePaths || slices.Contains(paths[g], e.Path)) {
			continue
		}
		paths[g] = append(paths[g], e.Path)
		all = append(all, e.Difference)
	}
	severity := func(d protocol.Difference) int { return slices.Index(protocol.Effects(), d.Effect) }
	slices.SortStableFunc(all, func(a, b protocol.Difference) int {
		if a.Edge {
			return cmp.Compare(severity(a), severity(b))
		}
		return cmp.Or(cmp.Compare(severity(a), severity(b)), cmp.Compare(b.Records, a.Records))
	})
	return all
}
