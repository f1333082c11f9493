package advise

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/protocol"
)

// rivals returns the other rows in the baseline's format that are fit to adopt, cheapest first.
// One that only does what the baseline does wrong is no worse than staying.
func (v decision) rivals() []Candidate {
	return slices.DeleteFunc(slices.Clone(v.ranked), func(c Candidate) bool {
		if c.Switch == nil || c.Switch.Verdict == result.OtherFormat || c.ID() == v.baseline {
			return true
		}
		return slices.ContainsFunc(c.Bars, func(b Bar) bool { return b.Kind == Unsafe || b.Kind >= Brittle })
	})
}

// dropIns returns the rows that can take the baseline's place with no silent difference, the best first.
func (v decision) dropIns() []Candidate {
	isNewLoss := func(change result.Change) bool { return change.Lossy && !v.todayToo(change) }
	return slices.DeleteFunc(v.rivals(), func(c Candidate) bool {
		return !c.Switch.DropsIn() || slices.ContainsFunc(c.Changes, isNewLoss)
	})
}

// dropIn returns the best of them.
func (v decision) dropIn() (Candidate, bool) {
	if all := v.dropIns(); len(all) > 0 {
		return all[0], true
	}
	return Candidate{}, false
}

// todayToo reports whether the baseline makes the same change.
func (v decision) todayToo(change result.Change) bool {
	return slices.ContainsFunc(v.today.Changes, func(o result.Change) bool { return o.Path == change.Path && o.Kind == change.Kind })
}

func (v decision) dropInLine() string {
	if c, found := v.dropIn(); found {
		text := fmt.Sprintf("Drop-in for %s: %s (%s)", v.baseline, c.Name(), c.Switch.Verdict)
		if gain := v.gain(c); gain != "" {
			text += ", with " + gain
		}
		if v.today.Cost > 0 && c.Cost >= v.today.Cost {
			text += ", so it gains nothing"
		}
		if text += ". " + otherDifferences(c); len(c.Upgrades) > 0 {
			text += " It needs upgrades in your go.mod: " + result.ListUpgrades(c.Upgrades) + "."
		}
		return text
	}
	if !slices.ContainsFunc(v.ranked, func(c Candidate) bool { return c.Switch != nil }) {
		return fmt.Sprintf("No row was checked as a drop-in for %s.", v.baseline)
	}
	rivals := v.rivals()
	if len(rivals) == 0 {
		return fmt.Sprintf("There is no drop-in for %s: no other row that qualifies has its format.", v.baseline)
	}
	nearest := slices.MinFunc(rivals, func(a, b Candidate) int {
		return cmp.Or(
			cmp.Compare(max(a.Switch.Verdict.Rank(), result.Compatible.Rank()), max(b.Switch.Verdict.Rank(), result.Compatible.Rank())),
			cmp.Compare(len(breakages(a.Switch)), len(breakages(b.Switch))))
	})
	why := cmp.Or(whatDiffers(nearest.Switch), nearest.Barred())
	return fmt.Sprintf("There is no drop-in for %s. The nearest is %s, which %s.", v.baseline, nearest.Name(), why)
}

// otherDifferences states how a drop-in still differs.
func otherDifferences(c Candidate) string {
	var parts []string
	var byIt, byToday []result.Difference
	for _, d := range c.Switch.With(protocol.Refusal) {
		if d.Step == protocol.BaselineReads {
			byToday = append(byToday, d)
		} else {
			byIt = append(byIt, d)
		}
	}
	if byIt != nil {
		parts = append(parts, "it gives a new error for "+printable.List(inputs(byIt), 4))
	}
	if byToday != nil {
		parts = append(parts, "today's code refuses what it writes for "+printable.List(inputs(byToday), 4))
	}
	if accepted := inputs(c.Switch.With(protocol.Lenient)); len(accepted) > 0 {
		parts = append(parts, "it is more lenient with "+printable.List(accepted, 4))
	}
	if len(c.Bars) > 0 {
		parts = append(parts, "as today, it "+c.Barred())
	}
	if len(parts) == 0 {
		return "No edge input told them apart."
	}
	return "Nothing differs silently, but " + strings.Join(parts, "; ") + "."
}

// inputs names the inputs that differences showed on.
func inputs(differences []result.Difference) []string {
	var names []string
	for _, d := range differences {
		if name := cmp.Or(d.Input, "your records"); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// breakages names what keeps a row from being a drop-in: the fields at which it differs on
// the records, or if there are none the edge inputs on which it differs silently.
func breakages(s *result.Switch) []string {
	if paths := differingPaths(s); len(paths) > 0 {
		return paths
	}
	return inputs(s.Unnoticed())
}

func differingPaths(s *result.Switch) []string {
	var paths []string
	for _, d := range s.Differences {
		if !d.Edge && d.Effect != protocol.Lenient && !slices.Contains(paths, d.Path) {
			paths = append(paths, d.Path)
		}
	}
	return paths
}

// whatDiffers completes a sentence about a row in the baseline's format, or returns "" for a drop-in.
func whatDiffers(s *result.Switch) string {
	switch list := printable.List(breakages(s), 4); {
	case list == "" && !s.EdgesTried:
		return "could not be tried on edge inputs"
	case list == "":
		return ""
	case len(differingPaths(s)) > 0:
		return "differs on your records at " + list
	default:
		return "silently differs on " + list
	}
}
