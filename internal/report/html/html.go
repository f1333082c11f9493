// Package html renders a result as one page that needs nothing else: no network, and
// for all but its controls no script.
package html

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"
	"strings"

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
	Remedy     string
	Cards      []card
	Choices    choices
	Sections   []section
	Sweeps     []sweep
	Legend     []string
	Findings   []report.Finding
	Switching  *report.Switching
	ProbeTable probeTable
	Libraries  []result.Row
}

// A section shows the rows of one setting.
type section struct {
	Title   string
	Open    bool
	Per     string // what its charts' figures are for
	Ops     [2]unit.Op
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
		Machine: report.Machine(d.Environment), Remedy: report.Remedy(d), Legend: report.Legend(d),
		Findings: report.Findings(d), ProbeTable: probes(d), Switching: report.Switches(d, true),
	}
	p.Cards, p.Choices = p.cards()
	groups := d.Groups()
	for i, g := range groups {
		encode, decode := g.Mode.Ops()
		advised := slices.ContainsFunc(d.Advice, func(a result.Advice) bool { return a.Setting == g.Setting })
		p.Sections = append(p.Sections, section{
			Title: report.Title(g, groups), Open: advised || len(d.Advice) == 0 && i == 0, Per: per(g.Setting), Ops: [2]unit.Op{encode, decode},
			Bars: bars(g), Scatter: scatter(d, g), Grid: compressionGrid(g), Rows: g.Rows, Table: report.GroupTable(d, g),
		})
	}
	p.Sweeps = sweeps(groups, d.Baseline)
	for _, r := range d.Rows {
		if !slices.ContainsFunc(p.Libraries, func(o result.Row) bool { return o.Library == r.Library }) {
			p.Libraries = append(p.Libraries, r)
		}
	}

	t, err := template.New("").Funcs(template.FuncMap{
		"mark": p.mark, "differences": p.differences, "place": report.Place, "count": printable.Count,
	}).Parse(layout)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, p)
	return out.Bytes(), err
}

// A mark is a row's status, and the link to what explains it, if anything does.
type mark struct {
	Status result.Status
	Link   string
}

func (p page) mark(r result.Row) mark {
	m := mark{Status: r.Status}
	if i := slices.IndexFunc(p.Findings, func(f report.Finding) bool { return f.Covers(r) }); i >= 0 {
		m.Link = fmt.Sprint("#finding-", i)
	}
	return m
}

// differences returns the link to how a row differs from the baseline, or "".
func (p page) differences(row string) string {
	if p.Switching == nil {
		return ""
	}
	for _, topic := range p.Switching.Topics {
		i := slices.IndexFunc(topic.Remarks, func(r report.Remark) bool { return slices.Contains(r.Codecs, unit.ParseChoice(row).Codec) })
		if i >= 0 && topic.IsDifferences {
			return fmt.Sprint("#differences-", i)
		}
	}
	return ""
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
	result.Row
	Size, Write, Read string
	Smallest, Fastest bool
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
	slices.SortFunc(out.Columns, func(a, b unit.Compression) int {
		return strings.Compare(unit.Choice{Compression: a}.String(), unit.Choice{Compression: b}.String()) // none comes first
	})
	for _, codec := range codecs {
		row := gridRow{Codec: codec}
		for _, compression := range out.Columns {
			var cell gridCell
			if r, ok := g.Find(unit.Choice{Codec: codec, Compression: compression}); ok {
				cell.Row, cell.Smallest = r, r.Name() == smallest.Name()
				if r.Status.Works() {
					cell.Size = report.Size(sizeOf(r))
				}
				if r.Rounds() > 0 {
					cell.Write, cell.Read = report.Duration(r.Encoding().MedianNS*shownFor(r.Setting)), report.Duration(r.Decoding().MedianNS*shownFor(r.Setting))
					cell.Fastest = r.ID() == g.Rows[0].ID()
				}
			}
			row.Cells = append(row.Cells, cell)
		}
		// A codec that was tried in only one way has nothing to compare.
		if len(slices.DeleteFunc(slices.Clone(row.Cells), func(c gridCell) bool { return c.Status == "" })) > 1 {
			out.Rows = append(out.Rows, row)
		}
	}
	if len(out.Rows) == 0 {
		return nil
	}
	return &out
}

// A probeTable has a row for each probe and a column for each codec.
type probeTable struct {
	Codecs    []unit.Codec
	Rows      []probeRow
	AnyNotRun bool
}

type probeRow struct {
	Name  unit.Probe
	Cells []result.Probe
}

func probes(d *result.Document) (t probeTable) {
	for _, p := range d.Probes {
		t.AnyNotRun = t.AnyNotRun || p.Verdict == result.NotRun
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
