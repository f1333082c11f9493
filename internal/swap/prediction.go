package swap

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"serbench/internal/module"
	"serbench/internal/result"
	"serbench/worker/protocol"
)

// hotShare is the share of a program's time from which a type is timed with more care.
const hotShare = 0.005

// isHot reports whether a type matters in the profile. With no profile, none does.
func (w *workload) isHot(t *module.Type) bool { return w != nil && w.shareOf(t) >= hotShare }

// shareOf returns a type's part of the profile. The types of one call share it equally.
func (w *workload) shareOf(t *module.Type) (share float64) {
	for _, s := range w.sites {
		if slices.Contains(s.types, t) {
			share += w.cost(*s) / float64(len(s.types))
		}
	}
	return share
}

// predict gives a candidate the share of the CPU time that it saves, with a range, and returns that share.
//
// A call's time shrinks by the measured ratio of its types. The background collector's work on what the call
// allocates shrinks by the ratio of their allocated bytes. The range takes the ends of the ratios' intervals,
// the best and the worst of a call's types, and the collector's part as none or all. It is then widened by
// twice the standard error of the calls' share, since a profile only samples.
func (w *workload) predict(c *result.Candidate) float64 {
	var saved, low, high, share float64
	add := func(s spending, gains []result.OpGain) {
		least, most := math.Inf(1), math.Inf(-1)
		for _, g := range gains {
			collecting := w.collecting(s) * (1 - (g.After.AllocBytes+1)/(g.Before.AllocBytes+1))
			saved += (s.time*(1-g.Time.Median) + collecting) / float64(len(gains))
			least, most = min(least, s.time*(1-*g.Time.High)+min(collecting, 0)), max(most, s.time*(1-*g.Time.Low)+max(collecting, 0))
		}
		if len(gains) > 0 {
			low, high, share = low+least, high+most, share+s.time
		}
	}
	for at, s := range w.sites {
		var gains []result.OpGain
		for _, t := range c.Types {
			if g, isTimed := at.gainIn(t.Ops); isTimed && slices.ContainsFunc(s.types, func(typ *module.Type) bool { return typ.Name == t.Name }) {
				gains = append(gains, g)
			}
		}
		if overall, isTimed := at.gainIn(c.Ops); gains == nil && isTimed {
			gains = append(gains, overall)
		}
		add(*s, gains)
	}
	if c.IsGo() { // which changes every call
		for _, s := range []spending{w.dependencies, w.unnamed, w.left} {
			add(s, slices.Collect(maps.Values(c.Ops)))
		}
	}
	if share > 0 {
		margin := 2 * math.Abs(saved) * math.Sqrt(max(1-share, 0)/(share*w.samples))
		low, high = low-margin, high+margin
	}
	c.CPUSaved, c.CPUSavedLow, c.CPUSavedHigh = &saved, low, high
	return saved
}

func (w *workload) describe(types map[*module.Type]protocol.Verdict) *result.Profile {
	p := &result.Profile{Dependencies: w.cost(w.dependencies), Unnamed: w.cost(w.unnamed), Left: w.cost(w.left), Types: []result.HotType{}}
	p.JSON = p.Dependencies + p.Unnamed + p.Left
	for _, s := range w.sites {
		p.JSON += w.cost(*s)
	}
	for t, v := range types {
		if w.isHot(t) {
			p.Types = append(p.Types, result.HotType{Name: t.Name, Share: w.shareOf(t), Real: v.Real > 0})
		}
	}
	slices.SortFunc(p.Types, func(a, b result.HotType) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Name, b.Name))
	})
	return p
}
