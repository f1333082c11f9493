// Package resulttest makes result documents for tests.
package resulttest

import (
	"math/rand/v2"

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/bench"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

// A Timed describes a codec that is exact in message mode, by its cost for a record.
type Timed struct {
	Codec          string
	Encode, Decode float64 // nanoseconds
	Bytes          int64
}

// Document returns a result with ten rounds of the rows. Each sample is off by up to
// 2%, as the seed decides.
func Document(seed uint64, rows ...Timed) *result.Document {
	const records = 100
	rng := rand.New(rand.NewPCG(seed, 0))
	op := func(ns float64) result.Timing {
		var op result.Timing
		for range 10 {
			op.SamplesNS = append(op.SamplesNS, ns*(0.98+0.04*rng.Float64()))
		}
		op.MedianNS = stats.Median(op.SamplesNS).Median
		return op
	}
	d := &result.Document{Version: result.Version, Baseline: unit.ParseChoice("json"), Input: result.Input{Name: "test", Records: records}}
	for _, r := range rows {
		d.Codecs = append(d.Codecs, result.Codec{Name: unit.ParseCodec(r.Codec), Label: r.Codec, Format: "binary", CrossLanguage: true})
		d.Rows = append(d.Rows, result.Row{
			Codec: unit.ParseCodec(r.Codec), Compression: unit.None, Setting: result.Setting{Mode: bench.Message, CPU: 1, Records: records},
			Status: result.Exact, TotalBytes: r.Bytes * records,
			Ops: map[unit.Op]result.Timing{unit.Encode: op(r.Encode), unit.Decode: op(r.Decode)},
		})
	}
	return d
}

// Lose makes a row lose the field at path.
func Lose(r *result.Row, path string) {
	r.Status, r.Findings = result.Lossy, finding.List{{Kind: finding.Loss, Path: path, Cause: "dropped", Records: 1}}
}
