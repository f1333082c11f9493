package report

import (
	"fmt"
	"math"
	"strings"

	"serbench/internal/compare"
)

// Comparison renders what changed between two results, for a terminal.
func Comparison(r compare.Report, color bool) string {
	p := &page{color: color}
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
	rows := [][]cell{cells(faint, "row", "status", "size", "time there", "time back", "allocs there", "allocs back")}
	for _, row := range r.Rows {
		status := statusCell(row.New.Status)
		if row.Old.Status != row.New.Status {
			status.text = string(row.Old.Status) + " → " + status.text
		}
		line := []cell{{row.Label, plain}, status, percent(row.Size(), math.Abs(row.Size()-1) >= 0.0005)}
		var allocs []cell
		for _, op := range row.Ops {
			line = append(line, percent(op.Ratio, op.Significant))
			if was, is := count(op.Allocs[0]), count(op.Allocs[1]); math.Abs(op.Allocs[0]-op.Allocs[1]) >= 0.5 && was != is {
				allocs = append(allocs, cell{was + " → " + is, plain})
			} else {
				allocs = append(allocs, cell{"~", faint})
			}
		}
		rows = append(rows, append(line, allocs[:min(len(allocs), 2)]...))
	}
	p.grid("llrrrRR", rows)
	p.paragraph(faint, 0, "There is encode, write or set; back is decode, read or get. ~ is no change, or for a time none that is significant (Mann-Whitney U, p ≤ 0.01).")
	for _, row := range r.Rows {
		if len(row.Losses) > 0 {
			p.paragraph(yellow, 0, "%s now loses data at %s", row.Label, strings.Join(row.Losses, ", "))
		}
	}
	for _, caveat := range r.Caveats {
		p.paragraph(plain, 0, "%s", caveat)
	}
	return p.out.String()
}
