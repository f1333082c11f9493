package report

import (
	"fmt"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
)

// A finding is what some rows have in common: their changes, or why they don't work.
type finding struct {
	result.Row
	codecs []string
	modes  []string
}

// findings writes what is wrong with each row that isn't exact, worst first. Rows
// with the same to say share an entry. In a sweep, a row speaks for itself at the
// most records at which it has that status.
func (p *page) findings(d *result.Document, full bool) {
	var byCodec []*finding
	for _, row := range slices.SortedStableFunc(slices.Values(d.Rows), func(a, b result.Row) int { return b.Records - a.Records }) {
		i := slices.IndexFunc(byCodec, func(f *finding) bool {
			return f.Codec == row.Codec && (f.says(row) || f.Status == row.Status && f.Records != row.Records && slices.Contains(f.modes, row.Mode))
		})
		if i < 0 && row.Status != result.Exact {
			byCodec = append(byCodec, &finding{row, []string{row.Codec}, []string{row.Mode}})
		} else if i >= 0 && !slices.Contains(byCodec[i].modes, row.Mode) {
			byCodec[i].modes = append(byCodec[i].modes, row.Mode)
		}
	}
	var all []*finding
	for _, f := range byCodec {
		if i := slices.IndexFunc(all, func(o *finding) bool { return o.says(f.Row) && slices.Equal(o.modes, f.modes) }); i >= 0 {
			all[i].codecs = append(all[i].codecs, f.Codec)
		} else {
			all = append(all, f)
		}
	}
	if len(all) == 0 {
		return
	}
	order := []result.Status{result.Lossy, result.Failed, result.Unsupported, result.Equivalent}
	slices.SortStableFunc(all, func(a, b *finding) int { return slices.Index(order, a.Status) - slices.Index(order, b.Status) })

	p.heading("What changed")
	for _, f := range all {
		who := strings.Join(f.codecs, ", ") + ": " + string(f.Status)
		if slices.ContainsFunc(d.Rows, func(r result.Row) bool { return r.Codec == f.Codec && !slices.Contains(f.modes, r.Mode) }) {
			who += " in " + strings.Join(f.modes, " and ")
		}
		p.paragraph(statusCell(f.Status).style, 0, "%s", who)
		if f.Reason != "" {
			p.paragraph(plain, 2, "%s", f.Reason)
		}
		p.changes(f.Changes, full)
	}
}

func (f *finding) says(row result.Row) bool {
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
		example := fmt.Sprintf("as in %s → %s", c.Was, c.Got)
		if width(what+example)+3 <= Width {
			p.paragraph(plain, 2, "%s %s", what, example)
		} else {
			p.paragraph(plain, 2, "%s", what)
			p.paragraph(plain, 4, "%s", example)
		}
	}
}
