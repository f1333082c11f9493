package html

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"serbench/internal/report"
	"serbench/internal/result"
)

// scatter plots size against time.
func (p page) scatter(g result.Group) *chart {
	rows := timed(g)
	if len(rows) < 2 {
		return nil
	}
	var sizes, times []float64
	for _, r := range rows {
		sizes, times = append(sizes, sizeOf(r.Row)), append(times, timeOf(r.Row).Median)
	}
	c := &chart{Width: 900, Height: 480}
	c.X, c.Y = newAxis(sizes, 76, c.Width-90, report.Size, 8), newAxis(times, c.Height-44, 14, report.Duration, 8)
	c.X.Title, c.Y.Title = "size "+per(g.Setting)+" (log scale)", fmt.Sprintf("%s + %s time (log scale)", g.Spec().Encode, g.Spec().Decode)
	for i, r := range rows {
		at := point{X: c.X.at(sizes[i]), Y: c.Y.at(times[i]), Row: r.Row, Objection: p.objection(r.Row), IsBaseline: r.ID() == p.Baseline}
		at.Title = fmt.Sprintf("%s: %s, %s, %s", r.Name(), report.Size(sizes[i]), report.Duration(times[i]), cmp.Or(at.Objection.Text, string(r.Status)))
		at.IsPick = slices.ContainsFunc(p.Advice, func(a result.Advice) bool {
			return a.Setting == g.Setting && a.Codec == r.Codec && a.Compression == r.Compression
		})
		c.Points = append(c.Points, at)
	}
	c.label()
	return c
}

// A label is the place of a point's name.
type label struct {
	X, Y int // of its start, on the baseline
	// IsCrowded is set if there is no room for it, so that it shows only while its point is pointed at.
	IsCrowded bool
}

// The sizes of a point and of a label's letters. The labels' font is of fixed width.
const (
	pointSize    = 9
	letterWidth  = 6.7
	letterHeight = 12
)

// importance ranks a point for a label, from 0.
func (p point) importance() int {
	return slices.Index([]bool{p.IsPick, p.IsBaseline, p.Objection.Text == "", true}, true)
}

// label puts each name right beside its point if there is room, those that matter most first. It leaves
// the points in the order for drawing, with those on top.
func (c *chart) label() {
	slices.SortStableFunc(c.Points, func(a, b point) int { return a.importance() - b.importance() })
	var points, labels []image.Rectangle
	for _, p := range c.Points {
		points = append(points, image.Rect(0, 0, pointSize, pointSize).Add(image.Pt(int(p.X)-pointSize/2, int(p.Y)-pointSize/2)))
	}
	frame := image.Rect(int(c.X.From), 0, int(c.Width), int(c.Y.From))
	for i := range c.Points {
		p := &c.Points[i]
		places := p.places()
		isClear := func(box image.Rectangle) bool { return box.In(frame) && !slices.ContainsFunc(labels, box.Overlaps) }
		at := slices.IndexFunc(places, func(box image.Rectangle) bool { return isClear(box) && !slices.ContainsFunc(points, box.Overlaps) })
		if at < 0 && (p.IsPick || p.IsBaseline) { // which may cover another point
			at = slices.IndexFunc(places, isClear)
		}
		box := places[max(at, 0)]
		if p.Label = (label{box.Min.X, box.Max.Y - 2, at < 0}); at >= 0 {
			labels = append(labels, box)
		}
	}
	slices.Reverse(c.Points)
}

// places returns where a point's name can go: to its right, to its left, above it and below it.
func (p point) places() []image.Rectangle {
	const gap = pointSize - 1
	width := int(math.Ceil(letterWidth * float64(len(p.Row.Name()))))
	box := image.Rect(0, -letterHeight/2, width, letterHeight/2).Add(image.Pt(int(p.X), int(p.Y)))
	return []image.Rectangle{
		box.Add(image.Pt(gap, 0)), box.Add(image.Pt(-gap-width, 0)),
		box.Add(image.Pt(-width/2, -gap-letterHeight/2)), box.Add(image.Pt(-width/2, gap+letterHeight/2)),
	}
}
