package advise

import (
	"fmt"
	"slices"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A Bar is a reason not to recommend a row.
type Bar struct {
	Kind   BarKind
	Reason string // completes a sentence about the row
}

// A BarKind sorts the reasons.
type BarKind int

// The kinds.
const (
	Unsafe     BarKind = iota // it would do harm that the baseline doesn't
	Loses                     // it doesn't keep some value
	Misreads                  // it has the baseline's format, and silently gets that wrong
	Brittle                   // it can't stand a change of the type, or damaged bytes
	Unwanted                  // it is no library to adopt
	NotAsAsked                // it lacks a trait that was required
)

// Barred returns the gravest reason not to recommend the row, or "".
func (c Candidate) Barred() string {
	if len(c.Bars) == 0 {
		return ""
	}
	return c.Bars[0].Reason
}

func bars(d *result.Document, a result.Advice, c Candidate) []Bar {
	var all []Bar
	bar := func(kind BarKind, format string, args ...any) {
		all = append(all, Bar{kind, fmt.Sprintf(format, args...)})
	}
	if len(c.Exposes) > 0 {
		bar(Unsafe, "exposes %s", printable.List(c.Exposes, 2))
	}
	if c.InvalidText != "" {
		bar(Unsafe, "writes invalid %s for ordinary strings", c.Traits.Format)
	}
	if c.Unchecked != "" {
		bar(Unsafe, "could not be checked")
	}
	if worst, others, found := result.WorstLoss(c.Changes); found {
		bar(Loses, "loses data at %s (%s)%s", worst.Path, worst.Kind, result.AndOthers(others))
	}
	if c.Switch != nil && c.Switch.Verdict == result.Differs {
		if i := slices.IndexFunc(c.Switch.Differences, misreads); i >= 0 {
			bar(Misreads, "silently misreads today's bytes at %s", c.Switch.Differences[i].Path)
		}
	}
	if verdict, probed := probe(d, c.Codec, unit.FieldAdded); useOf(a).evolves && probed && verdict != result.Kept {
		bar(Brittle, "cannot read old bytes once a field is added")
	}
	if slices.ContainsFunc(unit.HostileProbes(), func(name unit.Probe) bool {
		verdict, probed := probe(d, c.Codec, name)
		return probed && verdict != result.Kept
	}) {
		bar(Brittle, "can be killed by damaged bytes without a guard")
	}
	if c.Traits.Deprecated != "" {
		bar(Unwanted, "is deprecated")
	}
	if c.Traits.Reference {
		bar(Unwanted, "is not a library")
	}
	if c.Compression == unit.Dictionary && d.Input.MadeUp {
		bar(Unwanted, "has a dictionary of made-up values, which says nothing of real ones")
	}
	if c.Traits.ViaMirror {
		bar(Unwanted, "needs a second Go type for the oneofs")
	}
	for _, trait := range a.Require {
		if lack := lacks(d, c, trait); lack != "" {
			bar(NotAsAsked, "%s", lack)
		}
	}
	return all
}

func misreads(d result.Difference) bool {
	return !d.Edge && !d.SameValue && d.Effect == protocol.Silent && (d.Step == protocol.Reading || d.Step == protocol.ReadingSample)
}

// probe returns a codec's verdict. A reuse row shares the plain one's.
func probe(d *result.Document, codec unit.Codec, name unit.Probe) (result.Verdict, bool) {
	p, found := d.Probe(codec, name)
	if !found {
		p, found = d.Probe(codec.Wire(), name)
	}
	return p.Verdict, found && p.Verdict != result.NotRun
}

// lacks says how a row lacks a trait, or returns "".
func lacks(d *result.Document, c Candidate, trait result.Trait) string {
	deterministic := c.IsDeterministic()
	if c.Deterministic == nil { // in a result from before the type itself was tried
		verdict, _ := probe(d, c.Codec, unit.Deterministic)
		deterministic = verdict == result.Kept
	}
	switch {
	case trait == result.CrossLanguage && c.Traits.UnknownFormat:
		return "has a format that serbench does not know"
	case trait == result.CrossLanguage && !c.Traits.CrossLanguage:
		return "is for Go only"
	case trait == result.CrossLanguage && c.NotPortable != "":
		return "is not portable (" + c.NotPortable + ")"
	case trait == result.NoCodegen && c.Traits.Generated:
		return "needs generated code"
	case trait == result.ExactValues && c.Status != result.Exact:
		return "is not exact"
	case trait == result.Deterministic && !deterministic:
		return "is not deterministic"
	}
	return ""
}
