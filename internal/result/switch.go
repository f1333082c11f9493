package result

import (
	"cmp"
	"fmt"
	"slices"

	"serbench/internal/printable"
	"serbench/worker/protocol"
	"serbench/worker/unit"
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

// A Difference is one way in which a row doesn't do as the baseline does.
type Difference = protocol.Difference

// A Switch is what would happen if a row took the baseline's place.
type Switch struct {
	Verdict       SwitchVerdict `json:"verdict"`
	SameBytes     bool          `json:"same_bytes"`
	SameDocument  bool          `json:"same_document"`
	ReadsBaseline bool          `json:"reads_baseline"` // and the sample, if that is JSON
	BaselineReads bool          `json:"baseline_reads"`
	EdgesTried    bool          `json:"edges_tried"`
	Differences   []Difference  `json:"differences"`
}

// NewSwitch returns the verdict on a row in the baseline's format.
func NewSwitch(otherBytes bool, differences []Difference) *Switch {
	s := &Switch{EdgesTried: true, Differences: append([]Difference{}, differences...)}
	passes := func(steps ...protocol.Step) bool {
		return !slices.ContainsFunc(differences, func(d Difference) bool {
			return !d.Edge && !d.SameValue && d.Effect != protocol.Lenient && slices.Contains(steps, d.Step)
		})
	}
	s.SameBytes = !otherBytes
	s.ReadsBaseline = passes(protocol.Reading, protocol.ReadingSample)
	s.BaselineReads = passes(protocol.BaselineReads)
	s.SameDocument = passes(protocol.Writing)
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

// With returns the differences that have one of the effects.
func (s *Switch) With(effects ...protocol.Effect) []Difference {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Differences), func(d Difference) bool { return !slices.Contains(effects, d.Effect) })
}

// Unnoticed returns the differences that nobody would be told of with an error.
func (s *Switch) Unnoticed() []Difference { return s.With(protocol.Crash, protocol.Silent) }

// DropsIn reports whether the row can take the baseline's place with no silent difference.
func (s *Switch) DropsIn() bool {
	return s != nil && s.EdgesTried && (s.Verdict == Identical || s.Verdict == Compatible) && len(s.Unnoticed()) == 0
}

// Works reports whether a codec has a row that works.
func (d *Document) Works(codec unit.Codec) bool {
	return slices.ContainsFunc(d.Rows, func(r Row) bool { return r.Codec == codec && r.Status.Works() })
}

// Mender returns a variant of r's library that is without its fault, if there is one.
func (d *Document) Mender(r Row, faulty func(Row) bool) (unit.Codec, bool) {
	i := slices.IndexFunc(d.Rows, func(o Row) bool {
		return o.Codec.Library == r.Codec.Library && o.Codec != r.Codec && o.Mode == r.Mode && o.Compression == r.Compression && o.Status.Works() && !faulty(o)
	})
	if i < 0 {
		return unit.Codec{}, false
	}
	return d.Rows[i].Codec, true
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
	if r.Codec.Variant == unit.Sorted { // which has no other purpose
		return r.IsDeterministic() && !other.IsDeterministic()
	}
	fidelity := cmp.Or(cmp.Compare(r.Status.severity(), other.Status.severity()), cmp.Compare(len(r.Changes), len(other.Changes)))
	if fidelity < 0 || !r.Status.Works() {
		return fidelity < 0
	}
	switches := r.Switch != nil && other.Switch != nil
	return len(r.Exposes) < len(other.Exposes) ||
		r.NotPortable == "" && other.NotPortable != "" ||
		r.GoNames == "" && other.GoNames != "" ||
		switches && r.Switch.Verdict.Rank() < other.Switch.Verdict.Rank() ||
		switches && len(r.Switch.Unnoticed()) < len(other.Switch.Unnoticed())
}

// IsDeterministic reports whether equal values of the input's type were found to give equal bytes.
func (r Row) IsDeterministic() bool { return r.Deterministic != nil && *r.Deterministic }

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

// Losses names each codec that loses data, exposes some, or cannot carry it at all.
func (d *Document) Losses() []string {
	var losses []string
	add := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(losses, text) {
			losses = append(losses, text)
		}
	}
	for _, r := range d.Rows {
		if r.Status != Exact && r.Status != Equivalent {
			add("%s is %s", r.Codec, r.Status)
		}
		if len(r.Exposes) > 0 {
			add("%s exposes %s", r.Codec, printable.List(r.Exposes, 3))
		}
		if r.Unchecked != "" {
			add("%s could not be checked", r.Codec)
		}
		if u, upgraded := r.OwnUpgrade(); upgraded {
			add("%s could not be checked with your %s %s", r.Codec, u.Module, u.From)
		}
	}
	return losses
}
