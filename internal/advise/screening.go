package advise

import (
	"slices"

	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/unit"
)

// finalistMargin is how much slower than the best of its format a finalist may have been.
const finalistMargin = 1.25

// hopeless is how many times slower than the baseline a codec that is no smaller has to be, to be no finalist.
const hopeless = 2

// Finalists returns the codecs that could win once they compress or write files, from their times
// on single records. What compression gains goes by the format, so they are the fastest of each.
func Finalists(d *result.Document, o Options) []unit.Codec {
	finalists := []unit.Codec{d.Baseline.Codec}
	g, ok := measured(d, []unit.Mode{bench.Message})
	if !ok {
		return finalists
	}
	type class struct {
		format    string
		noCodegen bool // so that a reader who requires that has a compressed row too
	}
	for _, u := range o.uses() {
		v := decide(d, o.applyTo(u.assumed(g.Setting)))
		fastest := map[class]float64{}
		for _, c := range v.field {
			for _, k := range []class{{c.Traits.Format, false}, {c.Traits.Format, !c.Traits.Generated}} {
				if t, known := fastest[k]; !known || c.time(v.Advice) < t {
					fastest[k] = c.time(v.Advice)
				}
			}
		}
		for _, c := range v.field {
			t := c.time(v.Advice)
			// Beside a compressed baseline, only the final can show which of its format drop in.
			mayDropIn := d.Baseline.Compressed() && c.Traits.Format == d.Codec(d.Baseline.Codec).Format
			// Compression cannot make up for a format whose best is far slower than the baseline.
			if v.baseline.Rounds() > 0 && t > hopeless*v.baseline.time(v.Advice) && c.Bytes >= v.baseline.Bytes {
				continue
			}
			if mayDropIn || t <= finalistMargin*fastest[class{c.Traits.Format, false}] || t == fastest[class{c.Traits.Format, true}] {
				finalists = append(finalists, c.Codec)
			}
		}
		for _, c := range v.near(v.dropIns(), finalistMargin) {
			finalists = append(finalists, c.Codec)
		}
	}
	return finalists
}

// Contenders returns the rows of a setting that advice would name, if they were margin times cheaper.
func Contenders(d *result.Document, o Options, s result.Setting, margin float64) []unit.Choice {
	rows := []unit.Choice{d.Baseline}
	for _, u := range o.uses() {
		if !slices.Contains(u.modes, s.Mode) {
			continue
		}
		v := decide(d, o.applyTo(u.assumed(s)))
		named := slices.Concat(v.near(v.field, margin), v.near(v.dropIns(), margin))
		if c, found := v.runnerUp(); found {
			named = append(named, c)
		}
		for _, trait := range result.Traits() { // which the page's reader may yet require
			if i := slices.IndexFunc(v.field, func(c Candidate) bool { _, lacks := c.Lacks[trait]; return !lacks }); i >= 0 {
				named = append(named, v.field[i])
			}
		}
		if u.inMemory && len(v.field) > 0 {
			named = append(named, v.smallest())
		}
		for _, c := range named {
			if !slices.Contains(rows, c.ID()) {
				rows = append(rows, c.ID())
			}
		}
	}
	return rows
}

// near returns those of some rows, cheapest first, whose time leaves a doubt that the first is
// cheaper. Sizes leave none.
func (v decision) near(rows []Candidate, margin float64) []Candidate {
	return slices.DeleteFunc(slices.Clone(rows), func(c Candidate) bool {
		return c.time(v.Advice)/margin+c.transfer(v.Advice) > (1+TieMargin)*rows[0].Cost
	})
}
