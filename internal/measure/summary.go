package measure

import (
	"slices"
	"time"

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/protocol"
)

// conclude fills in the rows' Ops from their rounds.
func conclude(entrants []*entrant, baseline string) {
	bases := map[result.Setting]map[string]result.Op{}
	for _, e := range entrants {
		if e.Status.Works() && len(e.rounds) > 0 {
			for i, timing := range e.rounds[0] {
				e.Ops[timing.Op] = summarize(e.rounds, i, e.Mode == protocol.RedisKey)
			}
		}
		if e.Name() == baseline {
			bases[e.Setting] = e.Ops
		}
	}
	for _, e := range entrants {
		for name, op := range e.Ops {
			if b, ok := bases[e.Setting][name]; ok && name != result.Access {
				ratio := stats.Ratio(op.SamplesNS, b.SamplesNS)
				op.Ratio = &result.Ratio{Median: ratio.Median}
				op.Ratio.Low, op.Ratio.High = bounds(ratio)
				e.Ops[name] = op
			}
		}
	}
}

// summarize sums up the i-th operation of every round.
func summarize(rounds [][]protocol.Timing, i int, quantiles bool) result.Op {
	column := func(get func(protocol.Timing) float64) []float64 {
		values := make([]float64, len(rounds))
		for r, timings := range rounds {
			values[r] = get(timings[i])
		}
		return values
	}
	op := result.Op{
		SamplesNS:         column(func(t protocol.Timing) float64 { return t.NS }),
		SamplesCPUNS:      column(func(t protocol.Timing) float64 { return t.CPUNS }),
		SamplesAllocs:     column(func(t protocol.Timing) float64 { return t.Allocs }),
		SamplesAllocBytes: column(func(t protocol.Timing) float64 { return t.AllocBytes }),
	}
	median := stats.Median(op.SamplesNS)
	op.MedianNS, op.MeanNS, op.CPUNS = median.Median, stats.Mean(op.SamplesNS), stats.Median(op.SamplesCPUNS).Median
	op.Allocs, op.AllocBytes = stats.Mean(op.SamplesAllocs), stats.Mean(op.SamplesAllocBytes)
	op.LowNS, op.HighNS = bounds(median)
	if quantiles {
		var calls []time.Duration
		for _, timings := range rounds {
			calls = append(calls, timings[i].Latencies...)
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
