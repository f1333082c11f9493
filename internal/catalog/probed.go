package catalog

import (
	_ "embed"
	"slices"
	"strings"

	"serbench/worker/unit"
)

// probed records what the probes find at the pinned versions. Each line has a probe, a
// verdict and the codecs that get it. It lets `serbench list` answer without a build. A
// test runs the probes, and fails if it is out of date; results never use it.
//
//go:embed probed.txt
var probed string

// A ProbedTrait is a trait that a row has if it passes some probes.
type ProbedTrait struct {
	Name   string
	Probes []unit.Probe
}

// ProbedTraits returns the traits that are found by probing.
func ProbedTraits() []ProbedTrait {
	return []ProbedTrait{
		{"added", []unit.Probe{unit.FieldAdded}},
		{"removed", []unit.Probe{unit.FieldRemoved}},
		{"deterministic", []unit.Probe{unit.Deterministic}},
		{"hardy", unit.HostileProbes()},
		{"copies", []unit.Probe{unit.AliasString, unit.AliasBytes, unit.AliasAny}},
	}
}

// Has reports whether the row had a trait at the pinned versions.
func (e Entry) Has(t ProbedTrait) bool {
	return !slices.ContainsFunc(t.Probes, func(p unit.Probe) bool { return e.Recorded(p) != "kept" })
}

// Recorded returns the row's verdict on a probe at the pinned versions, or "".
func (e Entry) Recorded(p unit.Probe) string {
	for line := range strings.Lines(probed) {
		head, codecs, _ := strings.Cut(line, ": ")
		probe, verdict, _ := strings.Cut(head, " ")
		if unit.Probe(probe) == p && slices.Contains(strings.Fields(codecs), e.Name()) {
			return verdict
		}
	}
	return ""
}
