// Package finding defines the one thing that every check produces.
//
// A check knows nothing about how its findings are used, and advice, the gates and the reports know no
// check by name. They all go through the same list, and ask the table in kinds.go how grave a finding
// is and how to say it. So they cannot disagree, and a new kind needs only its check and an entry there.
package finding

import (
	"slices"

	"serbench/support/values/differ"
)

// A Finding is one thing that a codec does wrong, or differently from the baseline. Results are saved
// with it, so add fields freely, but change none.
type Finding struct {
	Kind Kind `json:"kind"`
	// Severity and Remedy are filled in once a result has all its findings.
	Severity Severity `json:"severity"`
	// Path names the field, as in Lines[].SKU. It is empty for a finding about the whole codec.
	Path string `json:"path,omitempty"`
	// Cause narrows the kind, as time-precision does for a [Loss].
	Cause string `json:"cause,omitempty"`
	// Detail is an error or an explanation, which may quote the user's values.
	Detail  string `json:"detail,omitempty"`
	Example `json:"example,omitzero"`
	// Records counts the records, or the edge cases, that show it.
	Records int `json:"records,omitempty"`

	// These are set by the compatibility check.
	Step     Step   `json:"step,omitempty"`
	EdgeCase string `json:"edge_case,omitempty"` // in words; empty if the user's own records show it
	// SameValue is set if only the value's Go form differs, as with nil for empty.
	SameValue bool `json:"same_value,omitempty"`

	Remedy string `json:"remedy,omitempty"`
	// FixedBy names the variant of the library that Remedy suggests, if any.
	FixedBy string `json:"fixed_by,omitempty"`
}

// An Example shows a finding. Was is the original value or the baseline's result, and Got is the codec's.
type Example struct {
	Was    string `json:"was"`
	Got    string `json:"got"`
	Record int    `json:"record,omitempty"` // the number of the one that it is from
}

// A Step is a part of the compatibility check.
type Step string

// The steps.
const (
	Writing       Step = "writes"         // both write a value
	Reading       Step = "reads"          // both read the baseline's bytes, or bytes made from them
	BaselineReads Step = "baseline-reads" // the baseline reads what each wrote
	ReadingSample Step = "reads-sample"   // both read the user's file
)

// The causes that are not those of package differ or wireformat.
const (
	LeftOut      = "left-out"      // the codec does not write a field that the baseline writes
	Error        = "error"         // the codec returns an error or crashes
	Accepted     = "accepted"      // the baseline returns an error, and the codec does not
	InvalidBytes = "invalid-bytes" // the codec's output is not valid in its format
	CleanEnd     = "clean-end"     // a Decoder returns io.EOF for a stream that is cut or damaged
	Formatting   = "formatting"    // an option of the Encoder has another effect
	NoMethod     = "no-method"     // the library's Encoder or Decoder lacks a method
	Concurrent   = "concurrent"    // it shows only when goroutines use the library at once
	Removed      = "removed"       // the type no longer has a field that was written
	DoesNotFit   = "does-not-fit"  // a field can no longer hold a stored value
	Renumbered   = "renumbered"    // a stored constant has another value now, and does not read as that
)

// OfChanges returns the findings of a round trip.
func OfChanges(changes []differ.Change) (all []Finding) {
	for _, c := range changes {
		f := Finding{Kind: Form, Path: c.Path, Cause: c.Kind, Records: c.Records, Example: Example{c.Was, c.Got, c.Record}}
		if c.Lossy {
			f.Kind = Loss
		}
		all = append(all, f)
	}
	return all
}

// IsLike reports whether two findings are the same problem, whatever their examples and counts.
func (f Finding) IsLike(other Finding) bool {
	return f.Kind == other.Kind && f.Path == other.Path && f.Cause == other.Cause && f.Step == other.Step && f.EdgeCase == other.EdgeCase
}

// IsMisreading reports whether the codec gets a wrong value from the user's own bytes, without an error.
func (f Finding) IsMisreading() bool {
	return f.Kind == Silent && f.EdgeCase == "" && !f.SameValue && (f.Step == Reading || f.Step == ReadingSample)
}

// A List is the findings on one codec.
type List []Finding

// Where returns those that keep chooses.
func (l List) Where(keep func(Finding) bool) List {
	return slices.DeleteFunc(slices.Clone(l), func(f Finding) bool { return !keep(f) })
}

// Of returns those of some kinds.
func (l List) Of(kinds ...Kind) List {
	return l.Where(func(f Finding) bool { return slices.Contains(kinds, f.Kind) })
}

// Has reports whether there is one of a kind.
func (l List) Has(kind Kind) bool {
	return slices.ContainsFunc(l, func(f Finding) bool { return f.Kind == kind })
}

// HasLike reports whether one of them is like f.
func (l List) HasLike(f Finding) bool { return slices.ContainsFunc(l, f.IsLike) }

// Paths returns their paths, each once.
func (l List) Paths() (paths []string) {
	for _, f := range l {
		if !slices.Contains(paths, f.Path) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}
