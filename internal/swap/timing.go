package swap

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"serbench/internal/measure"
	"serbench/internal/module"
	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A side is a codec in some workers. The first of a type's two is the one before the change.
type side struct {
	*module.Workers
	codec unit.Codec
}

// The time that one round gives to each side of a type. The types that a profile shows to matter get more.
const (
	leastTimeEach = time.Millisecond
	mostTimeEach  = 25 * time.Millisecond
	timeForAll    = 400 * time.Millisecond
)

// readings holds the timing of each operation in each round, before and after.
type readings map[unit.Op]*[2][]protocol.Timing

func (r readings) add(after int, timings []protocol.Timing) {
	for _, t := range timings {
		if r[t.Op] == nil {
			r[t.Op] = new([2][]protocol.Timing)
		}
		r[t.Op][after] = append(r[t.Op][after], t)
	}
}

// time gives the target its gain on each type, and on one record of each together.
func (s *swapper) time(ctx context.Context, t *target, sides func(*module.Type) []side) error {
	stage := s.Progress.Start("timing "+t.name, 15*time.Second)
	defer stage.End()
	types, all := s.Checked(), map[string]readings{}
	each := min(max(timeForAll/time.Duration(max(len(types), 1)), leastTimeEach), mostTimeEach)
	others := slices.DeleteFunc(slices.Clone(types), s.load.isHot)
	hot := slices.DeleteFunc(slices.Clone(types), func(t *module.Type) bool { return !s.load.isHot(t) })
	for round := range stats.MinRounds {
		stage.Set(float64(round)/stats.MinRounds, "")
		if err := cmp.Or(timeRound(ctx, others, sides, round, each, all), timeRound(ctx, hot, sides, round, mostTimeEach, all)); err != nil {
			return err
		}
	}

	sum := readings{}
	for _, typ := range types {
		// A type counts only if both sides have every round.
		maps.DeleteFunc(all[typ.Name], func(_ unit.Op, r *[2][]protocol.Timing) bool {
			return len(r[0]) != stats.MinRounds || len(r[1]) != stats.MinRounds
		})
		if len(all[typ.Name]) == 0 {
			continue
		}
		t.Types = append(t.Types, result.TypeGain{Name: typ.Name, Real: s.own[typ].Real > 0, Gain: all[typ.Name].gain()})
		for op, r := range all[typ.Name] {
			if sum[op] == nil {
				sum[op] = &[2][]protocol.Timing{make([]protocol.Timing, stats.MinRounds), make([]protocol.Timing, stats.MinRounds)}
			}
			for after := range r {
				for round, timing := range r[after] {
					total := &sum[op][after][round]
					total.NS, total.Allocs, total.AllocBytes = total.NS+timing.NS, total.Allocs+timing.Allocs, total.AllocBytes+timing.AllocBytes
				}
			}
		}
	}
	if len(sum) > 0 {
		t.Gain = sum.gain()
	}
	return nil
}

// timeRound times some types once. If their sides are in two programs, those alternate every few types.
func timeRound(ctx context.Context, types []*module.Type, sides func(*module.Type) []side, round int, each time.Duration, all map[string]readings) error {
	const typesPerProcess = 16
	if len(types) == 0 {
		return nil
	}
	first := sides(types[0])
	programs := slices.Compact([]*module.Workers{first[round%2].Workers, first[1-round%2].Workers})
	for _, share := range first[0].Shares(types, typesPerProcess) {
		for _, w := range programs {
			job, isAfter := w.Job(protocol.Time), map[unit.Unit]int{}
			job.Round, job.TimeEach = round, each
			for _, t := range share {
				for after, s := range sides(t) {
					if u := (unit.Unit{Codec: s.codec, Type: t.Name}); s.Workers == w {
						job.Units, isAfter[u] = append(job.Units, u), after
					}
				}
			}
			err := w.Executor(w.Program(share[0]))(ctx, job, 0, func(e protocol.Event) {
				if all[e.Unit.Type] == nil {
					all[e.Unit.Type] = readings{}
				}
				all[e.Unit.Type].add(isAfter[e.Unit], e.Timings)
			})
			if _, died := errors.AsType[*measure.Death](err); err != nil && !died { // the checks have found that crash
				return err
			}
		}
	}
	return nil
}

func (r readings) gain() result.Gain {
	g := result.Gain{Ops: map[unit.Op]result.OpGain{}}
	both := [2][]float64{make([]float64, stats.MinRounds), make([]float64, stats.MinRounds)}
	for op, timings := range r {
		var ns [2][]float64
		var costs [2]result.Cost
		for after, rounds := range timings {
			var allocs, bytes []float64
			for round, t := range rounds {
				ns[after], allocs, bytes = append(ns[after], t.NS), append(allocs, t.Allocs), append(bytes, t.AllocBytes)
				both[after][round] += t.NS
			}
			costs[after] = result.Cost{NS: stats.Median(ns[after]).Median, Allocs: stats.Median(allocs).Median, AllocBytes: stats.Median(bytes).Median}
		}
		g.Ops[op] = result.OpGain{Before: costs[0], After: costs[1], Time: ratioOf(ns)}
	}
	g.Time = new(ratioOf(both))
	return g
}

func ratioOf(ns [2][]float64) result.Ratio {
	e := stats.Ratio(ns[1], ns[0])
	return result.Ratio{Median: e.Median, Low: &e.Low, High: &e.High}
}
