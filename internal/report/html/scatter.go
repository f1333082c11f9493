package html

import (
	"cmp"
	"fmt"
	"image"
	"iter"
	"math"
	"slices"

	"serbench/internal/report"
	"serbench/internal/result"
)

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
	c := &chart{Width: 900, Height: float64(260 + 6*len(rows))}
	c.X, c.Y = newAxis(sizes, 76, c.Width-90, report.Size, 8), newAxis(times, c.Height-44, 14, report.Duration, 8)
	encode, decode := g.Mode.Ops()
	c.X.Title, c.Y.Title = "size "+per(g.Setting)+" (log scale)", fmt.Sprintf("%s + %s time (log scale)", encode, decode)

	competes := func(r result.Ranked) bool { return r.Status != result.Lossy && !d.Codec(r.Codec).Reference }
	for i, r := range rows {
		p := point{X: c.X.at(sizes[i]), Y: c.Y.at(times[i]), Label: label{Text: r.Name()}, Lossy: r.Status == result.Lossy, Front: competes(r)}
		p.Title = fmt.Sprintf("%s: %s, %s, %s", r.Name(), report.Size(sizes[i]), report.Duration(times[i]), r.Status)
		for j, other := range rows {
			beats := sizes[j] <= sizes[i] && times[j] <= times[i] && (sizes[j] < sizes[i] || times[j] < times[i])
			p.Front = p.Front && (!beats || !competes(other))
		}
		c.Points = append(c.Points, p)
	}
	c.arrange()
	front := slices.DeleteFunc(slices.Clone(c.Points), func(p point) bool { return !p.Front })
	slices.SortStableFunc(front, func(a, b point) int { return cmp.Compare(a.X, b.X) })
	c.Line = polyline(front)
	return c
}

// A label is a point's name, and its place.
type label struct {
	Text string
	X, Y int // of its start, on the baseline
	// A label that is not right beside its point has a line to here.
	Far          bool
	LineX, LineY int
}

// The sizes of a point and of a label's letters. The labels' font is of fixed width.
const (
	pointSize    = 9
	letterWidth  = 6.7
	letterHeight = 12
)

// arrange moves each point off those before it, and then gives each label the nearest free place.
func (c *chart) arrange() {
	var taken []image.Rectangle
	claim := func(r image.Rectangle) bool {
		free := !slices.ContainsFunc(taken, r.Overlaps)
		if free {
			taken = append(taken, r)
		}
		return free
	}
	for i := range c.Points {
		p := &c.Points[i]
		for at := range around(image.Pt(int(p.X), int(p.Y)), 0, 3) {
			if claim(image.Rect(0, 0, pointSize, pointSize).Add(at).Sub(image.Pt(pointSize/2, pointSize/2))) {
				p.X, p.Y = float64(at.X), float64(at.Y)
				break
			}
		}
	}

	frame := image.Rect(int(c.X.From), 0, int(c.Width), int(c.Y.From))
	for i := range c.Points {
		p := &c.Points[i]
		center, width := image.Pt(int(p.X), int(p.Y)), int(math.Ceil(letterWidth*float64(len(p.Label.Text))))
		for at := range around(center, pointSize-1, 6) {
			box := image.Rect(0, -letterHeight/2, width, letterHeight/2).Add(at)
			if at.X < center.X {
				box = box.Sub(image.Pt(width, 0))
			}
			distance := math.Hypot(float64(at.X-center.X), float64(at.Y-center.Y))
			if (box.In(frame) || distance > c.Width) && claim(box) {
				p.Label = label{p.Label.Text, box.Min.X, box.Max.Y - 2, distance > 2*pointSize, at.X, at.Y}
				break
			}
		}
	}
}

// around yields places on ever wider rings, without end. On each it starts level with the center.
func around(center image.Point, radius, step float64) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for ; ; radius += step {
			for _, degrees := range []float64{0, 180, 20, -20, 160, -160, 45, -45, 135, -135, 70, -70, 110, -110} {
				sin, cos := math.Sincos(degrees * math.Pi / 180)
				if !yield(center.Add(image.Pt(int(math.Round(radius*cos)), int(math.Round(radius*sin))))) {
					return
				}
			}
		}
	}
}
