// Package advise turns a result into a recommendation for each use that it measured.
//
// A row's cost for one record is
//
//	encode + reads × decode + bytes / bandwidth
//
// and the pick is the cheapest row that can be trusted with the data.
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
	Require   []string // from [Requirements]
}

// Requirements returns the traits that advice can be limited to.
func Requirements() []string {
	return []string{"cross-language", "no-codegen", "exact", "deterministic"}
}

// A use is a job that serializing does.
type use struct {
	name      string
	modes     []unit.Mode // those that measure it, the best first
	reads     float64
	bandwidth float64
}

func uses() []use {
	const gigabit, disk = 125e6, 50e6
	return []use{
		{"rpc", []unit.Mode{unit.Message}, 1, gigabit},
		// A round trip to Redis costs every row the same, and only adds noise.
		{"cache", []unit.Mode{unit.Message, unit.Redis}, 10, gigabit},
		{"archive", []unit.Mode{unit.File, unit.Batch, unit.RedisBatch}, 1, disk},
	}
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
		advice = append(advice, decide(d, a, Rank(d, a)))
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
	// Barred says why it can't be recommended, or is "".
	Barred string
}

// Rank returns the rows of the advice's setting under its assumptions, cheapest first.
func Rank(d *result.Document, a result.Advice) []Candidate {
	var all []Candidate
	for _, r := range d.Rows {
		if r.Setting != a.Setting || r.Rounds() == 0 {
			continue
		}
		c := Candidate{Row: r, Traits: d.Codec(r.Codec), Bytes: float64(r.TotalBytes) / float64(r.Records)}
		c.Cost = c.time(a) + c.Bytes/a.Bandwidth*1e9
		c.Barred = barred(d, c, a.Require)
		all = append(all, c)
	}
	slices.SortStableFunc(all, func(x, y Candidate) int { return cmp.Compare(x.Cost, y.Cost) })
	return all
}

func (c Candidate) time(a result.Advice) float64 {
	return c.Encoding().MedianNS + a.Reads*c.Decoding().MedianNS
}

// costs returns the cost in each round.
func (c Candidate) costs(a result.Advice) []float64 {
	costs := slices.Clone(c.Encoding().SamplesNS)
	for i, back := range c.Decoding().SamplesNS {
		costs[i] += a.Reads*back + c.Bytes/a.Bandwidth*1e9
	}
	return costs
}

const barredForLoss = "loses data"

func barred(d *result.Document, c Candidate, require []string) string {
	has := map[string]bool{
		"cross-language": c.Traits.CrossLanguage,
		"no-codegen":     !c.Traits.Generated,
		"exact":          c.Status == result.Exact,
		"deterministic": slices.ContainsFunc(d.Probes, func(p result.Probe) bool {
			return p.Codec.Wire() == c.Codec.Wire() && p.Probe == unit.Deterministic && p.Verdict == result.Kept
		}),
	}
	switch {
	case c.Status == result.Lossy:
		return barredForLoss
	case c.Traits.Deprecated != "":
		return "deprecated"
	case c.Traits.Reference:
		return "not a library"
	}
	if i := slices.IndexFunc(require, func(trait string) bool { return !has[trait] }); i >= 0 {
		return strings.Replace("not "+require[i], "not no-codegen", "needs generated code", 1)
	}
	return ""
}

func decide(d *result.Document, a result.Advice, ranked []Candidate) result.Advice {
	// Only a library's best row competes: its variants are no second opinion.
	var field []Candidate
	a.Ranking = []unit.Row{}
	for _, c := range ranked {
		if c.Barred != "" {
			continue
		}
		a.Ranking = append(a.Ranking, c.ID())
		if !slices.ContainsFunc(field, func(o Candidate) bool { return o.Codec.Library == c.Codec.Library }) {
			field = append(field, c)
		}
	}
	v := verdict{Advice: a, baseline: d.Codec(d.Baseline.Codec), ranked: ranked, field: field}
	if len(field) > 0 {
		v.Codec, v.Compression = field[0].Codec, field[0].Compression
		for _, c := range field[1:] {
			if !stats.Tie(c.costs(a), field[0].costs(a)) {
				break
			}
			v.Ties = append(v.Ties, c.ID())
		}
	}
	v.Lines = slices.DeleteFunc(v.lines(), func(line string) bool { return line == "" })
	v.Why = strings.Join(v.Lines, " ")
	return v.Advice
}
