package measure

import (
	"slices"
	"time"

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// fewestForDrift is how many rows it takes to tell the machine's doing from their own.
const fewestForDrift = 4

// drift returns how slow the machine was in each of a group's rounds, or nil if that can't be told.
// A machine's speed may halve from one second to the next. The rows' medians would then each be of
// other rounds, and those of a row with few rounds of no use at all.
func (g *group) drift() []float64 {
	var series [][]float64
	for _, b := range g.benchmarks {
		if b.Status.Works() && len(b.rounds) == g.done && g.done > 0 {
			series = append(series, b.samples(b.Spec().Encode), b.samples(b.Spec().Decode))
		}
	}
	if len(series) < 2*fewestForDrift || g.Spec().UnderLoad {
		return nil
	}
	return stats.Drift(series)
}

// without returns a row's rounds with the drift taken out, and puts that in the row.
func (b *benchmark) without(drift []float64) [][]protocol.Timing {
	b.Drift, b.ReferenceNS = drift[:min(len(drift), len(b.rounds))], slices.Clone(b.reference)
	rounds := slices.Clone(b.rounds)
	for i, slowness := range b.Drift {
		b.ReferenceNS[i] /= slowness
		rounds[i] = slices.Clone(rounds[i])
		for op := range rounds[i] {
			rounds[i][op].NS /= slowness
			rounds[i][op].CPUNS /= slowness
		}
	}
	return rounds
}

// summarizeAll fills in the rows' Ops from their rounds.
func summarizeAll(benchmarks []*benchmark, baseline unit.Choice, drift []float64) {
	bases := map[result.Setting]map[unit.Op]result.Timing{}
	for _, b := range benchmarks {
		if b.Status.Works() {
			for op, rounds := range byOp(b.without(drift)) {
				b.Ops[op] = summarize(rounds, b.Spec().UsesRedis && b.Spec().PerRecord || b.Spec().UnderLoad)
			}
		}
		if b.ID() == baseline {
			bases[b.Setting] = b.Ops
		}
	}
	for _, b := range benchmarks {
		for op, timing := range b.Ops {
			if base, ok := bases[b.Setting][op]; ok && op != unit.Access {
				ratio := stats.Ratio(timing.SamplesNS, base.SamplesNS)
				timing.Ratio = &result.Ratio{Median: ratio.Median}
				timing.Ratio.Low, timing.Ratio.High = bounds(ratio)
				b.Ops[op] = timing
			}
		}
	}
}

// byOp returns each operation's timing in every round.
func byOp(rounds [][]protocol.Timing) map[unit.Op][]protocol.Timing {
	ops := map[unit.Op][]protocol.Timing{}
	for _, t := range slices.Concat(rounds...) {
		ops[t.Op] = append(ops[t.Op], t)
	}
	return ops
}

// summarize sums up one operation's rounds.
func summarize(rounds []protocol.Timing, quantiles bool) result.Timing {
	column := func(get func(protocol.Timing) float64) []float64 {
		values := make([]float64, len(rounds))
		for i, t := range rounds {
			values[i] = get(t)
		}
		return values
	}
	op := result.Timing{
		SamplesNS:         column(func(t protocol.Timing) float64 { return t.NS }),
		SamplesRawNS:      column(func(t protocol.Timing) float64 { return t.RawNS }),
		SamplesCPUNS:      column(func(t protocol.Timing) float64 { return t.CPUNS }),
		SamplesAllocs:     column(func(t protocol.Timing) float64 { return t.Allocs }),
		SamplesAllocBytes: column(func(t protocol.Timing) float64 { return t.AllocBytes }),
	}
	median := stats.Median(op.SamplesNS)
	op.MedianNS, op.MeanNS, op.CPUNS = median.Median, stats.Mean(op.SamplesNS), stats.Median(op.SamplesCPUNS).Median
	op.Allocs, op.AllocBytes = stats.Mean(op.SamplesAllocs), stats.Mean(op.SamplesAllocBytes)
	op.LowNS, op.HighNS = bounds(median)
	op.GCShare = stats.Median(column(func(t protocol.Timing) float64 { return t.GCShare })).Median
	if quantiles {
		var calls []time.Duration
		for _, t := range rounds {
			calls = append(calls, t.Latencies...)
		}
		slices.Sort(calls)
		op.P50NS, op.P99NS = float64(stats.Quantile(calls, 0.5)), float64(stats.Quantile(calls, 0.99))
	}
	return op
}

func bounds(e stats.Estimate) (low, high *float64) {
	if !e.Bounded {
		return nil, nil
	}
	return &e.Low, &e.High
}
