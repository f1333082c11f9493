package report

import (
	"cmp"
	"fmt"
	"slices"

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

// fileTable returns the table of file mode, with times for the whole file.
func fileTable(g result.Group, baseline unit.Choice) (string, [][]cell) {
	whole := func(op unit.Op) func(result.Row) float64 {
		return func(r result.Row) float64 { return r.Ops[op].MedianNS * float64(r.Records) }
	}
	bytes := func(r result.Row) float64 { return float64(r.TotalBytes) }
	// ranked returns a figure, and its place among those of the group.
	ranked := func(r result.Row, figure func(result.Row) float64, format func(float64) string) []cell {
		if figure(r) == 0 {
			return cells(plain, "", "")
		}
		place := 1
		for _, other := range g.Rows {
			if x := figure(other.Row); x > 0 && x < figure(r) {
				place++
			}
		}
		return []cell{{format(figure(r)), plain}, {fmt.Sprint(place), faint}}
	}

	base, _ := g.Find(baseline)
	rows := [][]cell{cells(faint, "#", "codec", "status", "size", "rank", "ratio", "write", "rank", "read", "rank", "total", "±", "×"+baseline.String(), "records/s")}
	for _, r := range g.Rows {
		row := slices.Concat(leadCells(r), ranked(r.Row, bytes, Size), cells(plain, ratio(r.Row)),
			ranked(r.Row, whole(unit.Write), Duration), ranked(r.Row, whole(unit.Read), Duration))
		if r.Rounds() > 0 {
			interval := spread(stats.Median(r.RoundTrips()))
			row = append(row, cell{Duration(r.RoundTrip() * float64(r.Records)), plain}, cell{interval, faint}, cell{}, cell{count(1e9 / r.RoundTrip()), plain})
			if base.Rounds() > 0 {
				row[len(row)-2].text = scaled(stats.Ratio(r.RoundTrips(), base.RoundTrips()).Median, "")
			}
		}
		rows = append(rows, row)
	}
	return "rllrRRrRrRrrRr", rows
}

// redisTable returns the table of a key for each record.
func redisTable(g result.Group) (string, [][]cell) {
	rows := [][]cell{cells(faint, "#", "codec", "status", "set", "p99", "io", "p99", "get", "p99", "io", "p99", "per key", "1M keys")}
	for _, r := range g.Rows {
		row := leadCells(r)
		for _, name := range []unit.Op{unit.Set, unit.SetIO, unit.Get, unit.GetIO} {
			if op, ok := r.Ops[name]; ok {
				row = append(row, cell{Duration(op.MedianNS), plain}, cell{Duration(op.P99NS), faint})
			} else {
				row = append(row, cell{}, cell{})
			}
		}
		if perKey := float64(r.RedisBytes) / float64(r.Records); perKey > 0 {
			row = append(row, cells(plain, Size(perKey), Size(perKey*1e6))...)
		}
		rows = append(rows, row)
	}
	return "rllrrrRrrrRRr", rows
}

// redisBatchTable returns the table of the whole slice under one key.
func redisBatchTable(g result.Group) (string, [][]cell) {
	rows := [][]cell{cells(faint, "#", "codec", "status", "set", "±", "io", "get", "±", "io", "value", "ratio", "in Redis")}
	for _, r := range g.Rows {
		row := leadCells(r)
		for _, ops := range []struct{ whole, io unit.Op }{{unit.Set, unit.SetIO}, {unit.Get, unit.GetIO}} {
			if op, ok := r.Ops[ops.whole]; ok {
				n := float64(r.Records)
				row = append(row, cell{Duration(op.MedianNS * n), plain}, opCells(op)[1], cell{Duration(r.Ops[ops.io].MedianNS * n), plain})
			} else {
				row = append(row, cell{}, cell{}, cell{})
			}
		}
		if r.Status.Works() {
			row = append(row, cells(plain, Size(float64(r.TotalBytes)), ratio(r.Row))...)
		}
		if r.RedisBytes > 0 {
			row = append(row, cell{Size(float64(r.RedisBytes)), plain})
		}
		rows = append(rows, row)
	}
	return "rllrrrrrrrrr", rows
}

// ratio returns how many times smaller compression made a row, or "".
func ratio(r result.Row) string {
	if r.RawBytes == 0 {
		return ""
	}
	return scaled(float64(r.RawBytes)/float64(cmp.Or(r.TotalBytes, 1)), "")
}

// spread returns the wider side of an interval, or "" if there is none.
func spread(e stats.Estimate) string {
	if !e.Bounded {
		return ""
	}
	return fmt.Sprintf("%.0f%%", 100*e.Spread())
}
