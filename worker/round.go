package worker

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"serbench/worker/bench/timer"
	"serbench/worker/check/roundtrip"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// time runs one round.
func (w worker[T]) time(records []T) error {
	// A batch that also goes through Redis is encoded and decoded once for both rows.
	units := slices.DeleteFunc(slices.Clone(w.job.Units), func(u unit.Unit) bool {
		return u.Mode == unit.Batch && slices.Contains(w.job.Units, u.In(unit.RedisBatch))
	})
	round, err := w.round(units, records)
	if err != nil {
		return err
	}
	round.WarmHeap(w.job.PeakHeap, cmp.Or(w.job.MaxMemory/2, math.MaxUint64))
	if w.job.Paced { // then the other side is its yardstick
		timer.Pin(w.job.Round / 2) // for two rounds, as the sides take it in turns to go first
	} else {
		round.Benchmarks = append(round.Benchmarks, timer.Yardstick())
	}
	outcomes := round.Run(timer.Host())
	if i := slices.IndexFunc(outcomes, func(o timer.Outcome) bool { return protocol.Halted(o.Err) != nil }); i >= 0 {
		return outcomes[i].Err
	}
	yardstick := 0.0
	if !w.job.Paced {
		yardstick = outcomes[len(units)].Timings[0].NS
	}
	for i, u := range units {
		w.report(u, outcomes[i], yardstick)
	}
	w.send(protocol.Event{PeakHeap: timer.PeakHeap()})
	return nil
}

func (w worker[T]) report(u unit.Unit, o timer.Outcome, yardstick float64) {
	if o.Err != nil {
		w.send(protocol.Event{Unit: u, Verdict: new(roundtrip.Failure(o.Err))})
		return
	}
	if u.Mode == unit.RedisBatch {
		var inMemory []protocol.Timing
		inMemory, o.Timings = splitRedisBatch(o.Timings)
		if batch := u.In(unit.Batch); slices.Contains(w.job.Units, batch) {
			w.send(protocol.Event{Unit: batch, Timings: inMemory, Steady: o.Steady, Spent: o.Spent, YardstickNS: yardstick})
		}
	}
	w.send(protocol.Event{Unit: u, Timings: o.Timings, Steady: o.Steady, Spent: o.Spent, YardstickNS: yardstick})
}

// round returns a round with a row for each unit. Their modes must agree in [unit.Mode.WithoutRedis].
func (w worker[T]) round(units []unit.Unit, records []T) (timer.Round, error) {
	rng := rand.New(rand.NewPCG(w.job.Input.Seed, uint64(w.job.Round)))
	round := timer.Round{RowTime: w.job.RowTime, First: w.job.Round == 0, Paced: w.job.Paced, Order: rng}
	round.Begin = func(i int) {
		if i < len(units) {
			w.send(protocol.Event{Unit: units[i], Waits: w.job.Paced})
		}
	}
	if slices.ContainsFunc(units, func(u unit.Unit) bool { return u.Compression == unit.Dictionary }) {
		records = fold(records, w.job.Fold()) // which [protocol.Known.Dictionary] has not seen
	}
	set, portions, err := portionsFor(units[0].Mode, records, rng)
	if err != nil {
		return round, err
	}
	round.Records, round.PerRecord, round.Portions = len(set), units[0].Mode.PerRecord(), portions
	order := orders(units[0].Mode, len(set) < len(records), rng)
	for _, u := range units {
		var store Store
		if u.Mode.UsesRedis() {
			if store, err = w.store(); err != nil {
				return round, err
			}
		}
		round.Benchmarks = append(round.Benchmarks, timer.Benchmark{
			Steady:   w.job.Known[u.String()].Steady,
			Baseline: w.job.Known[u.String()].Baseline,
			Turn:     func(from, to int) []timer.Op { return w.ops(u, set[from:to], order(to-from), store) },
		})
	}
	return round, nil
}
