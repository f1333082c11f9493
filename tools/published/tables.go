package main

import (
	"fmt"
	"slices"
	"strconv"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

// A table draws rows of text from a result. The first holds the headings.
type table func(*result.Document) [][]string

// A cell draws one figure from a row.
type cell func(result.Row) string

// A column shows a figure from the first setting that in accepts. A nil in accepts all.
type column struct {
	heading string
	cell    cell
	in      func(result.Setting) bool
}

// byRow returns a table with a line for each codec and compression.
func byRow(columns ...column) table {
	return func(d *result.Document) [][]string {
		lines := [][]string{{"Codec"}}
		for _, c := range columns {
			lines[0] = append(lines[0], c.heading)
		}
		for _, first := range d.Rows {
			if first.Setting != d.Rows[0].Setting {
				continue
			}
			line := []string{first.Name()}
			for _, c := range columns {
				r := d.Rows[slices.IndexFunc(d.Rows, func(r result.Row) bool { return r.Name() == first.Name() && (c.in == nil || c.in(r.Setting)) })]
				if r.Status.Works() {
					line = append(line, c.cell(r))
				} else {
					line = append(line, status(r))
				}
			}
			lines = append(lines, line)
		}
		return lines
	}
}

func status(r result.Row) string { return string(r.Status) }

func rounds(r result.Row) string { return strconv.Itoa(r.Rounds()) }

func size(r result.Row) string { return fmt.Sprintf("%.0f", float64(r.TotalBytes)/float64(r.Records)) }

func total(unit float64) cell {
	return func(r result.Row) string { return fmt.Sprintf("%.2f", float64(r.TotalBytes)/unit) }
}

func seconds(op unit.Op) cell {
	return func(r result.Row) string {
		if _, timed := r.Ops[op]; !timed {
			return ""
		}
		return fmt.Sprintf("%.2f", r.Ops[op].MedianNS*float64(r.Records)/1e9)
	}
}

func nanoseconds(op unit.Op) cell {
	return func(r result.Row) string { return fmt.Sprintf("%.0f", r.Ops[op].MedianNS) }
}

func cpu(op unit.Op) cell {
	return func(r result.Row) string { return fmt.Sprintf("%.0f", r.Ops[op].CPUNS) }
}

func allocations(op unit.Op) cell {
	return func(r result.Row) string { return fmt.Sprintf("%.0f", r.Ops[op].Allocs) }
}

// ratio shows the time over json's, and the wider side of its interval.
func ratio(op unit.Op) cell {
	return func(r result.Row) string {
		x := r.Ops[op].Ratio
		if x.Low == nil || *x.Low == *x.High {
			return fmt.Sprintf("%.2f", x.Median)
		}
		return fmt.Sprintf("%.2f ±%.0f%%", x.Median, 100*stats.Estimate{Median: x.Median, Low: *x.Low, High: *x.High}.Spread())
	}
}

// symmetry shows which codecs keep nil and empty apart.
func symmetry(d *result.Document) [][]string {
	lines := [][]string{append([]string{"Codec"}, printable.Strings(unit.NilProbes())...)}
	for _, c := range d.Codecs {
		line := []string{c.Name.String()}
		for _, name := range unit.NilProbes() {
			probe, _ := d.Probe(c.Name, name)
			line = append(line, string(probe.Verdict))
		}
		lines = append(lines, line)
	}
	return lines
}

// jsonOverProtobuf has a line for each number of records.
func jsonOverProtobuf(d *result.Document) [][]string {
	lines := [][]string{{"Images", "Size, json over protobuf", "Encode", "Decode"}}
	for _, g := range d.Groups() {
		json, _ := g.Find(unit.ParseChoice("json"))
		protobuf, _ := g.Find(unit.ParseChoice("protobuf"))
		times := func(op unit.Op) string {
			return fmt.Sprintf("%.1f", stats.Ratio(json.Ops[op].SamplesNS, protobuf.Ops[op].SamplesNS).Median)
		}
		size := float64(json.TotalBytes) / float64(protobuf.TotalBytes)
		lines = append(lines, []string{strconv.Itoa(g.Records), fmt.Sprintf("%.3f", size), times(unit.Encode), times(unit.Decode)})
	}
	return lines
}
