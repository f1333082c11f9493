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
	"fmt"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

// Options override what each use assumes. The zero value overrides nothing.
type Options struct {
	Bandwidth float64  // bytes per second
	Reads     *float64 // for each write
	Require   []result.Trait
	Uses      []string // the only ones to advise on
}

// A use is a job that serializing does.
type use struct {
	name      string
	modes     []unit.Mode // those that measure it, the best first
	reads     float64
	bandwidth float64
	stores    bool // the bytes travel once to be stored, besides once for each read
	// evolves is set if old and new code run side by side, with no schema beside the bytes.
	evolves  bool
	inMemory bool // so that the smallest row is of interest too
}

func uses() []use {
	const gigabit, disk = 125e6, 50e6
	return []use{
		{name: "rpc", modes: []unit.Mode{unit.Message}, reads: 1, bandwidth: gigabit, evolves: true},
		// A round trip to Redis costs every row the same, and only adds noise.
		{name: "cache", modes: []unit.Mode{unit.Message, unit.Redis}, reads: 10, bandwidth: gigabit, stores: true, evolves: true, inMemory: true},
		{name: "archive", modes: []unit.Mode{unit.File, unit.Batch, unit.RedisBatch}, reads: 1, bandwidth: disk, stores: true},
	}
}

// Uses returns their names.
func Uses() []string {
	var names []string
	for _, u := range uses() {
		names = append(names, u.name)
	}
	return names
}

// Modes returns the best mode for each of some uses.
func Modes(names []string) []unit.Mode {
	var modes []unit.Mode
	for _, u := range (Options{Uses: names}).uses() {
		modes = append(modes, u.modes[0])
	}
	return slices.Compact(modes)
}

// Check returns an error if a use is asked for that none of the modes measures.
func (o Options) Check(modes []unit.Mode) error {
	for _, u := range o.uses() {
		if o.Uses != nil && !slices.ContainsFunc(u.modes, func(mode unit.Mode) bool { return slices.Contains(modes, mode) }) {
			return fmt.Errorf("-for %s needs a run in -mode %s", u.name, strings.Join(printable.Strings(u.modes), " or "))
		}
	}
	return nil
}

func (o Options) uses() []use {
	return slices.DeleteFunc(uses(), func(u use) bool { return o.Uses != nil && !slices.Contains(o.Uses, u.name) })
}

// assumed returns the advice for a use, before anything is decided.
func (o Options) assumed(u use, s result.Setting) result.Advice {
	a := result.Advice{Use: u.name, Setting: s, Reads: u.reads, Bandwidth: cmp.Or(o.Bandwidth, u.bandwidth), Require: o.Require}
	if o.Reads != nil {
		a.Reads = *o.Reads
	}
	return a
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

// InMemory reports whether the advice names the smallest row too.
func InMemory(a result.Advice) bool { return useOf(a).inMemory }

// For returns the advice on a result.
func For(d *result.Document, o Options) []result.Advice {
	advice := []result.Advice{}
	for _, u := range o.uses() {
		if g, ok := measured(d, u.modes); ok {
			advice = append(advice, decide(d, o.assumed(u, g.Setting)).advice())
		}
	}
	return advice
}

// Reworded returns the document's advice with its text written anew, from the examples that it has now.
func Reworded(d *result.Document) []result.Advice {
	advice := slices.Clone(d.Advice)
	for i, a := range advice {
		again := decide(d, a).advice()
		advice[i].Why, advice[i].Lines = again.Why, again.Lines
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

// TieMargin is how near two costs must come to be a tie. It is what a ratio moves by from one
// run to the next, so a pick that is no tie is that of the next run too.
const TieMargin = 0.04

// A decision is advice that is being worked out and put into words.
type decision struct {
	result.Advice
	doc      *result.Document
	baseline unit.Choice
	ranked   []Candidate
	field    []Candidate // those that can be recommended
	best     Candidate   // the pick, if there is a field
	// today is the baseline's row. It has only its identity if that wasn't timed.
	today Candidate
}

func decide(d *result.Document, a result.Advice) decision {
	v := decision{Advice: a, doc: d, baseline: d.Baseline, ranked: Rank(d, a)}
	v.today = Candidate{Row: result.Row{Codec: d.Baseline.Codec, Compression: d.Baseline.Compression}}
	v.Ranking, v.Ties = []unit.Choice{}, nil
	for _, c := range v.ranked {
		if c.ID() == d.Baseline {
			v.today = c
		}
		if len(c.Bars) == 0 {
			v.Ranking, v.field = append(v.Ranking, c.ID()), append(v.field, c)
		}
	}
	if c, found := v.dropIn(); found {
		v.DropIn = c.ID()
	}
	if len(v.field) == 0 {
		return v
	}
	tied := []Candidate{v.field[0]}
	for _, c := range v.field[1:] {
		if stats.TieWithin(c.costs(a), tied[0].costs(a), TieMargin) {
			tied = append(tied, c)
		}
	}
	v.best = slices.MinFunc(tied, func(x, y Candidate) int { return cmp.Compare(v.upheaval(x), v.upheaval(y)) })
	v.Codec, v.Compression, v.Command = v.best.Codec, v.best.Compression, v.command(v.best)
	for _, c := range tied {
		if c.ID() != v.best.ID() {
			v.Ties = append(v.Ties, c.ID())
		}
	}
	if useOf(a).inMemory {
		v.LeastMemory = v.smallest().ID()
	}
	return v
}

// upheaval ranks how much adopting a codec would change, which settles a tie: staying changes the
// least, then keeping the format, and then doing without a dictionary.
func (v decision) upheaval(c Candidate) int {
	switch {
	case c.ID() == v.baseline:
		return 0
	case c.Traits.Format == v.doc.Codec(v.baseline.Codec).Format && c.Compression == v.baseline.Compression:
		return 1
	case c.Compression != unit.Dictionary:
		return 2
	}
	return 3
}

// smallest returns the row of the field that has the fewest bytes. Of those that are as good as
// level, it takes the cheapest.
func (v decision) smallest() Candidate {
	least := slices.MinFunc(v.field, func(a, b Candidate) int { return cmp.Compare(a.Bytes, b.Bytes) }).Bytes
	return v.field[slices.IndexFunc(v.field, func(c Candidate) bool { return c.Bytes <= 1.01*least })]
}

func (v decision) advice() result.Advice {
	a := v.Advice
	for _, p := range v.points() {
		a.Lines = append(a.Lines, p.Text)
	}
	a.Why = strings.Join(a.Lines, " ")
	return a
}
