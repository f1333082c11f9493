package finding

import (
	"cmp"
	"slices"

	"serbench/support/values/differ"
)

// A Severity says what a finding rules out.
type Severity string

// The severities, from the mildest.
const (
	Note         Severity = "note"         // rules out nothing
	Incompatible Severity = "incompatible" // the codec is not a drop-in
	Fragile      Severity = "fragile"      // it is not recommended either
	Lossy        Severity = "lossy"        // it also fails a gate
	Unsafe       Severity = "unsafe"       // it could do harm to more than the data
	Unusable     Severity = "unusable"     // it cannot carry the records at all
)

// Rank grows with the severity.
func (s Severity) Rank() int {
	return slices.Index([]Severity{Note, Incompatible, Fragile, Lossy, Unsafe, Unusable}, s)
}

// IsAtLeast reports whether the finding is as grave as a severity.
func (f Finding) IsAtLeast(s Severity) bool { return f.Class().Severity.Rank() >= s.Rank() }

// AtLeast returns the findings that are as grave as a severity.
func (l List) AtLeast(s Severity) List {
	return l.Where(func(f Finding) bool { return f.IsAtLeast(s) })
}

// WorstFirst returns the findings in the order in which a summary should name them. Among those of one
// kind, the user's records come before edge cases, a wrong value before a rounded one, and then the
// most records first.
func (l List) WorstFirst() List {
	records := func(f Finding) int {
		if f.EdgeCase != "" {
			return 0 // how often an edge case was tried says nothing
		}
		return f.Records
	}
	return slices.SortedStableFunc(slices.Values(l), func(a, b Finding) int { return cmp.Or(Compare(a, b), cmp.Compare(records(b), records(a))) })
}

// Compare orders two findings as [List.WorstFirst] does, apart from their records.
func Compare(a, b Finding) int {
	mildness := func(f Finding) int {
		switch {
		case f.EdgeCase != "":
			return 2
		case f.SameValue, slices.Contains([]string{differ.TimePrecision, differ.NumberPrecision, differ.NegativeZero}, f.Cause):
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(a.order(), b.order()), cmp.Compare(mildness(a), mildness(b)))
}

func (f Finding) order() int {
	return slices.IndexFunc(classes, func(c Class) bool { return c.Kind == f.Kind })
}
