package report

import (
	"slices"
	"strconv"

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

func statusCell(s result.Status) cell {
	switch s {
	case result.Exact:
		return cell{string(s), green}
	case result.Equivalent:
		return cell{string(s), plain}
	case result.Lossy:
		return cell{string(s), yellow}
	}
	return cell{string(s), red}
}

// Place writes a row's place: with = if it is shared, and with * if the row was screened out.
func Place(r result.Ranked) string {
	if r.Place == 0 {
		return ""
	}
	place := strconv.Itoa(r.Place)
	if r.Tied {
		place = "=" + place
	}
	if r.Screened {
		place += "*"
	}
	return place
}

// leadCells returns a row's place, name and status.
func leadCells(r result.Ranked) []cell {
	return []cell{{Place(r), faint}, {r.Name(), plain}, statusCell(r.Status)}
}

// groupCells returns a group's table, as [page.grid] takes it.
func groupCells(d *result.Document, g result.Group) (align string, rows [][]cell) {
	switch spec := g.Spec(); {
	case spec.UnderLoad:
		return loadTable(g, d.Baseline)
	case spec.WritesFile:
		return fileTable(g, d.Baseline)
	case spec.UsesRedis && spec.PerRecord:
		return redisTable(g)
	case spec.UsesRedis:
		return redisBatchTable(g)
	}
	return memoryTable(g, d.Baseline)
}

// A Grid is a table as text. Its first row holds the headings.
type Grid struct {
	Rows  [][]string
	Right []bool // for each column: whether it holds figures
}

// GroupTable returns the table that [Table] shows for a group, with no column left out
// for lack of room.
func GroupTable(d *result.Document, g result.Group) Grid {
	align, rows := groupCells(d, g)
	grid := Grid{Rows: make([][]string, len(rows))}
	for c := range align {
		if !slices.ContainsFunc(rows[1:], func(row []cell) bool { return c < len(row) && row[c].text != "" }) {
			continue
		}
		grid.Right = append(grid.Right, align[c] == 'r' || align[c] == 'R')
		for i, row := range rows {
			grid.Rows[i] = append(grid.Rows[i], append(slices.Clip(row), make([]cell, len(align))...)[c].text)
		}
	}
	return grid
}

func memoryTable(g result.Group, baseline unit.Choice) (string, [][]cell) {
	versus := "×" + baseline.String()
	base, _ := g.Find(baseline)
	sizeHeading, per := "size", float64(g.Records)
	if !g.Spec().PerRecord {
		sizeHeading, per = "total", 1
	}

	rows := [][]cell{cells(faint, "#", "codec", "status", "encode", "±", versus, "cpu", "decode", "±", versus, "cpu", sizeHeading, "ratio", versus, "allocs")}
	for _, r := range g.Rows {
		row := leadCells(r)
		if r.Status.Works() {
			encode, decode := r.Ops[unit.Encode], r.Ops[unit.Decode]
			row = slices.Concat(row, opCells(encode), opCells(decode), cells(plain, Size(float64(r.TotalBytes)/per), ratio(r.Row), "", ""))
			if base.TotalBytes > 0 {
				row[len(row)-2].text = scaled(float64(r.TotalBytes)/float64(base.TotalBytes), "")
			}
			if r.Rounds() > 0 {
				row[len(row)-1].text = count(encode.Allocs) + "/" + count(decode.Allocs)
			}
		}
		rows = append(rows, row)
	}
	return "rllrrrRrrrRrrRR", rows
}

// opCells returns an operation's median, its interval, its ratio and its CPU time.
func opCells(op result.Timing) []cell {
	row := []cell{{}, {style: faint}, {}, {style: faint}}
	if len(op.SamplesNS) > 0 {
		row[0].text, row[3].text = Duration(op.MedianNS), Duration(op.CPUNS)
	}
	if op.LowNS != nil && op.HighNS != nil {
		row[1].text = spread(stats.Estimate{Median: op.MedianNS, Low: *op.LowNS, High: *op.HighNS, Bounded: true})
	}
	if op.Ratio != nil {
		row[2].text = scaled(op.Ratio.Median, "")
	}
	return row
}
