package result

import (
	"cmp"
	"slices"

	"serbench/worker/finding"
	"serbench/worker/unit"
)

// Works reports whether a codec has a row that works.
func (d *Document) Works(codec unit.Codec) bool {
	return slices.ContainsFunc(d.Rows, func(r Row) bool { return r.Codec == codec && r.Status.Works() })
}

// Improves reports whether in some setting a codec does better than another on any count.
func (d *Document) Improves(codec, other unit.Codec) bool {
	return slices.ContainsFunc(d.Rows, func(a Row) bool {
		return a.Codec == codec && slices.ContainsFunc(d.Rows, func(b Row) bool {
			return b.Codec == other && b.Setting == a.Setting && b.Compression == a.Compression && a.betterThan(b)
		})
	})
}

// Replaces reports whether the plain codec in d does all that a variant did in an older result. A run
// leaves out a variant that does no better than the plain codec.
func (d *Document) Replaces(variant Row) bool {
	if !slices.Contains([]unit.Variant{unit.Safe, unit.Compat, unit.Sorted}, variant.Codec.Variant) {
		return false
	}
	return slices.ContainsFunc(d.Rows, func(r Row) bool {
		return r.Codec == variant.Codec.Plain() && r.Mode == variant.Mode && r.Compression == variant.Compression && r.Status.Works() && !variant.betterThan(r)
	})
}

func (r Row) betterThan(other Row) bool {
	fewer := func(kinds ...finding.Kind) bool {
		return len(r.Findings.Of(kinds...)) < len(other.Findings.Of(kinds...))
	}
	if r.Codec.Variant == unit.Sorted { // which has no other purpose
		return r.Inspected && fewer(finding.NotDeterministic)
	}
	if fidelity := cmp.Compare(r.Status.severity(), other.Status.severity()); fidelity < 0 || !r.Status.Works() {
		return fidelity < 0
	} else if fidelity == 0 && fewer(finding.Loss, finding.Form) {
		return true
	}
	switches := r.Switch != nil && other.Switch != nil
	return fewer(finding.Exposure) || fewer(finding.InvalidOutput) || fewer(finding.NotPortable) || fewer(finding.GoNames) ||
		switches && (r.Switch.Verdict.Rank() < other.Switch.Verdict.Rank() || len(r.Unnoticed()) < len(other.Unnoticed()))
}

func (s Status) severity() int {
	switch s {
	case Exact:
		return 0
	case Equivalent:
		return 1
	case Lossy:
		return 2
	}
	return 3
}
