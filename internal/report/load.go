package report

import (
	"fmt"
	"slices"

	"serbench/internal/result"
	"serbench/worker/unit"
)

func loadTable(g result.Group, baseline unit.Choice) (string, [][]cell) {
	versus := "×" + baseline.String()
	rows := [][]cell{cells(faint, "#", "codec", "status", "encodes/s", versus, "cpu", "gc", "p99", "decodes/s", versus, "cpu", "gc", "p99", "retained")}
	for _, r := range g.Rows {
		row := leadCells(r)
		if r.Status.Works() {
			row = slices.Concat(row, loadCells(r.Encoding(), g.CPU), loadCells(r.Decoding(), g.CPU), cells(plain, Size(r.RetainedBytes)))
		}
		rows = append(rows, row)
	}
	return "rllrRrrrrRrrrr", rows
}

// loadCells returns an operation's throughput, that over the baseline's, its CPU time, the collector's share and its p99.
func loadCells(op result.Timing, cores int) []cell {
	if len(op.SamplesNS) == 0 {
		return make([]cell, 5)
	}
	rate, unit, ratio := float64(cores)*1e6/op.MedianNS, "k", ""
	if rate >= 999.5 {
		rate, unit = rate/1000, "M"
	}
	if op.Ratio != nil {
		ratio = scaled(1/op.Ratio.Median, "")
	}
	return cells(plain, fmt.Sprintf("%.3g%s", rate, unit), ratio, Duration(op.CPUNS), fmt.Sprintf("%.0f%%", 100*op.GCShare), Duration(op.P99NS))
}
