package report

import (
	"fmt"
	"math"
	"strings"

	"serbench/internal/compare"
	"serbench/internal/printable"
)

const comparisonLegend = "~ means no change. For a time, it means no significant change, allowing for the number of comparisons."

// comparisonCells returns the table. In a file or Redis, encoding includes the write, and
// decoding the read.
func comparisonCells(r compare.Report) [][]cell {
	percent := func(ratio float64, matters bool) cell {
		switch text := fmt.Sprintf("%+.1f%%", 100*(ratio-1)); {
		case !matters:
			return cell{"~", faint}
		case ratio > 1:
			return cell{text, yellow}
		default:
			return cell{text, green}
		}
	}
	rows := [][]cell{cells(faint, "codec", "status", "size", "encode", "decode", "encode allocs", "decode allocs")}
	for _, row := range r.Rows {
		status := statusCell(row.NewStatus)
		if row.OldStatus != row.NewStatus {
			status.text = string(row.OldStatus) + " → " + status.text
		}
		line := []cell{{row.Label, plain}, status, percent(row.Size, math.Abs(row.Size-1) >= 0.0005)}
		var allocs []cell
		for _, op := range row.Ops {
			line = append(line, percent(op.Ratio, op.Significant))
			if was, is := count(op.OldAllocs), count(op.NewAllocs); math.Abs(op.OldAllocs-op.NewAllocs) >= 0.5 && was != is {
				allocs = append(allocs, cell{was + " → " + is, plain})
			} else {
				allocs = append(allocs, cell{"~", faint})
			}
		}
		rows = append(rows, append(line, allocs...))
	}
	return rows
}

// Comparison renders what changed, for a terminal.
func Comparison(r compare.Report, color bool) string {
	p := &page{color: color}
	p.paragraph(plain, 0, "%s", r.Title)
	if len(r.Rows) > 0 {
		p.grid("llrrrRR", comparisonCells(r))
		p.paragraph(faint, 0, comparisonLegend)
	}
	for _, f := range r.Findings {
		p.paragraph(yellow, 0, "%s", f.Text)
	}
	for _, note := range comparisonNotes(r) {
		p.paragraph(plain, 0, "%s", note)
	}
	p.heading("%s: %s.", verdictWord(r), r.Reason)
	return p.out.String()
}

func verdictWord(r compare.Report) string {
	if r.Passed {
		return "Pass"
	}
	return "Fail"
}

func comparisonNotes(r compare.Report) []string {
	return append(printable.Strings(r.Versions), r.Notes...)
}

// ComparisonMarkdown renders what changed as a comment for a pull request.
func ComparisonMarkdown(r compare.Report) string {
	var out strings.Builder
	fmt.Fprintf(&out, "**%s**: %s.\n\n## serbench: %s\n\n", verdictWord(r), literal(r.Reason), literal(r.Title))
	for _, f := range r.Findings {
		fmt.Fprintf(&out, "- %s\n", literal(f.Text))
	}
	if len(r.Rows) > 0 {
		table := Grid{Right: []bool{false, false, true, true, true, true, true}}
		for _, row := range comparisonCells(r) {
			texts := make([]string, len(table.Right))
			for i, c := range row {
				texts[i] = c.text
			}
			table.Rows = append(table.Rows, texts)
		}
		fmt.Fprintf(&out, "\n%s\n%s\n", markdownTable(table), literal(comparisonLegend))
	}
	for _, note := range comparisonNotes(r) {
		fmt.Fprintf(&out, "\n%s\n", literal(note))
	}
	return out.String()
}
