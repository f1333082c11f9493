package report

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/perf/benchfmt"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/schema"
)

// Benchfmt returns the timed rows in Go's benchmark format, with a line for each
// round and one record as the op. It returns nil if nothing was timed.
func Benchfmt(d *result.Document) []byte {
	var out bytes.Buffer
	w := benchfmt.NewWriter(&out)
	r := &benchfmt.Result{Iters: 1}
	env := d.Environment
	for _, c := range [][2]string{{"goos", env.OS}, {"goarch", env.Arch}, {"cpu", env.CPUModel}, {"input", d.Input.Name}} {
		r.Config = append(r.Config, benchfmt.Config{Key: c[0], Value: []byte(printable.Line(c[1])), File: true})
	}
	for _, row := range d.Rows {
		for _, name := range slices.Sorted(maps.Keys(row.Ops)) {
			full := fmt.Sprintf("%s/mode=%s/records=%d/compression=%s/codec=%s-%d", schema.Camel(string(name)), row.Mode, row.Records, row.Compression, row.Codec, row.CPU)
			r.Name = benchfmt.Name(strings.Join(strings.Fields(printable.Line(full)), "_"))
			op := row.Ops[name]
			for round, ns := range op.SamplesNS {
				// Corrected times vary less than the machine did, so benchstat would be too sure of a difference.
				raw := sample(op.SamplesRawNS, round, ns*sample(row.Drift, round, 1))
				r.Values = []benchfmt.Value{
					{Value: round2(raw), Unit: "ns/op"},
					{Value: round2(sample(op.SamplesAllocBytes, round, op.AllocBytes)), Unit: "B/op"},
					{Value: round2(sample(op.SamplesAllocs, round, op.Allocs)), Unit: "allocs/op"},
				}
				_ = w.Write(r) // a Buffer takes everything
			}
		}
	}
	return out.Bytes()
}

func round2(x float64) float64 { return math.Round(100*x) / 100 }

// sample returns a round's value, or a substitute if the document has none.
func sample(samples []float64, round int, substitute float64) float64 {
	if round < len(samples) {
		return samples[round]
	}
	return substitute
}
