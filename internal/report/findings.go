package report

import (
	"fmt"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/unit"
)

// A Finding is what some rows have in common: their changes, or why they don't work.
type Finding struct {
	result.Row
	Who string // the rows, their status, and the modes if not all

	// Mender is a variant of the library without the loss, or "".
	Mender string

	codecs []unit.Codec
	modes  []unit.Mode
}

// Findings returns what is wrong with each row that isn't exact, worst first. Rows
// with the same to say share an entry. In a sweep, a row speaks for itself at the
// most records at which it has that status.
func Findings(d *result.Document) []Finding {
	var byCodec []*Finding
	for _, row := range slices.SortedStableFunc(slices.Values(d.Rows), func(a, b result.Row) int { return b.Records - a.Records }) {
		i := slices.IndexFunc(byCodec, func(f *Finding) bool {
			return f.Codec == row.Codec && (f.says(row) || f.Status == row.Status && f.Records != row.Records && slices.Contains(f.modes, row.Mode))
		})
		if i < 0 && row.Status != result.Exact {
			byCodec = append(byCodec, &Finding{Row: row, codecs: []unit.Codec{row.Codec}, modes: []unit.Mode{row.Mode}})
		} else if i >= 0 && !slices.Contains(byCodec[i].modes, row.Mode) {
			byCodec[i].modes = append(byCodec[i].modes, row.Mode)
		}
	}
	var all []*Finding
	for _, f := range byCodec {
		if i := slices.IndexFunc(all, func(o *Finding) bool { return o.says(f.Row) && slices.Equal(o.modes, f.modes) }); i >= 0 {
			all[i].codecs = append(all[i].codecs, f.Codec)
		} else {
			all = append(all, f)
		}
	}
	order := []result.Status{result.Lossy, result.Failed, result.Unsupported, result.Equivalent}
	slices.SortStableFunc(all, func(a, b *Finding) int { return slices.Index(order, a.Status) - slices.Index(order, b.Status) })

	var findings []Finding
	for _, f := range all {
		f.Who = strings.Join(f.names(d), ", ") + ": " + string(f.Status)
		if slices.ContainsFunc(d.Rows, func(r result.Row) bool { return r.Codec == f.Codec && !slices.Contains(f.modes, r.Mode) }) {
			f.Who += " in " + strings.Join(printable.Strings(f.modes), " and ")
		}
		if mender, ok := d.Mender(f.Row, func(r result.Row) bool { return r.Status == result.Lossy }); ok && f.Status != result.Equivalent {
			f.Mender = mender.String()
		}
		findings = append(findings, *f)
	}
	return findings
}

// names returns those of the codecs, with the compressor if that is the cause.
func (f *Finding) names(d *result.Document) []string {
	names := printable.Strings(f.codecs)
	for i, codec := range f.codecs {
		if f.ID().Compressed() && !f.Status.Works() && (d.Works(codec) || f.Compression == unit.Dictionary) {
			names[i] = unit.Choice{Codec: codec, Compression: f.Compression}.String()
		}
	}
	return names
}

// Covers reports whether the finding is of a row.
func (f *Finding) Covers(r result.Row) bool {
	return slices.Contains(f.codecs, r.Codec) && f.Status == r.Status
}

func (p *page) findings(d *result.Document, full bool) {
	for i, f := range Findings(d) {
		if i == 0 {
			p.heading("What changed")
		}
		p.paragraph(statusCell(f.Status).style, 0, "%s", f.Who)
		if f.Reason != "" {
			p.paragraph(plain, 2, "%s", f.Reason)
		}
		p.changes(f.Changes, full)
		if f.Mender != "" {
			p.paragraph(plain, 2, "%s mends it.", f.Mender)
		}
	}
}

func (f *Finding) says(row result.Row) bool {
	return f.Status == row.Status && f.Reason == row.Reason && slices.Equal(f.Changes, row.Changes)
}

func (p *page) changes(changes []result.Change, full bool) {
	most, mostHarmless := 8, 4
	if full {
		most, mostHarmless = 30, 10
	}
	for i, c := range changes {
		if i == most || i >= mostHarmless && !c.Lossy {
			p.paragraph(faint, 2, "and %s more; the result document (-json) has them all", printable.Int(len(changes)-i))
			return
		}
		kind := c.Kind
		if c.Lossy {
			kind += " (lossy)"
		}
		what := fmt.Sprintf("%s: %s in %s,", c.Path, kind, printable.Count(c.Records, "record"))
		example := fmt.Sprintf("as in %s → %s%s", c.Was, c.Got, inRecord(c.Record))
		if width(what+example)+3 <= Width {
			p.paragraph(plain, 2, "%s %s", what, example)
		} else {
			p.paragraph(plain, 2, "%s", what)
			p.paragraph(plain, 4, "%s", example)
		}
	}
}

// inRecord says which record an example is from, if that is known.
func inRecord(number int) string {
	if number == 0 {
		return ""
	}
	return " (record " + printable.Int(number) + ")"
}
