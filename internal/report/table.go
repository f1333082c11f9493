// Package report renders a result. Each format is a pure function of the document.
package report

import (
	"fmt"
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
	env := d.Environment
	p.heading("%s: %s, %s", d.Input.Name, printable.Count(d.Input.Records, "record"), d.Input.Values)
	p.paragraph(faint, 0, "%s, seed %d", Machine(env), d.Seed)
	if env.Redis != "" {
		p.paragraph(faint, 0, "%s", env.Redis)
	}

	groups := d.Groups()
	for _, g := range groups {
		p.heading("%s", Title(g, groups))
		p.grid(groupCells(d, g))
		p.cutShort(g)
		p.extras(g, d.Input.AccessField)
	}
	if d.Interrupted {
		p.heading("The run was interrupted; this is what had been finished.")
	}
	for i, line := range Legend(d) {
		if i == 0 {
			p.out.WriteString("\n")
		}
		p.paragraph(faint, 0, "%s", line)
	}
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
		p.heading("For %s (%s)", a.Use, Assumptions(a))
		for _, line := range a.Lines {
			p.paragraph(plain, 2, "%s", line)
		}
	}
	return p.out.String()
}

// cutShort names the rows that were timed in fewer rounds than the others.
func (p *page) cutShort(g result.Group) {
	var cut []string
	for _, r := range g.Rows {
		if r.Rounds() > 0 && r.Rounds() < g.Rounds() {
			cut = append(cut, fmt.Sprint(r.Name(), " after ", r.Rounds()))
		}
	}
	if len(cut) > 0 {
		p.paragraph(plain, 0, "Rounds were cut to keep slow rows within their time (see -budget): %s.", strings.Join(cut, ", "))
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
