package result

import (
	"cmp"
	"slices"

	"serbench/internal/stats"
	"serbench/worker/bench"
	"serbench/worker/unit"
)

// A Group is the rows of one setting, which ran side by side.
type Group struct {
	Setting
	Rows []Ranked
}

// A Ranked is a row in its place.
type Ranked struct {
	Row
	Tied bool // it shares its place
}

// Groups returns the rows by setting. Within a group, timed rows come first,
// fastest at encoding plus decoding first; untimed ones go by size; and those
// that don't work come last.
func (d *Document) Groups() []Group {
	var groups []Group
	for _, row := range d.Rows {
		i := slices.IndexFunc(groups, func(g Group) bool { return g.Setting == row.Setting })
		if i < 0 {
			i, groups = len(groups), append(groups, Group{Setting: row.Setting})
		}
		groups[i].Rows = append(groups[i].Rows, Ranked{Row: row})
	}
	for _, g := range groups {
		rank(g.Rows)
	}
	return groups
}

func rank(rows []Ranked) {
	key := func(r Ranked) (class int, value float64) {
		switch {
		case r.Rounds() > 0:
			return 0, r.RoundTrip()
		case r.Status.Works():
			return 1, float64(r.TotalBytes)
		}
		return 2, 0
	}
	slices.SortStableFunc(rows, func(a, b Ranked) int {
		classA, valueA := key(a)
		classB, valueB := key(b)
		return cmp.Or(cmp.Compare(classA, classB), cmp.Compare(valueA, valueB))
	})
	first := 0 // of the current place
	for i := 0; i < len(rows) && rows[i].Rounds() > 0; i++ {
		if i > 0 && stats.Tie(rows[i].RoundTrips(), rows[first].RoundTrips()) {
			rows[i].Tied, rows[first].Tied = true, true
		} else {
			first = i
		}
		rows[i].Place = first + 1
	}
}

// SetPlaces writes each row's place into the document.
func (d *Document) SetPlaces() {
	for _, g := range d.Groups() {
		for i, r := range d.Rows {
			if ranked, ok := g.Find(r.ID()); ok && r.Setting == g.Setting {
				d.Rows[i].Place = ranked.Place
			}
		}
	}
}

// Spec describes the setting's mode.
func (s Setting) Spec() bench.Spec { return bench.SpecOf(s.Mode) }

// ID returns the row's codec and compression.
func (r Row) ID() unit.Choice { return unit.Choice{Codec: r.Codec, Compression: r.Compression} }

// Name returns [Row.ID] as text, as in json+zstd.
func (r Row) Name() string { return r.ID().String() }

// Encoding returns the timing of the operation that stores or sends a record in the row's mode.
func (r Row) Encoding() Timing {
	if len(r.Ops) == 0 { // it may be the zero Row, which has no mode
		return Timing{}
	}
	return r.Ops[r.Spec().Encode]
}

// Decoding returns the timing of the operation that gets a record back.
func (r Row) Decoding() Timing {
	if len(r.Ops) == 0 {
		return Timing{}
	}
	return r.Ops[r.Spec().Decode]
}

// Rounds returns the number of rounds in which the row was timed.
func (r Row) Rounds() int { return len(r.Encoding().SamplesNS) }

// RoundTrip returns the median time to encode, plus that to decode.
func (r Row) RoundTrip() float64 { return r.Encoding().MedianNS + r.Decoding().MedianNS }

// RoundTrips returns the time to encode and decode in each round.
func (r Row) RoundTrips() []float64 {
	sums := slices.Clone(r.Encoding().SamplesNS)
	for i, ns := range r.Decoding().SamplesNS {
		sums[i] += ns
	}
	return sums
}

// Rounds returns the most rounds that a row of the group was timed in.
func (g Group) Rounds() int {
	return slices.MaxFunc(g.Rows, func(a, b Ranked) int { return a.Rounds() - b.Rounds() }).Rounds()
}

// Find returns the row of the group that has the given [Row.ID].
func (g Group) Find(id unit.Choice) (Row, bool) {
	i := slices.IndexFunc(g.Rows, func(r Ranked) bool { return r.ID() == id })
	if i < 0 {
		return Row{}, false
	}
	return g.Rows[i].Row, true
}

// Noise returns the wider side of a typical row's interval, as a fraction, once what
// all the rows have in common is taken out. It is 0 if that can't be told.
func (g Group) Noise() float64 {
	var spreads []float64
	for i := 1; i < len(g.Rows); i++ {
		if a, b := g.Rows[i], g.Rows[i-1]; min(a.Rounds(), b.Rounds()) >= stats.MinRounds {
			spreads = append(spreads, stats.Ratio(a.RoundTrips(), b.RoundTrips()).Spread())
		}
	}
	if len(spreads) == 0 {
		return 0
	}
	return stats.Median(spreads).Median
}
