// Package advise turns a result into a recommendation for each use that it measured.
//
// A candidate's cost for one record is
//
//	encode + stores × bytes / bandwidth + reads × (decode + bytes / bandwidth)
//
// where stores is 1 if the record is written somewhere before it is read, and 0 if it is sent straight
// to its readers. The pick is the cheapest candidate to which there is no objection.
//
// All judging and wording is done here. The page lets its reader change the bandwidth and the reads, so
// it gets the [Offers], which hold whatever does not depend on those, and the [Phrases] for what does.
package advise

import (
	"cmp"
	"slices"
	"strings"

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

// For returns the advice on a result.
func For(d *result.Document, o Options) []result.Advice {
	advice := []result.Advice{}
	for _, u := range o.uses() {
		if g, ok := measured(d, u.modes); ok {
			advice = append(advice, decide(d, o.applyTo(u.assumed(g.Setting))).advice())
		}
	}
	return advice
}

// Again returns the advice on a saved result. Each use keeps the assumptions that it was saved with,
// except for those that o overrides.
func Again(d *result.Document, o Options) []result.Advice {
	advice := []result.Advice{}
	for _, u := range o.uses() {
		g, ok := measured(d, u.modes)
		a := u.assumed(g.Setting)
		if i := slices.IndexFunc(d.Advice, func(a result.Advice) bool { return a.Use == u.name }); i >= 0 {
			a.Reads, a.Bandwidth, a.Require = d.Advice[i].Reads, d.Advice[i].Bandwidth, d.Advice[i].Require
		} else if len(d.Advice) > 0 {
			ok, a.Require = ok && o.Uses != nil, d.Advice[0].Require // the run was for other uses
		}
		if ok {
			advice = append(advice, decide(d, o.applyTo(a)).advice())
		}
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

// TieMargin is how near two costs must come to be a tie. It is what a ratio moves by from one
// run to the next, so a pick that is no tie is that of the next run too.
const TieMargin = 0.04

// SizeMargin is how much larger than the smallest a candidate may be to count as level with it.
const SizeMargin = 0.01

// A decision is advice that is being worked out and put into words.
type decision struct {
	result.Advice
	doc    *result.Document
	ranked []Candidate
	field  []Candidate // those that can be recommended
	best   Candidate   // the pick, if there is a field
	// baseline has only its identity if it wasn't timed.
	baseline Candidate
}

func decide(d *result.Document, a result.Advice) decision {
	v := decision{Advice: a, doc: d, ranked: Rank(d, a)}
	v.baseline = Candidate{Row: result.Row{Codec: d.Baseline.Codec, Compression: d.Baseline.Compression, Setting: a.Setting}}
	v.Ranking, v.Ties = []unit.Choice{}, nil
	for _, c := range v.ranked {
		if c.IsBaseline {
			v.baseline = c
		}
		if _, excluded := c.Exclusion(a.Require); !excluded {
			v.Ranking, v.field = append(v.Ranking, c.ID()), append(v.field, c)
		}
	}
	if all := v.dropIns(); len(all) > 0 {
		v.DropIn = all[0].ID()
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
	case c.IsBaseline:
		return 0
	case c.Traits.Format == v.doc.Codec(v.baseline.Codec).Format && c.Compression == v.baseline.Compression:
		return 1
	case !c.Compression.HasDictionary():
		return 2
	}
	return 3
}

// dropIns returns the drop-in replacements that have the required traits, the cheapest first.
func (v decision) dropIns() []Candidate {
	return slices.DeleteFunc(slices.Clone(v.ranked), func(c Candidate) bool {
		_, excluded := c.Exclusion(append(slices.Clip(v.Require), result.DropIn))
		return excluded || c.IsBaseline
	})
}

// smallest returns the candidate of the field that has the fewest bytes. Of those that are as good as
// level, it takes the cheapest.
func (v decision) smallest() Candidate {
	least := slices.MinFunc(v.field, func(a, b Candidate) int { return cmp.Compare(a.Bytes, b.Bytes) }).Bytes
	return v.field[slices.IndexFunc(v.field, func(c Candidate) bool { return c.Bytes <= (1+SizeMargin)*least })]
}

// runnerUp returns the cheapest candidate of another library that is no tie. The pick's own variants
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

// breakEven returns the compression of the pick's codec that pays at the highest bandwidth, or the
// pick's own, and that bandwidth in bytes per second. It is 0 if compression saves no bytes, and
// infinite if it takes no longer.
func (v decision) breakEven() (z unit.Compression, bandwidth float64, found bool) {
	i := slices.IndexFunc(v.ranked, func(c Candidate) bool { return c.ID() == v.best.Codec.Uncompressed() })
	for _, c := range v.field {
		if i < 0 || c.Codec != v.best.Codec || !c.ID().Compressed() || v.best.ID().Compressed() && c.ID() != v.best.ID() {
			continue
		}
		saved, spent := (Stores(v.Advice)+v.Reads)*(v.ranked[i].Bytes-c.Bytes), c.time(v.Advice)-v.ranked[i].time(v.Advice)
		below := 0.0
		if saved > 0 {
			below = saved / max(spent, 0) * 1e9
		}
		if !found || below > bandwidth {
			z, bandwidth, found = c.Compression, below, true
		}
	}
	return z, bandwidth, found
}

func (v decision) advice() result.Advice {
	a := v.Advice
	for _, p := range v.points() {
		a.Lines = append(a.Lines, p.Text)
	}
	a.Why = strings.Join(a.Lines, " ")
	return a
}
