// Package report renders a result. Each format is a pure function of the document.
package report

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"serbench/internal/advise"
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
	p.compatibility(Compatible(d))
	p.findings(d, o.Full)
	p.options(d)
	if o.Full {
		p.allProbes(d)
	} else {
		p.nilProbes(d, "Does a round trip keep nil apart from empty? (`serbench check` shows every probe)")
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
	if d.Interrupted {
		p.paragraph(yellow, 0, "The run was interrupted, so these results are incomplete.")
	}
}

func (p *page) belowTables(d *result.Document, groups []result.Group) {
	if lines := legend(d, groups, p.headings); lines != nil {
		p.paragraph(faint, 0, "%s", strings.Join(lines, " "))
	}
}

// advice writes some lines of it, and then what to do next.
func (p *page) advice(d *result.Document, a result.Advice, lines []string) {
	p.heading("%s", AdviceTitle(a))
	for _, line := range lines {
		p.paragraph(plain, 2, "%s", line)
	}
	if a.Command != "" { // which is not wrapped, so that it can be copied
		p.out.WriteString("  Next, run: " + p.paint(bold, printable.Line(a.Command)) + "\n")
	} else if next := advise.Adoption(d, a); next != "" {
		p.paragraph(plain, 2, "Next, %s", next)
	}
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
			cut = append(cut, fmt.Sprintf("%s (%d)", r.Name(), r.Rounds()))
		}
	}
	if len(cut) > 0 {
		p.paragraph(plain, 0, "These slow codecs got fewer rounds, to stay within -budget: %s.", strings.Join(cut, ", "))
	}
}

// dictionaries gives their size, which is not in the rows'.
func (p *page) dictionaries(g result.Group) {
	largest := slices.MaxFunc(g.Rows, func(a, b result.Ranked) int { return a.DictionaryBytes - b.DictionaryBytes }).DictionaryBytes
	if largest > 0 && !g.Spec().UsesRedis {
		p.paragraph(faint, 0, "The sizes leave out the dictionary, which takes up to %s. No dictionary was measured on the records that it was trained on.", Size(float64(largest)))
	}
}

// extras writes the partial operations, apart from the whole ones.
func (p *page) extras(g result.Group, field string) {
	rows := [][]cell{cells(faint, "partial operations", "encode native", "decode native", "access "+columns.Truncate(field, 40, "…"))}
	for _, r := range g.Rows {
		row := cells(plain, r.Name())
		for _, name := range []unit.Op{unit.EncodeNative, unit.DecodeNative, unit.Access} {
			op := r.Ops[name]
			op.MedianNS *= ShownFor(g.Setting)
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
		p.paragraph(plain, 0, "These validate their input before they decode it, as every exported package for their libraries does: %s.", strings.Join(guarded, ", "))
	}
}
