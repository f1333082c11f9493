// Package advise turns a result into a recommendation for each use that it measured.
//
// A row's cost for one record is
//
//	encode + stores × bytes / bandwidth + reads × (decode + bytes / bandwidth)
//
// where stores is 1 if the record is written somewhere before it is read, and 0 if it is
// sent straight to its readers. The pick is the cheapest row that can be trusted.
package advise

import (
	"cmp"
	"slices"
	"strings"

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

// Options override what each use assumes. The zero value overrides nothing.
type Options struct {
	Bandwidth float64  // bytes per second
	Reads     *float64 // for each write
	Require   []result.Trait
}

// A use is a job that serializing does.
type use struct {
	name      string
	modes     []unit.Mode // those that measure it, the best first
	reads     float64
	bandwidth float64
	stores    bool // the bytes travel once to be stored, besides once for each read
	// evolves is set if old and new code run side by side, with no schema beside the bytes.
	evolves bool
}

func uses() []use {
	const gigabit, disk = 125e6, 50e6
	return []use{
		{name: "rpc", modes: []unit.Mode{unit.Message}, reads: 1, bandwidth: gigabit, evolves: true},
		// A round trip to Redis costs every row the same, and only adds noise.
		{name: "cache", modes: []unit.Mode{unit.Message, unit.Redis}, reads: 10, bandwidth: gigabit, stores: true, evolves: true},
		{name: "archive", modes: []unit.Mode{unit.File, unit.Batch, unit.RedisBatch}, reads: 1, bandwidth: disk, stores: true},
	}
}

func useOf(a result.Advice) use {
	for _, u := range uses() {
		if u.name == a.Use {
			return u
		}
	}
	return use{}
}

// Stores returns how often a record's bytes travel apart from its reads.
func Stores(a result.Advice) float64 {
	if useOf(a).stores {
		return 1
	}
	return 0
}

// For returns the advice on a result.
func For(d *result.Document, o Options) []result.Advice {
	advice := []result.Advice{}
	for _, u := range uses() {
		g, ok := measured(d, u.modes)
		if !ok {
			continue
		}
		a := result.Advice{Use: u.name, Setting: g.Setting, Reads: u.reads, Bandwidth: cmp.Or(o.Bandwidth, u.bandwidth), Require: o.Require}
		if o.Reads != nil {
			a.Reads = *o.Reads
		}
		advice = append(advice, decide(d, a))
	}
	return advice
}

// measured returns the timed group of the first mode that has one. Of a sweep it
// takes the last, which has the most records and cores.
func measured(d *result.Document, modes []unit.Mode) (result.Group, bool) {
	groups := d.Groups()
	for _, mode := range modes {
		for _, g := range slices.Backward(groups) {
			if g.Mode == mode && g.Rounds() > 0 {
				return g, true
			}
		}
	}
	return result.Group{}, false
}

// A Candidate is a timed row, as one use sees it.
type Candidate struct {
	result.Row
	Traits result.Codec
	Bytes  float64 // per record
	Cost   float64 // nanoseconds per record
	Bars   []Bar   // why it can't be recommended, the gravest first

	unprobed bool
}

// Rank returns the rows of the advice's setting under its assumptions, cheapest first.
func Rank(d *result.Document, a result.Advice) []Candidate {
	var all []Candidate
	for _, r := range d.Rows {
		if r.Setting != a.Setting || r.Rounds() == 0 {
			continue
		}
		c := Candidate{Row: r, Traits: d.Codec(r.Codec), Bytes: float64(r.TotalBytes) / float64(r.Records)}
		c.Cost = c.time(a) + c.transfer(a)
		c.Bars = bars(d, a, c)
		c.unprobed = slices.ContainsFunc(append(unit.HostileProbes(), unit.FieldAdded), func(name unit.Probe) bool {
			p, _ := d.Probe(r.Codec, name)
			return p.Verdict == result.NotRun
		})
		all = append(all, c)
	}
	slices.SortStableFunc(all, func(x, y Candidate) int { return cmp.Compare(x.Cost, y.Cost) })
	return all
}

func (c Candidate) time(a result.Advice) float64 {
	return c.Encoding().MedianNS + a.Reads*c.Decoding().MedianNS
}

func (c Candidate) transfer(a result.Advice) float64 {
	return (Stores(a) + a.Reads) * c.Bytes / a.Bandwidth * 1e9
}

// costs returns the cost in each round.
func (c Candidate) costs(a result.Advice) []float64 {
	costs := slices.Clone(c.Encoding().SamplesNS)
	for i, decode := range c.Decoding().SamplesNS {
		costs[i] += a.Reads*decode + c.transfer(a)
	}
	return costs
}

// A decision is advice that is being worked out and put into words.
type decision struct {
	result.Advice
	baseline unit.Row
	ranked   []Candidate
	field    []Candidate // each library's best row that can be recommended
	// today is the baseline's row. It has only its identity if that wasn't timed.
	today Candidate
}

func decide(d *result.Document, a result.Advice) result.Advice {
	v := decision{Advice: a, baseline: d.Baseline, ranked: Rank(d, a)}
	v.today = Candidate{Row: result.Row{Codec: d.Baseline.Codec, Compression: d.Baseline.Compression}}
	v.Ranking = []unit.Row{}
	for _, c := range v.ranked {
		if c.ID() == d.Baseline {
			v.today = c
		}
		if len(c.Bars) > 0 {
			continue
		}
		v.Ranking = append(v.Ranking, c.ID())
		// Only a library's best row competes: its variants are no second opinion.
		if !slices.ContainsFunc(v.field, func(o Candidate) bool { return o.Codec.Library == c.Codec.Library }) {
			v.field = append(v.field, c)
		}
	}
	if len(v.field) > 0 {
		best := v.field[0]
		v.Codec, v.Compression = best.Codec, best.Compression
		for _, c := range v.field[1:] {
			if !stats.Tie(c.costs(a), best.costs(a)) {
				break
			}
			v.Ties = append(v.Ties, c.ID())
		}
	}
	if c, found := v.dropIn(); found {
		v.DropIn = c.ID()
	}
	v.Lines = slices.DeleteFunc(v.lines(), func(line string) bool { return line == "" })
	v.Why = strings.Join(v.Lines, " ")
	return v.Advice
}
