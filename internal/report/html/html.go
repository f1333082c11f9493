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

	"serbench/internal/printable"
	"serbench/internal/report"
	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/finding"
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
	Style         template.CSS
	Script        template.JS
	ScriptHash    string
	Machine       string
	Remedy        string
	Requirements  []requirement
	Cards         []card
	Figures       figures
	Compatibility *report.Compatibility
	Findings      []report.Section
	Sections      []section
	Sweeps        []sweep
	Legend        []string
	ProbeTable    probeTable
	Libraries     []result.Row
}

// A section shows the rows of one setting.
type section struct {
	Title   string
	Open    bool
	Per     string // what its charts' figures are for
	Spec    bench.Spec
	Bars    []bar
	Scatter *chart
	Grid    *grid
	Rows    []result.Ranked
	Table   report.Grid // of those
}

// Render returns the page.
func Render(d *result.Document) ([]byte, error) {
	hash := sha256.Sum256([]byte(script))
	p := page{
		Document: d, Style: template.CSS(style), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
		Machine: report.Machine(d.Environment), Remedy: report.Remedy(d), Legend: report.Legend(d), Requirements: requirements(d),
		Findings: report.Sections(d), ProbeTable: probes(d), Compatibility: report.Compatible(d),
	}
	groups := d.Groups()
	p.Cards, p.Figures = p.cards(groups)
	for i, g := range groups {
		advised := slices.ContainsFunc(d.Advice, func(a result.Advice) bool { return a.Setting == g.Setting })
		p.Sections = append(p.Sections, section{
			Title: report.Title(g, groups), Open: advised || len(d.Advice) == 0 && i == 0, Per: per(g.Setting), Spec: g.Spec(),
			Bars: bars(g), Scatter: p.scatter(g), Grid: compressionGrid(g), Rows: g.Rows, Table: report.GroupTable(d, g),
		})
	}
	p.Sweeps = sweeps(groups, d.Baseline)
	for _, r := range d.Rows {
		if !slices.ContainsFunc(p.Libraries, func(o result.Row) bool { return o.Library == r.Library }) {
			p.Libraries = append(p.Libraries, r)
		}
	}
	t, err := template.New("").Funcs(template.FuncMap{
		"link": p.link, "linked": p.linked, "status": p.status, "objection": p.objection, "difference": p.difference, "lacks": p.lacks,
		"codecLacks": p.lacksInAll, "remarkLacks": func(r report.Remark) string { return p.lacksInAll(r.Codecs...) },
		"sentences": func(r report.Remark) []string { return r.Sentences(d, 30) },
		"isGrave":   func(s report.Section) bool { return s.Severity.Rank() >= finding.Lossy.Rank() },
		"place":     report.Place, "count": printable.Count,
	}).Parse(layout)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, p)
	return out.Bytes(), err
}
