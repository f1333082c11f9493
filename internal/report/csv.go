package report

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

// The CSV files keep the names and leading columns of those written by
// tomotakashimizu/go-serialization-benchmarks, so that scripts made for them work.

// SerializationCSV returns the timed, uncompressed batch rows, with times for the
// whole slice. It returns nil if there are none.
func SerializationCSV(d *result.Document) []byte {
	rows := [][]string{strings.Fields(`Serializer DataSize_Bytes DataSize_MB
		MarshalAvg_ns MarshalMedian_ns UnmarshalAvg_ns UnmarshalMedian_ns
		MarshalAvg_ms MarshalMedian_ms UnmarshalAvg_ms UnmarshalMedian_ms
		Status Records CPU Rounds`)}
	for _, r := range d.Rows {
		if r.Mode != bench.Batch || r.Compression != unit.None || r.Rounds() == 0 {
			continue
		}
		rows = append(rows, slices.Concat(
			[]string{d.Codec(r.Codec).Label, strconv.FormatInt(r.TotalBytes, 10), fmt.Sprintf("%.3f", float64(r.TotalBytes)/1e6)},
			times(r, unit.Encode, unit.Decode),
			trailer(r)))
	}
	return encodeCSV(rows)
}

// RedisCSV is [SerializationCSV] for the redis-batch rows.
func RedisCSV(d *result.Document) []byte {
	rows := [][]string{strings.Fields(`Serializer
		TotalSetAvg_ns TotalSetMedian_ns TotalGetAvg_ns TotalGetMedian_ns TotalSetAvg_ms TotalSetMedian_ms TotalGetAvg_ms TotalGetMedian_ms
		IOSetAvg_ns IOSetMedian_ns IOGetAvg_ns IOGetMedian_ns IOSetAvg_ms IOSetMedian_ms IOGetAvg_ms IOGetMedian_ms
		Status Records CPU Rounds`)}
	for _, r := range d.Rows {
		if r.Mode == bench.RedisBatch && r.Compression == unit.None && r.Rounds() > 0 {
			rows = append(rows, slices.Concat([]string{d.Codec(r.Codec).Label}, times(r, unit.Set, unit.Get), times(r, unit.SetIO, unit.GetIO), trailer(r)))
		}
	}
	return encodeCSV(rows)
}

// times returns the mean and median of two operations on the whole slice, in
// nanoseconds and then in milliseconds.
func times(r result.Row, first, second unit.Op) []string {
	var ns, ms []string
	for _, each := range []float64{r.Ops[first].MeanNS, r.Ops[first].MedianNS, r.Ops[second].MeanNS, r.Ops[second].MedianNS} {
		whole := each * float64(r.Records)
		ns, ms = append(ns, fmt.Sprintf("%.0f", whole)), append(ms, fmt.Sprintf("%.3f", whole/1e6))
	}
	return append(ns, ms...)
}

func trailer(r result.Row) []string {
	return []string{string(r.Status), strconv.Itoa(r.Records), strconv.Itoa(r.CPU), strconv.Itoa(r.Rounds())}
}

// SymmetryCSV returns the nil and empty probes, or nil if none were run.
func SymmetryCSV(d *result.Document) []byte {
	rows := [][]string{strings.Fields("Serializer StrictEmptySlicesOK StrictEmptyMapsOK StrictNilSlicesOK StrictNilMapsOK Details")}
	for _, c := range d.Codecs {
		row := []string{c.Label}
		var details []string
		for _, name := range unit.NilProbes() {
			if probe, ok := d.Probe(c.Name, name); ok {
				if row = append(row, mark(probe.Verdict)); probe.Verdict != result.Kept {
					details = append(details, string(name)+": "+probe.Detail)
				}
			}
		}
		if row = append(row, strings.Join(details, "; ")); len(row) == len(rows[0]) {
			rows = append(rows, row)
		}
	}
	return encodeCSV(rows)
}

// CSV returns every row of a result, with a line for each operation.
func CSV(d *result.Document) []byte {
	rows := [][]string{strings.Fields(`input codec compression mode records cpu status reason losses total_bytes
		op rounds median_ns mean_ns low_ns high_ns cpu_ns allocs alloc_bytes switch exposes not_portable findings p99_ns gc_share retained_bytes`)}
	number := func(x *float64) string {
		if x == nil {
			return ""
		}
		return strconv.FormatFloat(round2(*x), 'f', -1, 64)
	}
	ifAny := func(x float64) string {
		if x == 0 {
			return ""
		}
		return number(&x)
	}
	for _, r := range d.Rows {
		var losses, all []string
		for _, f := range r.Findings {
			if f.Kind == finding.Loss {
				losses = append(losses, f.Path+" "+f.Cause)
			}
			all = appendNew(all, strings.TrimSpace(string(f.Kind)+" "+cmp.Or(f.EdgeCase, f.Path)))
		}
		lead := []string{
			d.Input.Name, r.Codec.String(), string(r.Compression), string(r.Mode), strconv.Itoa(r.Records), strconv.Itoa(r.CPU),
			string(r.Status), r.Reason, strings.Join(losses, "; "), strconv.FormatInt(r.TotalBytes, 10),
		}
		findings := []string{"", strings.Join(r.Released().Exposes, "; "), r.Released().NotPortable, strings.Join(all, "; ")}
		if r.Switch != nil {
			findings[0] = string(r.Switch.Verdict)
		}
		if len(r.Ops) == 0 {
			rows = append(rows, slices.Concat(lead, make([]string, slices.Index(rows[0], "switch")-len(lead)), findings, []string{"", "", ""}))
		}
		for _, name := range slices.Sorted(maps.Keys(r.Ops)) {
			op := r.Ops[name]
			rows = append(rows, slices.Concat(lead, []string{
				string(name), strconv.Itoa(len(op.SamplesNS)), number(&op.MedianNS), number(&op.MeanNS), number(op.LowNS), number(op.HighNS),
				number(&op.CPUNS), number(&op.Allocs), number(&op.AllocBytes),
			}, findings, []string{ifAny(op.P99NS), ifAny(op.GCShare), ifAny(r.RetainedBytes)}))
		}
	}
	return encodeCSV(rows)
}

func encodeCSV(rows [][]string) []byte {
	if len(rows) == 1 {
		return nil
	}
	for _, row := range rows {
		for i, cell := range row {
			// A spreadsheet would run it as a formula.
			if row[i] = printable.Line(cell); strings.IndexAny(strings.TrimSpace(row[i]), "=+-@") == 0 {
				row[i] = "'" + row[i]
			}
		}
	}
	var out bytes.Buffer
	_ = csv.NewWriter(&out).WriteAll(rows) // a Buffer takes everything
	return out.Bytes()
}
