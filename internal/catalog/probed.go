package catalog

import (
	_ "embed"
	"slices"
	"strings"
)

// probed has a line "row probe" for each probe of [ProbedTraits] that a row passes at the
// pinned versions. It lets `serbench list` answer without a build. A test runs the
// probes to write it, and fails if it is out of date; results never use it.
//
//go:embed probed.txt
var probed string

// A ProbedTrait is a trait that a row has if it passes some probes.
type ProbedTrait struct {
	Name   string
	Probes []string
}

// ProbedTraits returns the traits that are found by probing.
func ProbedTraits() []ProbedTrait {
	return []ProbedTrait{
		{"added", []string{"field_added"}},
		{"removed", []string{"field_removed"}},
		{"deterministic", []string{"deterministic_20_key_map"}},
		{"copies", []string{"alias_string", "alias_bytes", "alias_any_and_map_key"}},
	}
}

// Has reports whether the row had a trait at the pinned versions.
func (e Entry) Has(t ProbedTrait) bool {
	passed := strings.Split(probed, "\n")
	return !slices.ContainsFunc(t.Probes, func(probe string) bool { return !slices.Contains(passed, e.Name+" "+probe) })
}
