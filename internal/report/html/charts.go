package html

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"serbench/internal/report"
	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

// shownFor returns how many records a row's figures are shown for: one where each goes
// alone, and otherwise all.
func shownFor(r result.Row) float64 {
	if r.Mode.PerRecord() {
		return 1
	}
	return float64(r.Records)
}

func sizeOf(r result.Row) float64 { return float64(r.TotalBytes) / float64(r.Records) * shownFor(r) }

// timeOf returns a timed row's time there and back.
func timeOf(r result.Row) stats.Estimate {
	e, n := stats.Median(r.RoundTrips()), shownFor(r)
	e.Median, e.Low, e.High = e.Median*n, e.Low*n, e.High*n
	return e
}

func timed(g result.Group) []result.Ranked {
	return slices.DeleteFunc(slices.Clone(g.Rows), func(r result.Ranked) bool { return r.Rounds() == 0 })
}

// A bar is one row's time. Its lengths are percentages.
type bar struct {
	result.Ranked
	Place, Time          string
	First, Second        float64 // there, and back
	Low, Span            float64 // the interval
	Bounded, OffTheChart bool
}

func bars(g result.Group) []bar {
	rows := timed(g)
	if len(rows) == 0 {
		return nil
	}
	// One very slow row would leave the others too short to compare.
	var ends []float64
	for _, r := range rows {
		ends = append(ends, max(timeOf(r.Row).Median, timeOf(r.Row).High))
	}
	full := min(slices.Max(ends), 5*stats.Median(ends).Median)

	var out []bar
	for i, r := range rows {
		e := timeOf(r.Row)
		length, share := min(100, 100*e.Median/full), r.Encoding().MedianNS/(r.Encoding().MedianNS+r.Decoding().MedianNS)
		b := bar{Ranked: r, Place: strconv.Itoa(i + 1), Time: report.Duration(e.Median), First: length * share, Second: length * (1 - share), OffTheChart: e.Median > full}
		if b.Bounded = e.Bounded && !b.OffTheChart; b.Bounded {
			b.Low = 100 * e.Low / full
			b.Span = min(100, 100*e.High/full) - b.Low
		}
		out = append(out, b)
	}
	return out
}

// A chart is an SVG plot with logarithmic axes.
type chart struct {
	Title          string
	Width, Height  float64
	X, Y           axis
	Points         []point
	Line, Baseline string // as the points of a polyline
}

type point struct {
	X, Y         float64
	Mark, Title  string
	Label        string
	Lossy, Front bool
}

type axis struct {
	From, To  float64 // in the picture
	Ticks     []tick
	low, high float64
}

type tick struct {
	At    float64
	Label string
}

func newAxis(values []float64, from, to float64, format func(float64) string, most int) axis {
	a := axis{From: from, To: to, low: max(slices.Min(values), 1e-3) / 1.15, high: max(slices.Max(values), 1e-3) * 1.15}
	for _, steps := range [][]float64{{1, 1.5, 2, 3, 4, 5, 6, 7, 8, 9}, {1, 2, 3, 5, 7}, {1, 2, 5}, {1, 3}, {1}} {
		a.Ticks = nil
		for power := math.Floor(math.Log10(a.low)); power <= math.Log10(a.high); power++ {
			for _, step := range steps {
				if v := step * math.Pow(10, power); a.low <= v && v <= a.high {
					a.Ticks = append(a.Ticks, tick{a.at(v), format(v)})
				}
			}
		}
		if len(a.Ticks) <= most {
			break
		}
	}
	return a
}

func (a axis) at(v float64) float64 {
	return math.Round(10*(a.From+(a.To-a.From)*math.Log(max(v, a.low)/a.low)/math.Log(a.high/a.low))) / 10
}

