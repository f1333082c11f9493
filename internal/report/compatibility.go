package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/finding"
)

// Compatibility sums up the compatibility check, as every format shows it.
type Compatibility struct {
	Title string
	// Table has the codecs in the baseline's format, and Rows a result's row for each of its own.
	Table  Grid
	Rows   []result.Row
	Legend string
	Others string // the rest, in sentences
}

// checked returns one row for each codec that was checked, the one nearest the baseline.
func checked(d *result.Document) (rows []result.Row) {
	for _, r := range d.Rows {
		switch i := slices.IndexFunc(rows, func(o result.Row) bool { return o.Codec == r.Codec }); {
		case r.Switch == nil || r.ID() == d.Baseline:
		case i < 0:
			rows = append(rows, r)
		case r.Switch.Verdict.Rank() < rows[i].Switch.Verdict.Rank():
			rows[i] = r
		}
	}
	slices.SortStableFunc(rows, func(a, b result.Row) int {
		return cmp.Or(cmp.Compare(min(len(a.Unnoticed()), 1), min(len(b.Unnoticed()), 1)), cmp.Compare(a.Switch.Verdict.Rank(), b.Switch.Verdict.Rank()))
	})
	return rows
}

// Compatible returns the summary of the compatibility check, or nil if the result has none.
func Compatible(d *result.Document) *Compatibility {
	baseline := d.Baseline.String()
	c := &Compatibility{Title: "Compatibility with " + baseline}
	var others, failed []string
	for _, r := range checked(d) {
		if !r.HasBaselinesFormat() {
			others = append(others, r.Name())
			continue
		}
		if c.Rows = append(c.Rows, r); len(c.Rows) == 1 {
			c.Table.Rows = [][]string{{"codec", "verdict", "same bytes", "same content", "reads old data", "old code reads it"}}
			c.Table.Right = make([]bool, len(c.Table.Rows[0]))
			c.Legend = "The ticks are for your records. Edge cases are unusual values and bytes, such as NaN or a repeated key, that serbench " +
				"makes from your records. A silent difference is one for which no error is returned."
		}
		s := r.Switch
		c.Table.Rows = append(c.Table.Rows, []string{r.Name(), verdict(r), tick(s.SameBytes), tick(s.SameDocument), tick(s.ReadsBaseline), tick(s.BaselineReads)})
	}
	for _, codec := range d.Codecs {
		if !d.Works(codec.Name) {
			failed = append(failed, codec.Name.String())
		}
	}
	if others == nil && c.Rows == nil {
		return nil
	}
	if others != nil {
		c.Others = fmt.Sprintf("These use another format or compression than %s, so stored data and clients would have to move: %s.", baseline, strings.Join(others, ", "))
	}
	if failed != nil {
		c.Others = strings.TrimSpace(c.Others + " These were not checked, because they cannot encode your data: " + strings.Join(failed, ", ") + ".")
	}
	return c
}

// verdict says in a few words how a codec in the baseline's format differs from it.
func verdict(r result.Row) string {
	count := func(kind finding.Kind) string {
		var names []string
		for _, f := range r.Findings.Of(kind) {
			names = appendNew(names, f.EdgeCase)
		}
		return printable.Count(len(names), "edge case")
	}
	switch {
	case r.Switch.Verdict == result.Differs:
		return "differs on your records"
	case slices.ContainsFunc(r.Findings.Of(finding.Silent), func(f finding.Finding) bool { return f.EdgeCase == "" }):
		return "returns other Go types"
	case r.Findings.Has(finding.Crash):
		return "crashes on " + count(finding.Crash)
	case r.Findings.Has(finding.Silent):
		return "differs on " + count(finding.Silent)
	case len(r.Unnoticed()) > 0:
		return r.Unnoticed().WorstFirst()[0].Class().Label
	case !r.Switch.EdgesTried:
		return "edge cases not tested"
	}
	return "no silent difference"
}

func tick(ok bool) string {
	if ok {
		return "✓"
	}
	return "✗"
}

func (p *page) compatibility(c *Compatibility) {
	if c == nil {
		return
	}
	p.heading("%s", c.Title)
	var rows [][]cell
	for i, texts := range c.Table.Rows {
		style := plain
		if i == 0 {
			style = faint
		}
		rows = append(rows, cells(style, texts...))
	}
	if len(rows) > 0 {
		p.grid("llLLLL", rows)
		p.paragraph(faint, 0, "%s", c.Legend)
	}
	if c.Others != "" {
		p.paragraph(plain, 0, "%s", c.Others)
	}
}
