// Package report renders a result. Each format is a pure function of the document.
package report

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/unit"
)

// Options say how to render a result as text.
type Options struct {
	Color bool
	// Full shows every probe and more of the changes.
	Full bool
}

// Table renders a result for a terminal, in at most [Width] columns.
func Table(d *result.Document, o Options) string {
	p := &page{color: o.Color}
	p.opening(d)
	groups := d.Groups()
	for _, g := range groups {
		p.heading("%s", Title(g, groups))
		p.grid(groupCells(d, g))
		p.cutShort(g)
		p.dictionaries(g)
		p.extras(g, d.Input.AccessField)
	}
	p.belowTables(d, groups)
	p.findings(d, o.Full)
	p.switching(Switches(d, o.Full))
	p.options(d)
	if o.Full {
		p.allProbes(d)
	} else {
		p.nilProbes(d, "Do nil and empty survive? (`serbench check` shows every probe)")
	}
	if len(d.Notes) > 0 {
		p.heading("Notes")
		for _, note := range d.Notes {
			p.paragraph(plain, 0, "- %s", note)
		}
	}
	for _, a := range d.Advice {
		p.advice(d, a, a.Lines)
	}
	p.remedy(d)
	return p.out.String()
}

func (p *page) opening(d *result.Document) {
	p.heading("%s: %s, %s", columns.Truncate(d.Input.Name, Width, "…"), printable.Count(d.Input.Records, "record"), d.Input.Values)
	machine := fmt.Sprintf("%s, seed %d", Machine(d.Environment), d.Seed)
	if d.Environment.Redis != "" {
		machine += "; " + d.Environment.Redis
	}
	p.paragraph(faint, 0, "%s", machine)
}

func (p *page) belowTables(d *result.Document, groups []result.Group) {
	if lines := legend(d, groups, p.headings); lines != nil {
		p.paragraph(faint, 0, "%s", strings.Join(lines, " "))
	}
	if d.Interrupted {
		p.heading("The run was interrupted; this is what had been finished.")
	}
}

// advice writes some lines of it, and then what to do next.
func (p *page) advice(d *result.Document, a result.Advice, lines []string) {
	p.heading("For %s (%s)", a.Use, Assumptions(a))
	for _, line := range lines {
		p.paragraph(plain, 2, "%s", line)
	}
	pick := unit.Choice{Codec: a.Codec, Compression: a.Compression}
	if a.Command != "" { // which is not wrapped, so that it can be copied
		p.out.WriteString("  Next: " + p.paint(bold, printable.Line(a.Command)) + "\n")
	} else if next := Adoption(d, pick); next != "" {
		p.paragraph(plain, 2, "Next: %s", next)
	}
}

// Adoption says how to start using a row that export doesn't write, or returns "".
func Adoption(d *result.Document, row unit.Choice) string {
	how := d.Codec(row.Codec).Adopt
	switch {
	case how == "" || row == d.Baseline:
		return ""
	case row.Compression == unit.Dictionary && d.Codec(row.Codec).Own:
		how += ", and compress with zstd and the dictionary that a run with -keep DIR saves"
	case row.Compressed() && d.Codec(row.Codec).Own:
		how += ", and compress with " + string(row.Compression)
	}
	return how + "."
}

func (p *page) remedy(d *result.Document) {
	if text := Remedy(d); text != "" {
		p.heading("What to try")
		p.paragraph(plain, 0, "%s", text)
	}
}

// cutShort names the rows that were timed in fewer rounds than the others.
func (p *page) cutShort(g result.Group) {
	var cut []string
	for _, r := range g.Rows {
		if r.Rounds() > 0 && r.Rounds() < g.Rounds() && !r.Screened {
			cut = append(cut, fmt.Sprint(r.Name(), " after ", r.Rounds()))
		}
	}
	if len(cut) > 0 {
		p.paragraph(plain, 0, "Rounds were cut to keep slow rows within their time (see -budget): %s.", strings.Join(cut, ", "))
	}
}

// dictionaries gives their size, which is not in the rows'.
func (p *page) dictionaries(g result.Group) {
	largest := slices.MaxFunc(g.Rows, func(a, b result.Ranked) int { return a.DictionaryBytes - b.DictionaryBytes }).DictionaryBytes
	if largest > 0 && g.Mode == unit.Message {
		p.paragraph(faint, 0, "Each dictionary takes up to %s besides, and was trained on other records than it is measured on.", Size(float64(largest)))
	}
}

// extras writes the operations that are not the whole job, apart from those that are.
func (p *page) extras(g result.Group, field string) {
	rows := [][]cell{cells(faint, "not the whole job", "encode native", "decode native", "access "+columns.Truncate(field, 40, "…"))}
	for _, r := range g.Rows {
		row := cells(plain, r.Name())
		for _, name := range []unit.Op{unit.EncodeNative, unit.DecodeNative, unit.Access} {
			op := r.Ops[name]
			if g.Mode == unit.File {
				op.MedianNS *= float64(r.Records)
			}
			row = append(row, opCells(op)[0])
		}
		if row[1].text+row[3].text != "" {
			rows = append(rows, row)
		}
	}
	if len(rows) > 1 {
		p.out.WriteString("\n")
		p.grid("lrrr", rows)
	}
}

// options writes what sets each variant apart, ready to copy.
func (p *page) options(d *result.Document) {
	heading := sync.OnceFunc(func() { p.heading("Options of the variants") })
	for _, c := range d.Codecs {
		if c.Options != "" {
			heading()
			p.paragraph(plain, 0, "%s", c.Name)
			for line := range strings.Lines(c.Options) {
				p.paragraph(plain, 2, "%s", strings.TrimSuffix(line, "\n"))
			}
		}
	}
	var guarded []string
	for _, c := range d.Codecs {
		if c.Guarded {
			guarded = append(guarded, c.Name.String())
		}
	}
	if len(guarded) > 0 {
		heading()
		p.paragraph(plain, 0, "These check their bytes before decoding them, as every export of their libraries does: %s.", strings.Join(guarded, ", "))
	}
}