// scatter plots size against time. A row is on the Pareto front if it loses nothing,
// and no other such row is both smaller and faster.
func scatter(d *result.Document, g result.Group) *chart {
	rows := timed(g)
	if len(rows) < 2 {
		return nil
	}
	var sizes, times []float64
	for _, r := range rows {
		sizes, times = append(sizes, sizeOf(r.Row)), append(times, timeOf(r.Row).Median)
	}
	c := &chart{Width: 480, Height: 400, X: newAxis(sizes, 58, 470, report.Size, 5), Y: newAxis(times, 374, 10, report.Duration, 8)}
	competes := func(r result.Ranked) bool { return r.Status != result.Lossy && !d.Codec(r.Codec).Reference }
	for i, r := range rows {
		p := point{X: c.X.at(sizes[i]), Y: c.Y.at(times[i]), Mark: strconv.Itoa(i + 1), Lossy: r.Status == result.Lossy}
		p.Title = fmt.Sprintf("%s: %s, %s, %s", r.Name(), report.Size(sizes[i]), report.Duration(times[i]), r.Status)
		p.Front = competes(r)
		for j, other := range rows {
			beats := sizes[j] <= sizes[i] && times[j] <= times[i] && (sizes[j] < sizes[i] || times[j] < times[i])
			p.Front = p.Front && (!beats || !competes(other))
		}
		if p.Front {
			p.Label = r.Name()
		}
		c.Points = append(c.Points, p)
	}
	// The front is drawn last, on top, and from left to right.
	slices.SortStableFunc(c.Points, func(a, b point) int {
		if a.Front != b.Front {
			return map[bool]int{true: 1, false: -1}[a.Front]
		}
		return cmp.Compare(a.X, b.X)
	})
	for _, p := range c.Points {
		if p.Front {
			c.Line += fmt.Sprint(p.X, ",", p.Y, " ")
		}
	}
	return c
}

// A sweep is a small chart for each row, all on the same axes.
type sweep struct {
	Title  string
	Charts []*chart
}

func sweeps(groups []result.Group, baseline unit.Row) []sweep {
	var all []sweep
	seen := map[string]bool{}
	for _, first := range groups {
		for _, over := range []struct {
			title string
			x     func(result.Setting) int
			fixed func(result.Setting) int
		}{
			{"records", func(s result.Setting) int { return s.Records }, func(s result.Setting) int { return s.CPU }},
			{"GOMAXPROCS", func(s result.Setting) int { return s.CPU }, func(s result.Setting) int { return s.Records }},
		} {
			steps := slices.DeleteFunc(slices.Clone(groups), func(g result.Group) bool {
				return g.Mode != first.Mode || over.fixed(g.Setting) != over.fixed(first.Setting) || g.Rounds() == 0
			})
			if key := fmt.Sprint(first.Mode, over.title, over.fixed(first.Setting)); len(steps) > 1 && !seen[key] {
				seen[key] = true
				other := map[string]string{"records": "GOMAXPROCS", "GOMAXPROCS": "records"}[over.title]
				title := fmt.Sprintf("%s: time per record against %s (%s: %d)", first.Mode, over.title, other, over.fixed(first.Setting))
				all = append(all, sweep{title, curves(steps, over.x, baseline)})
			}
		}
	}
	return all
}

func curves(steps []result.Group, x func(result.Setting) int, baseline unit.Row) []*chart {
	perRecord := func(r result.Row) float64 { return stats.Median(r.RoundTrips()).Median }
	var xs, ys []float64
	for _, g := range steps {
		xs = append(xs, float64(x(g.Setting)))
		for _, r := range timed(g) {
			ys = append(ys, perRecord(r.Row))
		}
	}
	whole := func(v float64) string { return strconv.FormatFloat(v, 'f', 0, 64) }
	axes := chart{Width: 220, Height: 140, X: newAxis(xs, 52, 212, whole, 0), Y: newAxis(ys, 118, 6, report.Duration, 4)}
	axes.X.Ticks = []tick{{axes.X.at(slices.Min(xs)), whole(slices.Min(xs))}, {axes.X.at(slices.Max(xs)), whole(slices.Max(xs))}}
	line := func(id unit.Row) (points string) {
		for i, g := range steps {
			if r, ok := g.Find(id); ok && r.Rounds() > 0 {
				points += fmt.Sprint(axes.X.at(xs[i]), ",", axes.Y.at(perRecord(r)), " ")
			}
		}
		return points
	}
	var charts []*chart
	for _, r := range timed(steps[len(steps)-1]) {
		c := axes
		c.Title, c.Line, c.Baseline = r.Name(), line(r.ID()), line(baseline)
		charts = append(charts, &c)
	}
	return charts
}
