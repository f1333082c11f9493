package advise

import (
	"math"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/finding"
)

// A Point is one paragraph of advice.
type Point struct {
	Topic Topic
	Text  string
}

// A Topic is what a point is about.
type Topic int

// The topics, from the one that matters most.
const (
	Pick Topic = iota
	Drawbacks
	DropIn
	Compression
	LeastMemory
	RunnerUp
	Versions
	PassedOver
)

// Points returns the [result.Advice.Lines] with their topics.
func Points(d *result.Document, a result.Advice) []Point { return decide(d, a).points() }

// Adoption says how to start using the pick if there is no command for that, or returns "".
func Adoption(d *result.Document, a result.Advice) string {
	v := decide(d, a)
	return v.adoption(v.best)
}

func (v decision) points() []Point {
	if len(v.field) == 0 {
		return []Point{{Pick, say("nothing") + " " + v.reasons("These are the reasons: ", v.ranked)}, {DropIn, v.dropInPoint()}}
	}
	o := v.offer(v.best)
	all := []Point{
		{Pick, v.pickPoint(o)},
		{Drawbacks, drawbacksPoint(o)},
		{DropIn, v.dropInPoint()},
		{Compression, v.compressionPoint()},
		{LeastMemory, v.leastMemory(v.smallest())},
		{RunnerUp, v.runnerUpPoint()},
		{Versions, o.Versions},
		{PassedOver, v.passedOver()},
	}
	return slices.DeleteFunc(all, func(p Point) bool { return p.Text == "" })
}

func sentences(first string, others []Remark) string {
	for _, r := range others {
		first += " " + r.Text
	}
	return strings.TrimSpace(first)
}

// pickPoint gives the total that decided the pick, and then its parts.
func (v decision) pickPoint(o Offer) string {
	text := o.Headline
	switch {
	case o.IsBaseline:
	case v.baseline.Rounds() == 0:
		text += " " + say("unknownGain", "baseline", v.baseline.Name())
	default:
		text += " " + say("gain", "baseline", v.baseline.Name(), "total", change(o.Cost/v.baseline.Cost, "less"),
			"time", change(o.time(v.Advice)/v.baseline.time(v.Advice), "less"), "bytes", change(o.Bytes/v.baseline.Bytes, "fewer"))
	}
	if len(v.Ties) > 0 {
		text += " " + say("tie", "others", printable.List(printable.Strings(v.Ties), 4))
	}
	return sentences(text, o.Caveats)
}

func drawbacksPoint(o Offer) string {
	var clauses []string
	for _, r := range o.Drawbacks {
		clauses = append(clauses, r.Text)
	}
	if clauses == nil {
		return ""
	}
	return "Drawbacks: " + strings.Join(clauses, "; ") + "."
}

func (v decision) dropInPoint() string {
	all := v.dropIns()
	if len(all) == 0 {
		return v.noDropIn()
	}
	if v.best.IsDropIn {
		return sentences(say("isDropIn", "baseline", v.baseline.Name()), v.dropInCaveats(v.best))
	}
	c, text := all[0], say("anyDropIn", "name", all[0].Name())
	if v.baseline.Rounds() > 0 {
		text = say("dropIn", "name", c.Name(), "total", change(c.Cost/v.baseline.Cost, "less"), "baseline", v.baseline.Name())
	}
	if v.best.IsBaseline || v.baseline.Rounds() > 0 && c.Cost >= v.baseline.Cost {
		text = say("slowerDropIn", "name", c.Name(), "baseline", v.baseline.Name())
	}
	return sentences(text, append(v.dropInCaveats(c), v.inherited(c)...))
}

func (v decision) compressionPoint() string {
	switch z, bandwidth, found := v.breakEven(); {
	case !found:
		return ""
	case bandwidth == 0:
		return say("neverPays", "compressor", string(z))
	case math.IsInf(bandwidth, 1):
		return say("alwaysPays", "compressor", string(z))
	default:
		return say("pays", "compressor", string(z), "bandwidth", twoDigits(bandwidth/1e6))
	}
}

func (v decision) runnerUpPoint() string {
	c, found := v.runnerUp()
	if !found {
		return ""
	}
	text := say("runnerUp", "name", v.named(c), "total", change(c.Cost/v.best.Cost, "less"))
	if min(c.Rounds(), v.best.Rounds()) < stats.MinRounds {
		text += " " + say("fewRounds")
	}
	return text
}

// passedOver names the candidates that are cheaper than the pick, and the harmful ones that are faster.
func (v decision) passedOver() string {
	return v.reasons("Some codecs that encode and decode faster are not recommended: ", slices.DeleteFunc(slices.Clone(v.ranked), func(c Candidate) bool {
		o, excluded := c.Exclusion(v.Require)
		isHarmful := o.Finding != nil && o.Finding.IsAtLeast(finding.Lossy)
		return !excluded || c.Traits.Reference || c.Cost >= v.best.Cost && (!isHarmful || c.time(v.Advice) >= v.best.time(v.Advice))
	}))
}

// reasons says after an opening why some candidates are excluded. Those with the same reason share it.
func (v decision) reasons(opening string, excluded []Candidate) string {
	const most = 6
	var order []string
	names := map[string][]string{}
	for _, c := range excluded {
		o, _ := c.Exclusion(v.Require)
		if names[o.Says] == nil {
			order = append(order, o.Says)
		}
		name := c.Codec.String()
		if o.Finding == nil && c.DictionaryBytes > 0 || o == notForGRPC && c.Traits.GRPC { // the codec alone may be fine
			name = c.Name()
		}
		if !slices.Contains(names[o.Says], name) {
			names[o.Says] = append(names[o.Says], name)
		}
	}
	var clauses []string
	for _, says := range order[:min(len(order), most)] {
		who := printable.List(names[says], 4)
		if len(names[says]) > 1 {
			who = "each of " + who
		}
		clauses = append(clauses, who+" "+says)
	}
	if clauses == nil {
		return ""
	}
	if len(order) > most {
		clauses = append(clauses, "-v lists the others")
	}
	return opening + strings.Join(clauses, "; ") + "."
}
