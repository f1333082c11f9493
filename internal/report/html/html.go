// Package html renders a result as one page that needs nothing else: no network, and
// for all but its controls no script.
package html

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"slices"

	"serbench/internal/advise"
	"serbench/internal/printable"
	"serbench/internal/report"
	"serbench/internal/result"
	"serbench/worker/unit"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

type page struct {
	*result.Document
	Style      template.CSS
	Script     template.JS
	ScriptHash string

	Machine    string
	Uses       []use
	Sections   []section
	Sweeps     []sweep
	Legend     []string
	Findings   []report.Finding
	Switching  *report.Switching
	ProbeTable probeTable
	Libraries  []result.Row
}

// A use is one piece of advice, and the rows that it chose among.
type use struct {
	result.Advice
	Assumptions string
	Stores      float64
	Candidates  []advise.Candidate
}

// A section shows the rows of one setting.
type section struct {
	Title   string
	Open    bool
	Bars    []bar
	Scatter *chart
	Grid    *grid
	Table   report.Grid
}

// Render returns the page.
func Render(d *result.Document) ([]byte, error) {
	hash := sha256.Sum256([]byte(script))
	p := page{
		Document: d, Style: template.CSS(style), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
		Machine: report.Machine(d.Environment), Legend: report.Legend(d), Findings: report.Findings(d), ProbeTable: probes(d),
		Switching: report.Switches(d, true),
	}
	for _, a := range d.Advice {
		p.Uses = append(p.Uses, use{a, report.Assumptions(a), advise.Stores(a), advise.Rank(d, a)})
	}
	groups := d.Groups()
	for i, g := range groups {
		last := !slices.ContainsFunc(groups[i+1:], func(o result.Group) bool { return o.Mode == g.Mode })
		p.Sections = append(p.Sections, section{report.Title(g, groups), last, bars(g), scatter(d, g), compressionGrid(g), report.GroupTable(d, g)})
	}
	p.Sweeps = sweeps(groups, d.Baseline)
	for _, r := range d.Rows {
		if !slices.ContainsFunc(p.Libraries, func(o result.Row) bool { return o.Library == r.Library }) {
			p.Libraries = append(p.Libraries, r)
		}
	}

	t, err := template.New("").Funcs(template.FuncMap{
		"edgeLegend": func() string { return report.EdgeLegend },
		"duration":   report.Duration, "size": report.Size, "count": printable.Count, "mega": func(x float64) float64 { return x / 1e6 },
	}).Parse(layout)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, p)
	return out.Bytes(), err
}

// A grid has a row for each codec and a column for each compression.
type grid struct {
	Columns []unit.Compression
	Rows    []gridRow
}

type gridRow struct {
	Codec unit.Codec
	Cells []gridCell
}

type gridCell struct {
	Size, Time, Status string
	Smallest, Fastest  bool
}

func compressionGrid(g result.Group) *grid {
	var out grid
	var codecs []unit.Codec
	var smallest result.Row
	for _, r := range g.Rows {
		if !slices.Contains(out.Columns, r.Compression) {
			out.Columns = append(out.Columns, r.Compression)
		}
		if !slices.Contains(codecs, r.Codec) {
			codecs = append(codecs, r.Codec)
		}
		if r.Status.Works() && (smallest.Codec == unit.Codec{} || r.TotalBytes < smallest.TotalBytes) {
			smallest = r.Row
		}
	}
	if len(out.Columns) < 2 {
		return nil
	}
	for _, codec := range codecs {
		row := gridRow{Codec: codec}
		for _, compression := range out.Columns {
			var cell gridCell
			if r, ok := g.Find(unit.Row{Codec: codec, Compression: compression}); ok {
				cell.Status, cell.Smallest = string(r.Status), r.Name() == smallest.Name()
				if r.Status.Works() {
					cell.Size = report.Size(sizeOf(r))
				}
				if r.Rounds() > 0 {
					cell.Time, cell.Fastest = report.Duration(timeOf(r).Median), r.Name() == g.Rows[0].Name()
				}
			}
			row.Cells = append(row.Cells, cell)
		}
		out.Rows = append(out.Rows, row)
	}
	return &out
}

// A probeTable has a row for each probe and a column for each codec.
type probeTable struct {
	Codecs []unit.Codec
	Rows   []probeRow
}

type probeRow struct {
	Name  unit.Probe
	Cells []result.Probe
}

func probes(d *result.Document) (t probeTable) {
	for _, p := range d.Probes {
		if !slices.Contains(t.Codecs, p.Codec) {
			t.Codecs = append(t.Codecs, p.Codec)
		}
	}
	for _, p := range d.Probes {
		i := slices.IndexFunc(t.Rows, func(r probeRow) bool { return r.Name == p.Probe })
		if i < 0 {
			i, t.Rows = len(t.Rows), append(t.Rows, probeRow{p.Probe, make([]result.Probe, len(t.Codecs))})
		}
		t.Rows[i].Cells[slices.Index(t.Codecs, p.Codec)] = p
	}
	return t
}
