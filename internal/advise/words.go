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

// A Point is one thing that advice says.
type Point struct {
	Topic Topic
	Text  string
}

// A Topic is what a point is about.
type Topic int

// The topics, from the one that matters most.
const (
	Pick Topic = iota
	Price
	Versions
	DropIn
	LeastMemory
	RunnerUp
	PassedOver
)

// Points returns the [result.Advice.Lines] with their topics.
func Points(d *result.Document, a result.Advice) []Point { return decide(d, a).points() }

func (v decision) points() []Point {
	if len(v.field) == 0 {
		return []Point{{Pick, "Nothing qualifies: " + reasons(v.ranked) + "."}, {DropIn, v.dropInLine()}}
	}
	all := []Point{
		{Pick, v.pick()}, {Price, v.priceLine()}, {RunnerUp, v.runnerUpLine()},
		{DropIn, v.dropInLine()}, {LeastMemory, v.memoryLine()}, {Versions, v.versionsLine()}, {PassedOver, v.passedOver()},
	}
	return slices.DeleteFunc(all, func(p Point) bool { return p.Text == "" })
}

func (v decision) pick() string {
	best := v.best
	text := "Use " + best.Name()
	if best.ID() == v.baseline {
		text = "Stay with " + best.Name()
	}
	if len(v.Ties) > 0 {
		text = "A tie between " + printable.List(append([]string{best.Name()}, printable.Strings(v.Ties)...), 5) + ". " + text
		if best.ID() != v.field[0].ID() {
			text += ", which changes the least"
		}
	}
	if gain := v.gain(best); gain != "" {
		text += fmt.Sprintf(": %s than %s", gain, v.baseline)
	}
	if best.Screened {
		text += fmt.Sprintf(". It had only %s, so run again with these assumptions", printable.Count(best.Rounds(), "round"))
	}
	return text + "."
}

// versionsLine names the libraries and versions that the pick and the baseline were measured with.
func (v decision) versionsLine() string {
	var measured []string
	for _, c := range []Candidate{v.best, v.today} {
		if text := c.Library + " " + c.LibraryVersion; c.LibraryVersion != "" && !slices.Contains(measured, text) {
			measured = append(measured, text)
		}
	}
	if measured == nil {
		return ""
	}
	return "Measured with " + strings.Join(measured, " and ") + "."
}

func (v decision) memoryLine() string {
	if !useOf(v.Advice).inMemory {
		return ""
	}
	c := v.smallest()
	text := fmt.Sprintf("Least memory: %s, at %.0f bytes a record", c.Name(), c.Bytes)
	if v.today.Bytes > 0 && math.Round(c.Bytes) != math.Round(v.today.Bytes) {
		text += fmt.Sprintf(" to %s's %.0f", v.baseline, v.today.Bytes)
	}
	if i := slices.IndexFunc(v.doc.Rows, func(r result.Row) bool { return r.ID() == c.ID() && r.Mode == unit.Redis && r.RedisBytes > 0 }); i >= 0 {
		text += fmt.Sprintf(", or %.0f a key in Redis", float64(v.doc.Rows[i].RedisBytes)/float64(v.doc.Rows[i].Records))
	}
	return text + "."
}

// gain compares c with the baseline, if that was timed: the total that decides the pick, and then its parts.
func (v decision) gain(c Candidate) string {
	if v.today.Rounds() == 0 || c.ID() == v.baseline {
		return ""
	}
	return fmt.Sprintf("%s time in total (%s to encode and decode, %s bytes)",
		change(c.Cost/v.today.Cost, "less"), change(c.time(v.Advice)/v.today.time(v.Advice), "less"), change(c.Bytes/v.today.Bytes, "fewer"))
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

func (v decision) priceLine() string {
	best := v.best
	switch price := v.price(best); {
	case best.ID() == v.baseline:
		return ""
	case len(price) == 0:
		return fmt.Sprintf("On these records, it costs you nothing that %s doesn't.", v.baseline)
	default:
		return "It costs you: " + strings.Join(price, "; ") + "."
	}
}

// runnerUp returns the cheapest row of another library that is no tie. The pick's own variants
// and compressors are no second opinion.
func (v decision) runnerUp() (Candidate, bool) {
	i := slices.IndexFunc(v.field, func(c Candidate) bool {
		return c.Codec.Library != v.Codec.Library && !slices.ContainsFunc(v.Ties, func(tie unit.Choice) bool { return tie.Codec.Library == c.Codec.Library })
	})
	if i < 0 {
		return Candidate{}, false
	}
	return v.field[i], true
}

func (v decision) runnerUpLine() string {
	c, found := v.runnerUp()
	if !found {
		return ""
	}
	best := v.best
	text := fmt.Sprintf("Runner-up: %s, which costs %s", c.Name(), change(c.Cost/best.Cost, "less"))
	if min(c.Rounds(), best.Rounds()) < stats.MinRounds {
		text += "; there were too few rounds to rule out a tie"
	}
	return text + "." + v.whyNotSecond(c)
}

// whyNotSecond explains a runner-up that the table doesn't have second.
func (v decision) whyNotSecond(c Candidate) string {
	var why []string
	add := func(reason string) {
		if !slices.Contains(why, reason) {
			why = append(why, reason)
		}
	}
	for _, o := range v.ranked {
		switch {
		case o.ID() == c.ID() || o.ID() == v.best.ID() || o.RoundTrip() >= c.RoundTrip():
		case len(o.Bars) > 0:
			add("cannot be recommended")
		case o.Cost > c.Cost:
			add("cost more with bytes and reads counted")
		default:
			add("are of a library named above")
		}
	}
	if why == nil {
		return ""
	}
	slices.Sort(why)
	return " Faster rows " + strings.Join(why, ", or ") + "."
}

// passedOver names the rows that are cheaper than the pick, and the unsafe ones that are faster.
func (v decision) passedOver() string {
	best := v.best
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
		name := c.Codec.String()
		if c.Compression == unit.Dictionary && c.Bars[0].Kind == Unwanted { // the codec alone may be fine
			name = c.Name()
		}
		if !slices.Contains(codecs[reason], name) {
			codecs[reason] = append(codecs[reason], name)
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
