package result

import (
	"slices"

	"serbench/worker/finding"
)

// A SwitchVerdict says how a row stands to the baseline, on the user's records.
type SwitchVerdict string

// The verdicts, best first.
const (
	Identical   SwitchVerdict = "identical"    // the same bytes
	Compatible  SwitchVerdict = "compatible"   // the same document, and each reads the other's
	Differs     SwitchVerdict = "differs"      // another document, or bytes are refused or misread
	OtherFormat SwitchVerdict = "other-format" // stored bytes and clients have to move
)

// Rank orders the verdicts from the best.
func (v SwitchVerdict) Rank() int {
	return slices.Index([]SwitchVerdict{Identical, Compatible, Differs, OtherFormat}, v)
}

// A Switch sums up what would happen if a codec took the baseline's place.
type Switch struct {
	Verdict       SwitchVerdict `json:"verdict"`
	SameBytes     bool          `json:"same_bytes"`
	SameDocument  bool          `json:"same_document"`
	ReadsBaseline bool          `json:"reads_baseline"` // and the sample, if that is JSON
	BaselineReads bool          `json:"baseline_reads"`
	EdgesTried    bool          `json:"edges_tried"`
	// Differences is one of the [ReleasedFields]; use [Row.Differences].
	Differences []Difference `json:"differences"`
}

// NewSwitch returns the verdict on a codec in the baseline's format.
func NewSwitch(otherBytes bool, differences finding.List) *Switch {
	passes := func(steps ...finding.Step) bool {
		return !slices.ContainsFunc(differences, func(f finding.Finding) bool {
			return f.EdgeCase == "" && !f.SameValue && slices.Contains([]finding.Kind{finding.Crash, finding.Silent, finding.Refusal}, f.Kind) && slices.Contains(steps, f.Step)
		})
	}
	s := &Switch{
		EdgesTried:    true,
		SameBytes:     !otherBytes,
		SameDocument:  passes(finding.Writing),
		ReadsBaseline: passes(finding.Reading, finding.ReadingSample),
		BaselineReads: passes(finding.BaselineReads),
	}
	switch {
	case !s.SameDocument || !s.ReadsBaseline || !s.BaselineReads:
		s.Verdict = Differs
	case s.SameBytes:
		s.Verdict = Identical
	default:
		s.Verdict = Compatible
	}
	return s
}

// Differences returns the findings of the compatibility check.
func (r Row) Differences() finding.List {
	return r.Findings.Where(func(f finding.Finding) bool { return f.Step != "" })
}

// Unnoticed returns the differences that nobody would be told of with an error.
func (r Row) Unnoticed() finding.List { return r.Differences().AtLeast(finding.Incompatible) }

// HasBaselinesFormat reports whether what reads the baseline's bytes could read the row's at all.
func (r Row) HasBaselinesFormat() bool { return r.Switch != nil && r.Switch.Verdict != OtherFormat }

// IsCompatible reports whether the codec can take the baseline's place with no silent difference.
func (r Row) IsCompatible() bool {
	return r.HasBaselinesFormat() && r.Switch.EdgesTried && r.Switch.Verdict != Differs && len(r.Unnoticed()) == 0
}
