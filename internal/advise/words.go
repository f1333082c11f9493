package advise

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

func (v decision) lines() []string {
	if len(v.field) == 0 {
		return []string{"Nothing qualifies: " + reasons(v.ranked) + ".", v.dropInLine()}
	}
	return []string{v.pick(), v.price(), v.runnerUp(), v.dropInLine(), v.passedOver()}
}

func (v decision) pick() string {
	best := v.field[0]
	text := "Use " + best.Name()
	if best.ID() == v.baseline {
		text = "Stay with " + best.Name()
	}
	if len(v.Ties) > 0 {
		text = "A tie between " + printable.List(append([]string{best.Name()}, printable.Strings(v.Ties)...), 5) + ". Take " + best.Name()
	}
	if gain := v.gain(best); gain != "" {
		text += fmt.Sprintf(": %s than %s", gain, v.baseline)
	}
	return text + "."
}

// gain compares c with the baseline, if that was timed.
func (v decision) gain(c Candidate) string {
	if v.today.Rounds() == 0 || c.ID() == v.baseline {
		return ""
	}
	return fmt.Sprintf("%s time and %s bytes", change(c.time(v.Advice)/v.today.time(v.Advice), "less"), change(c.Bytes/v.today.Bytes, "fewer"))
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

// price lists what the pick costs that the baseline doesn't.
func (v decision) price() string {
	best, today := v.field[0], v.today
	if best.ID() == v.baseline {
		return ""
	}
	var costs []string
	add := func(applies bool, cost string) {
		if applies && cost != "" && !slices.Contains(costs, cost) {
			costs = append(costs, cost)
		}
	}
	switch s := best.Switch; {
	case s == nil:
	case s.Verdict == result.OtherFormat:
		add(true, "moving stored bytes and clients to another format")
	case !s.DropsIn():
		add(true, "it "+whatDiffers(s))
	}
	add(best.Traits.Generated && !today.Traits.Generated, "generated code")
	add(portability(today) == "" || today.Traits.CrossLanguage && !best.Traits.CrossLanguage, portability(best))
	add(best.GoNames != "" && today.GoNames == "", "keys that are Go's names, not the json ones")
	add(best.Traits.Guarded && !today.Traits.Guarded, "a guard against damaged bytes, which export writes")
	add(best.Traits.Options != "" && best.Codec != today.Codec, "options to set")
	add(best.Codec.Variant == unit.Reuse && today.Codec.Variant != unit.Reuse, "a buffer to keep")
	add(best.unprobed, "no probe of added fields or damaged bytes, since those could not be run on it")
	inWords := map[string]string{
		"empty-to-nil": "nil for empty",
		"nil-to-empty": "empty for nil",
		"dynamic-type": "other Go types inside any",
		"time-zone":    "times in another zone",
		"zone-name":    "no zone names",
	}
	for _, c := range best.Changes {
		add(!v.todayToo(c), inWords[c.Kind])
	}
	if len(costs) == 0 {
		return fmt.Sprintf("On these records, it costs you nothing that %s doesn't.", v.baseline)
	}
	return "It costs you: " + strings.Join(costs, "; ") + "."
}

// portability says what keeps other languages from reading a row's bytes, or returns "".
func portability(c Candidate) string {
	switch {
	case c.Traits.UnknownFormat:
		return "a format that serbench cannot vouch for in other languages"
	case c.Traits.Format != "" && !c.Traits.CrossLanguage:
		return "Go only"
	case c.NotPortable != "":
		return "bytes that other languages cannot read (" + c.NotPortable + ")"
	}
	return ""
}

func (v decision) runnerUp() string {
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

// passedOver names the rows that are cheaper than the pick, and the unsafe ones that are faster.
func (v decision) passedOver() string {
	best := v.field[0]
	ahead := slices.DeleteFunc(slices.Clone(v.ranked), func(c Candidate) bool {
		if len(c.Bars) == 0 || c.Traits.Reference {
			return true
		}
		return c.Cost >= best.Cost && (c.Bars[0].Kind > Loses || c.time(v.Advice) >= best.time(v.Advice))
	})
	if len(ahead) == 0 {
		return ""
	}
	return "Passed over: " + reasons(ahead) + "."
}

// reasons says why rows are barred, the gravest first. Codecs with the same reason share it.
func reasons(barred []Candidate) string {
	const most = 6
	var order []string
	codecs := map[string][]string{}
	for _, c := range slices.SortedStableFunc(slices.Values(barred), func(a, b Candidate) int { return cmp.Compare(a.Bars[0].Kind, b.Bars[0].Kind) }) {
		reason := c.Barred()
		if codecs[reason] == nil {
			order = append(order, reason)
		}
		if !slices.Contains(codecs[reason], c.Codec.String()) {
			codecs[reason] = append(codecs[reason], c.Codec.String())
		}
	}
	var parts []string
	for _, reason := range order[:min(len(order), most)] {
		who := printable.List(codecs[reason], 4)
		if len(codecs[reason]) > 1 {
			who = "each of " + who
		}
		parts = append(parts, who+" "+reason)
	}
	if len(order) > most {
		parts = append(parts, "and more")
	}
	return strings.Join(parts, "; ")
}
