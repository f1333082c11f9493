package measure

import (
	"context"
	"fmt"
	"slices"
	"time"

	"serbench/internal/result"
)

// The rounds of two revisions are short, so that each is close in time to its counterpart.
// There are enough of them for a verdict to stand among hundreds.
const (
	pairedRowTime      = 10 * time.Millisecond
	pairedTime         = 7 * time.Second
	fewestPairedRounds = 24
	mostPairedRounds   = 96
)

// TimeBeside is [Timer.Time] for two workers. They take turns, so that a row's nth sample on
// one side can be held against its nth on the other. Only the settings that both have are timed.
func (t Timer) TimeBeside(ctx context.Context, rows []result.Row, other Timer, otherRows []result.Row) error {
	own, others := groups(rows, 0), groups(otherRows, 0)
	for n, g := range own {
		i := slices.IndexFunc(others, func(o *group) bool { return o.Setting == g.Setting })
		if i < 0 {
			continue
		}
		timers, pair := [2]Timer{t, other}, [2]*group{g, others[i]}
		for start := time.Now(); t.wantsAnother(g.done, time.Since(start)); {
			share := min(float64(time.Since(start))/float64(pairedTime), float64(g.done)/fewestPairedRounds, 1)
			t.Progress((float64(n)+share)/float64(len(own)), fmt.Sprintf("%s, round %d", g.Mode, g.done+1))
			first := g.done % 2 // each goes first as often
			for _, side := range []int{first, 1 - first} {
				pair[side].rowTime = pairedRowTime
				if err := timers[side].round(ctx, pair[side]); err != nil {
					return err
				}
				pair[side].done++
			}
		}
		summarizeAll(g.benchmarks, t.Baseline)
		summarizeAll(others[i].benchmarks, t.Baseline)
	}
	return nil
}

func (t Timer) wantsAnother(done int, spent time.Duration) bool {
	if t.Rounds > 0 {
		return done < t.Rounds
	}
	return done < fewestPairedRounds || done < mostPairedRounds && spent < pairedTime
}
