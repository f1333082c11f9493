package compat

import (
	"slices"

	"serbench/worker/finding"
)

// edgePaths is how many places are named for one kind of finding on one edge case. A library
// treats all the fields of a type alike, so more would only repeat them.
const edgePaths = 4

// A Tally counts the inputs that show each finding, and keeps its first example.
type Tally struct {
	inputs  int
	entries map[finding.Finding]*entry // by a finding less its count and example
	order   []*entry
}

type entry struct {
	finding.Finding
	lastInput int
}

// Add counts the findings of one input, which is an edge case with a name or a record with a number.
func (t *Tally) Add(edgeCase string, record int, found finding.List) {
	if t.inputs++; t.entries == nil {
		t.entries = map[finding.Finding]*entry{}
	}
	for _, f := range found {
		f.EdgeCase, f.Record, f.Records = edgeCase, record, 0
		key := f
		key.Example = finding.Example{}
		e := t.entries[key]
		if e == nil {
			e = &entry{Finding: f}
			t.entries[key], t.order = e, append(t.order, e)
		}
		if e.lastInput != t.inputs {
			e.lastInput = t.inputs
			e.Records++
		}
	}
}

// Findings returns them, the worst first.
func (t *Tally) Findings() (all finding.List) {
	type group struct {
		edgeCase string
		kind     finding.Kind
	}
	paths := map[group][]string{}
	for _, e := range t.order {
		g := group{e.EdgeCase, e.Kind}
		// These belong to the library and not to an input, so one example says all.
		if slices.Contains([]finding.Kind{finding.LostError, finding.ErrorType, finding.AfterError}, e.Kind) &&
			slices.ContainsFunc(all, func(f finding.Finding) bool { return f.Kind == e.Kind && f.Cause == e.Cause && f.Step == e.Step }) {
			continue
		}
		if e.EdgeCase != "" && (len(paths[g]) == edgePaths || slices.Contains(paths[g], e.Path)) {
			continue
		}
		paths[g], all = append(paths[g], e.Path), append(all, e.Finding)
	}
	return all.WorstFirst()
}
