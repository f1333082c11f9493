package measure

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// Two revisions get enough rounds for a verdict to stand among hundreds. A row then goes on
// until its change is known well enough, so a noisy machine costs time and not truth.
const (
	pairedRowTime      = 60 * time.Millisecond // for both together
	pairedTime         = 28 * time.Second
	fewestPairedRounds = 24

	closeEnough = 0.02 // the half of a ratio's 95% interval
	noChange    = 0.06 // an interval within this of 1 needs no more rounds either
)

// TimeBeside is [Timer.Time] for two workers. They take turns, so that a row's nth sample on
// one side can be held against its nth on the other. Only the settings that both have are timed.
func (t Timer) TimeBeside(ctx context.Context, rows []result.Row, other Timer, otherRows []result.Row) error {
	own, others := t.groups(rows), other.groups(otherRows)
	for n, g := range own {
		i := slices.IndexFunc(others, func(o *group) bool { return o.Setting == g.Setting })
		if i < 0 {
			continue
		}
		timers, pair := [2]Timer{t, other}, [2]*group{g, others[i]}
		for start := time.Now(); t.wantsAnother(pair, time.Since(start)); {
			share := min(float64(time.Since(start))/float64(pairedTime), float64(g.done)/fewestPairedRounds, 1)
			t.Progress((float64(n)+share)/float64(len(own)), fmt.Sprintf("%s, round %d", g.Mode, g.done+1))
			if err := roundInStep(ctx, timers, pair); err != nil {
				return err
			}
		}
		summarizeAll(g.benchmarks, t.Baseline, nil)
		summarizeAll(others[i].benchmarks, t.Baseline, nil)
	}
	return nil
}

// roundInStep runs a round on each side at once, a turn of one and then a turn of the other.
// The machine's speed changes by tenths within a round, but hardly within a turn.
func roundInStep(ctx context.Context, timers [2]Timer, pair [2]*group) error {
	b := &baton{Cond: sync.Cond{L: new(sync.Mutex)}, next: pair[0].done % 2} // each goes first as often
	both, ctx := errgroup.WithContext(ctx)
	for side, t := range timers {
		run := t.Run
		t.Job.Paced = true
		t.Run = func(ctx context.Context, job protocol.Job, cpu int, each func(protocol.Event)) error {
			return run(ctx, job, cpu, func(e protocol.Event) {
				if each(e); e.Waits {
					b.await(side)
				}
			})
		}
		both.Go(func() error {
			defer b.leave(side)
			pair[side].TimeEach = pairedRowTime
			err := t.round(ctx, pair[side])
			pair[side].done++
			return err
		})
	}
	return both.Wait()
}

// A baton lets one of two sides run at a time.
type baton struct {
	sync.Cond
	waiting, gone [2]bool
	next          int
}

// await ends a side's turn, and returns when it is to take the next.
func (b *baton) await(side int) {
	b.L.Lock()
	defer b.L.Unlock()
	other := 1 - side
	b.waiting[side] = true
	b.Broadcast()
	for !b.gone[other] && (!b.waiting[other] || b.next != side) {
		b.Wait()
	}
	b.waiting[side], b.next = false, other
}

func (b *baton) leave(side int) {
	b.L.Lock()
	defer b.L.Unlock()
	b.gone[side] = true
	b.Broadcast()
}

// wantsAnother reports whether there is to be another round, and retires the rows that need none.
func (t Timer) wantsAnother(pair [2]*group, spent time.Duration) bool {
	if done := pair[0].done; t.Rounds > 0 || done < fewestPairedRounds {
		return done < cmp.Or(t.Rounds, fewestPairedRounds)
	}
	for side, g := range pair {
		others := pair[1-side].benchmarks
		for _, b := range g.benchmarks {
			i := slices.IndexFunc(others, func(o *benchmark) bool { return o.ID() == b.ID() && o.Mode == b.Mode })
			b.retired = i < 0 || len(b.rounds) < g.done || len(others[i].rounds) < g.done || settled(b, others[i])
		}
	}
	return spent < pairedTime && slices.ContainsFunc(pair[0].benchmarks, func(b *benchmark) bool { return !b.retired })
}

// settled reports whether more rounds would tell nothing new of a row on two sides.
func settled(a, b *benchmark) bool {
	for _, op := range []unit.Op{a.Spec().Encode, a.Spec().Decode} {
		// Whichever side asks, the answer has to be the same.
		for _, r := range []stats.Estimate{stats.Ratio(a.samples(op), b.samples(op)), stats.Ratio(b.samples(op), a.samples(op))} {
			if r.High-r.Low > 2*closeEnough*r.Median && (r.Low < 1-noChange || r.High > 1+noChange) {
				return false
			}
		}
	}
	return true
}
