package result

import (
	"cmp"
	"slices"

	"serbench/internal/printable"
)

// slightLosses are the kinds that keep nearly all of a value.
func slightLosses() []string { return []string{"time-precision", "number-precision", "negative-zero"} }

// WorstLoss returns the lossy change that a summary should name, and the number of other fields that
// have one. A value that is wrong or gone comes before one that is rounded, and then the most records.
func WorstLoss(changes []Change) (worst Change, otherFields int, found bool) {
	losses := slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !c.Lossy })
	if len(losses) == 0 {
		return Change{}, 0, false
	}
	paths := map[string]bool{}
	for _, c := range losses {
		paths[c.Path] = true
	}
	return slices.MinFunc(losses, func(a, b Change) int {
		return cmp.Or(cmp.Compare(slightness(a), slightness(b)), cmp.Compare(b.Records, a.Records))
	}), len(paths) - 1, true
}

func slightness(c Change) int {
	if slices.Contains(slightLosses(), c.Kind) {
		return 1
	}
	return 0
}

// AndOthers words that number, to follow the field that is named.
func AndOthers(fields int) string {
	if fields == 0 {
		return ""
	}
	return " and at " + printable.Count(fields, "other field")
}
