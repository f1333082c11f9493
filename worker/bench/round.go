package bench

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"serbench/worker/bench/timer"
	"serbench/worker/check/roundtrip"
	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A selection is the records of one round.
type selection[T any] struct {
	records []T
	// portions is the most time slots to spread them over.
	portions int
	// order, if set, gives the order of the n records of a time slot.
	order func(n int) codec.Order
}

// Time runs one round of the job's units, whose modes must share their rounds.
func (b *Bench[T]) Time() error {
	if m, err := modeOf[T](b.Job.Units[0].Mode); err == nil && m.alone != nil {
		return m.alone(b, b.Job.Units[0])
	}
	// A unit that is a part of another is timed once for both.
	units := slices.DeleteFunc(slices.Clone(b.Job.Units), func(u unit.Unit) bool {
		return slices.ContainsFunc(b.Job.Units, func(other unit.Unit) bool { return other.In(SpecOf(other.Mode).TimedWith) == u })
	})
	round, err := b.round(units)
	if err != nil {
		return err
	}
	round.WarmHeap(b.Job.PeakHeap, cmp.Or(b.Job.MaxMemory/2, math.MaxUint64))
	if b.Job.Paced { // then the other side is its reference
		timer.Pin(b.Job.Round / 2) // for two rounds, as the sides alternate in going first
	} else {
		round.Benchmarks = append(round.Benchmarks, timer.Reference())
	}
	outcomes := round.Run(timer.Host())
	if i := slices.IndexFunc(outcomes, func(o timer.Outcome) bool { return protocol.Halted(o.Err) != nil }); i >= 0 {
		return outcomes[i].Err
	}
	reference := 0.0
	if !b.Job.Paced {
		reference = outcomes[len(units)].Timings[0].NS
	}
	for i, u := range units {
		b.report(u, outcomes[i], reference)
	}
	b.Send(protocol.Event{PeakHeap: timer.PeakHeap()})
	return nil
}

func (b *Bench[T]) report(u unit.Unit, o timer.Outcome, reference float64) {
	if o.Err != nil {
		b.Send(protocol.Event{Unit: u, Verdict: new(roundtrip.Failure(o.Err))})
		return
	}
	byMode := map[unit.Mode][]protocol.Timing{u.Mode: o.Timings}
	if m, _ := modeOf[T](u.Mode); m.timings != nil { // it has just been run
		byMode = m.timings(o)
	}
	for mode, timings := range byMode {
		if slices.Contains(b.Job.Units, u.In(mode)) {
			b.Send(protocol.Event{Unit: u.In(mode), Timings: timings, Steady: o.Steady, Spent: o.Spent, ReferenceNS: reference})
		}
	}
}

// round returns one with a benchmark for each unit.
func (b *Bench[T]) round(units []unit.Unit) (timer.Round, error) {
	rng := rand.New(rand.NewPCG(b.Job.Input.Seed, uint64(b.Job.Round)))
	round := timer.Round{TimeEach: b.Job.TimeEach, First: b.Job.Round == 0, Paced: b.Job.Paced, Order: rng}
	round.Begin = func(i int) {
		if i < len(units) {
			b.Send(protocol.Event{Unit: units[i], Waits: b.Job.Paced})
		}
	}
	chosen, err := b.choose(units, rng)
	if err != nil {
		return round, err
	}
	round.Records, round.PerRecord, round.Portions = len(chosen.records), IsPerRecord(units[0].Mode), chosen.portions
	for _, u := range units {
		m, err := modeOf[T](u.Mode)
		if err != nil {
			return round, err
		}
		ops, err := m.ops(b, u)
		if err != nil {
			return round, err
		}
		known := b.Job.Known[u.String()]
		round.Benchmarks = append(round.Benchmarks, timer.Benchmark{
			Steady:   known.Steady,
			Baseline: known.Baseline,
			Ops:      func(from, to int) []timer.Op { return ops(chosen.load(from, to)) },
		})
	}
	return round, nil
}

func (b *Bench[T]) choose(units []unit.Unit, rng *rand.Rand) (selection[T], error) {
	records := b.Records
	if slices.ContainsFunc(units, func(u unit.Unit) bool { return u.Compression.HasDictionary() }) {
		records = fold(records, b.Job.Fold()) // which [protocol.Known.Dictionary] has not seen
	}
	m, err := modeOf[T](units[0].Mode)
	if err != nil || m.choose == nil {
		return selection[T]{records: records, portions: 1}, err
	}
	return m.choose(records, rng)
}

func (s selection[T]) load(from, to int) load[T] {
	const primers = 4
	l := load[T]{values: s.records[from:to], primer: s.records[from:min(to, from+primers)]}
	if s.order != nil {
		l.order = s.order(to - from)
	}
	return l
}
