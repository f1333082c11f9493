package html

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"serbench/internal/printable"
	"serbench/internal/report"
	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

// per says how many records a setting's figures are for.
func per(s result.Setting) string {
	if report.ShownFor(s) == 1 {
		return "for one record"
	}
	return "for all " + printable.Count(s.Records, "record")
}

func sizeOf(r result.Row) float64 {
	return float64(r.TotalBytes) / float64(r.Records) * report.ShownFor(r.Setting)
}

// timeOf returns a timed row's time to encode and decode.
func timeOf(r result.Row) stats.Estimate {
	e, n := stats.Median(r.RoundTrips()), report.ShownFor(r.Setting)
	e.Median, e.Low, e.High = r.RoundTrip()*n, e.Low*n, e.High*n
	return e
}

func timed(g result.Group) []result.Ranked {
	return slices.DeleteFunc(slices.Clone(g.Rows), func(r result.Ranked) bool { return r.Rounds() == 0 })
}

// A bar is one row's time. Its lengths are percentages.
type bar struct {
	result.Ranked
	Time                 string
	First, Second        float64 // to encode, and to decode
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
	for _, r := range rows {
		e := timeOf(r.Row)
		length, share := min(100, 100*e.Median/full), r.Encoding().MedianNS/r.RoundTrip()
		b := bar{Ranked: r, Time: report.Duration(e.Median), First: length * share, Second: length * (1 - share), OffTheChart: e.Median > full}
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
	Row            result.Row // that a chart of a sweep is for
	Width, Height  float64
	X, Y           axis
	Points         []point
	Line, Baseline string // as the points of a polyline
}

type point struct {
	X, Y  float64
	Title string
	Label label
	// These are set in a scatter plot.
	Row                result.Row
	Objection          linkedText
	IsPick, IsBaseline bool
}

type axis struct {
	Title     string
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

// Middle is where the title goes.
func (a axis) Middle() float64 { return (a.From + a.To) / 2 }

func (a axis) at(v float64) float64 {
	return math.Round(10*(a.From+(a.To-a.From)*math.Log(max(v, a.low)/a.low)/math.Log(a.high/a.low))) / 10
}

// A sweep is a small chart for each row, all on the same axes.
type sweep struct {
	Title  string
	Charts []*chart
}

func sweeps(groups []result.Group, baseline unit.Choice) []sweep {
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
				title := fmt.Sprintf("%s: time to encode and decode a record, against %s (%s: %d)", first.Mode, over.title, other, over.fixed(first.Setting))
				all = append(all, sweep{title, curves(steps, over.title, over.x, baseline)})
			}
		}
	}
	return all
}

func curves(steps []result.Group, title string, x func(result.Setting) int, baseline unit.Choice) []*chart {
	var xs, ys []float64
	for _, g := range steps {
		xs = append(xs, float64(x(g.Setting)))
		for _, r := range timed(g) {
			ys = append(ys, r.RoundTrip())
		}
	}
	whole := func(v float64) string { return strconv.FormatFloat(v, 'f', 0, 64) }
	axes := chart{Width: 240, Height: 160, X: newAxis(xs, 68, 228, whole, 0), Y: newAxis(ys, 122, 6, report.Duration, 4)}
	axes.X.Title, axes.Y.Title, axes.X.Ticks = title, "time a record", nil
	for _, v := range xs {
		const room = 26 // for a label
		if n := len(axes.X.Ticks); n == 0 || axes.X.at(v)-axes.X.Ticks[n-1].At >= room {
			axes.X.Ticks = append(axes.X.Ticks, tick{axes.X.at(v), whole(v)})
		}
	}
	points := func(id unit.Choice) (all []point) {
		for i, g := range steps {
			if r, ok := g.Find(id); ok && r.Rounds() > 0 {
				all = append(all, point{X: axes.X.at(xs[i]), Y: axes.Y.at(r.RoundTrip()), Title: fmt.Sprintf("%s %s: %s", title, whole(xs[i]), report.Duration(r.RoundTrip()))})
			}
		}
		return all
	}
	var charts []*chart
	for _, r := range timed(steps[len(steps)-1]) {
		c := axes
		c.Title, c.Row, c.Points = r.Name(), r.Row, points(r.ID())
		c.Line, c.Baseline = polyline(c.Points), polyline(points(baseline))
		charts = append(charts, &c)
	}
	return charts
}

func polyline(points []point) (text string) {
	for _, p := range points {
		text += fmt.Sprint(p.X, ",", p.Y, " ")
	}
	return text
}
