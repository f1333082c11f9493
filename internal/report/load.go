package report

import (
	"fmt"
	"slices"

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

func loadTable(g result.Group, baseline unit.Choice) (string, [][]cell) {
	versus := "×" + baseline.String()
	rows := [][]cell{cells(faint, "#", "codec", "status", "encodes/s", versus, "cpu", "gc", "p99", "decodes/s", versus, "cpu", "gc", "p99", "size", "retained")}
	for _, r := range g.Rows {
		row := leadCells(r)
		if r.Status.Works() {
			row = slices.Concat(row, loadCells(r.Encoding(), g.CPU), loadCells(r.Decoding(), g.CPU), cells(plain, Size(float64(r.TotalBytes)/float64(g.Records)), Size(r.RetainedBytes)))
		}
		rows = append(rows, row)
	}
	return "rllrrRrrrrRrrrr", rows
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

// starved returns the share of the cores that a typical codec got under load, and whether that is so
// little that the rates are in doubt.
func starved(g result.Group) (share float64, isLow bool) {
	const least = 0.8
	var shares []float64
	for _, r := range g.Rows {
		if g.Spec().UnderLoad && r.Rounds() > 0 {
			shares = append(shares, (r.Encoding().CPUNS+r.Decoding().CPUNS)/(r.Encoding().MedianNS+r.Decoding().MedianNS))
		}
	}
	if shares == nil {
		return 0, false
	}
	share = stats.Median(shares).Median
	return share, share > 0 && share < least
}
