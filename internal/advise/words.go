package advise

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

// A verdict is advice that is being put into words.
type verdict struct {
	result.Advice
	baseline result.Codec
	ranked   []Candidate
	field    []Candidate // each library's best row that can be recommended
}

func (v verdict) lines() []string {
	if len(v.field) == 0 {
		var reasons []string
		for _, c := range v.ranked {
			reasons = append(reasons, c.Name()+" ("+c.Barred+")")
		}
		return []string{"Nothing qualifies: " + printable.List(reasons, 8) + ".", v.passedOver()}
	}
	return []string{v.pick(), v.price(), v.runnerUp(), v.stayingJSON(), v.passedOver()}
}

func (v verdict) pick() string {
	best := v.field[0]
	text := "Use " + best.Name()
	if len(v.Ties) > 0 {
		text = "A tie between " + printable.List(append([]string{best.Name()}, printable.Strings(v.Ties)...), 5) + ". Take " + best.Name()
	}
	return text + v.gain(best) + "."
}

// gain compares c with the baseline.
func (v verdict) gain(c Candidate) string {
	i := slices.IndexFunc(v.ranked, func(o Candidate) bool { return o.ID() == v.baseline.Name.Uncompressed() })
	if i < 0 || v.ranked[i].Name() == c.Name() {
		return ""
	}
	base := v.ranked[i]
	return fmt.Sprintf(": %s time and %s bytes than %s", change(c.time(v.Advice)/base.time(v.Advice), "less"), change(c.Bytes/base.Bytes, "fewer"), base.Library)
}

func change(ratio float64, less string) string {
	switch percent := math.Round(100 * (ratio - 1)); {
	case percent == 0:
		return "no more"
	case percent < 0:
		return fmt.Sprintf("%.0f%% %s", -percent, less)
	default:
		return fmt.Sprintf("%.0f%% more", percent)
	}
}

func (v verdict) price() string {
	best := v.field[0]
	var costs []string
	add := func(applies bool, cost string) {
		if applies && !slices.Contains(costs, cost) {
			costs = append(costs, cost)
		}
	}
	add(best.Traits.Generated, "generated code")
	add(best.Traits.Format != "" && !best.Traits.CrossLanguage, "Go only")
	add(best.Traits.Options != "", "options to set")
	add(best.Traits.Variant == unit.Reuse, "a buffer to keep")
	for _, c := range best.Changes {
		cost := map[string]string{
			"empty-to-nil": "nil for empty", "nil-to-empty": "empty for nil", "dynamic-type": "other Go types inside any",
			"time-zone": "times in another zone", "zone-name": "no zone names",
		}[c.Kind]
		add(cost != "", cost)
	}
	if len(costs) == 0 {
		return "It needs no generated code, and changed no value in these records."
	}
	return "It costs you: " + strings.Join(costs, "; ") + "."
}

func (v verdict) runnerUp() string {
	next := 1 + len(v.Ties)
	if next >= len(v.field) {
		return ""
	}
	best, c := v.field[0], v.field[next]
	text := fmt.Sprintf("Runner-up: %s, which costs %s", c.Name(), change(c.Cost/best.Cost, "less"))
	if min(c.Rounds(), best.Rounds()) < stats.MinRounds {
		text += "; there were too few rounds to rule out a tie"
	}
	return text + "."
}

func (v verdict) stayingJSON() string {
	switch i := slices.IndexFunc(v.field, func(c Candidate) bool { return c.Traits.Format == "JSON" }); {
	case i == 0:
		return "It is also the best that stays JSON."
	case i > 0:
		return "To stay with JSON: " + v.field[i].Name() + strings.Replace(v.gain(v.field[i]), ":", ", with", 1) + "."
	case slices.ContainsFunc(v.ranked, func(c Candidate) bool { return c.Traits.Format == "JSON" }):
		return "No row that stays JSON qualifies."
	}
	return ""
}

// passedOver names the lossy rows that are cheaper or faster than the pick.
func (v verdict) passedOver() string {
	var rows []string
	var seen []unit.Codec
	for _, c := range v.ranked {
		ahead := len(v.field) == 0 || c.Cost < v.field[0].Cost || c.time(v.Advice) < v.field[0].time(v.Advice)
		if i := slices.IndexFunc(c.Changes, func(c result.Change) bool { return c.Lossy }); ahead && i >= 0 && !slices.Contains(seen, c.Codec) {
			rows, seen = append(rows, fmt.Sprintf("%s at %s (%s)", c.Name(), c.Changes[i].Path, c.Changes[i].Kind)), append(seen, c.Codec)
		}
	}
	if len(rows) == 0 {
		return ""
	}
	return "Passed over for losing data: " + strings.Join(rows, "; ") + "."
}
