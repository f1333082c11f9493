package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"serbench/internal/stats"
	"serbench/worker/unit"
)

// intervals counts how often the statistics get a known answer wrong.
func intervals(l *lab) error {
	var split, merged float64
	for seed := range 20 {
		d, _, err := l.run("colors", "-codecs=twina,twinb,slowed", fmt.Sprint("-seed=", seed))
		if err != nil {
			return err
		}
		a, errA := timed(d.Groups()[0], "twina")
		b, errB := timed(d.Groups()[0], "twinb")
		slowed, errSlowed := timed(d.Groups()[0], "slowed")
		if err := cmp.Or(errA, errB, errSlowed); err != nil {
			return err
		}
		if !stats.Tie(a.RoundTrips(), b.RoundTrips()) {
			split++
		}
		if stats.Tie(a.RoundTrips(), slowed.RoundTrips()) {
			merged++
		}
	}
	l.verdict("runs of 20 in which twins were told apart", split, 1, "")
	l.verdict("runs of 20 in which 10% slower was a tie", merged, 2, "")
	return nil
}

func repeatMessage(l *lab) error { return repeat(l, "message", 20, 5, 15) }

func repeatBatch(l *lab) error { return repeat(l, "batch", 30, 15, 0) }

func repeatBusy(l *lab) error {
	defer loadInBursts()()
	return repeat(l, "message", 20, 10, 25)
}

// loadInBursts starts two loops that each keep a core busy for half of the time.
func loadInBursts() (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	burst := func() time.Duration { return 20*time.Millisecond + rand.N(480*time.Millisecond) }
	for range 2 {
		go func() {
			for ctx.Err() == nil {
				for end := time.Now().Add(burst()); time.Now().Before(end); {
					runtime.KeepAlive(rand.Uint64())
				}
				time.Sleep(burst())
			}
		}()
	}
	return stop
}

// repeat runs the same thing five times, and sees how far each row's ratio to json moves.
// The targets are in seconds and percent; worst may be 0 for none.
func repeat(l *lab, mode string, seconds, median, worst float64) error {
	args := []string{"users", firstTen, "-mode=" + mode}
	if err := l.build(args...); err != nil {
		return err
	}
	spreads, slowest, err := l.spreads(5, args)
	if err != nil {
		return err
	}
	l.verdict("the slowest run", slowest, seconds, " s")
	l.verdict("the median spread", stats.Median(spreads(unit.Mode(mode))).Median, median, "%")
	if worst > 0 {
		l.verdict("the worst spread", slices.Max(spreads(unit.Mode(mode))), worst, "%")
	}
	return nil
}

// repeatDefault is [repeat] for the run that has no flags.
func repeatDefault(l *lab) error {
	if err := l.build("users"); err != nil {
		return err
	}
	spreads, slowest, err := l.spreads(4, []string{"users"})
	if err != nil {
		return err
	}
	l.verdict("the slowest run", slowest, 60, " s")
	l.verdict("the median spread in message", stats.Median(spreads(unit.Message)).Median, 5, "%")
	l.verdict("the median spread in batch", stats.Median(spreads(unit.Batch)).Median, 10, "%")
	l.verdict("the median spread in redis", stats.Median(spreads(unit.Redis)).Median, 10, "%")
	return nil
}

// spreads runs a command so many times. It returns the seconds of the slowest, and a function
// that gives for a mode how far each ratio moved, in percent.
func (l *lab) spreads(runs int, args []string) (in func(unit.Mode) []float64, slowest float64, err error) {
	ratios := map[unit.Mode]readings{}
	for range runs {
		d, took, err := l.run(args...)
		if err != nil {
			return nil, 0, err
		}
		slowest = max(slowest, took)
		for _, r := range d.Rows {
			if ratios[r.Mode] == nil {
				ratios[r.Mode] = readings{}
			}
			encode, decode := r.Mode.Ops()
			for _, op := range []unit.Op{encode, decode} {
				if b := (benchmark{r.Name(), op}); r.ID() != d.Baseline && r.Rounds() > 0 {
					ratios[r.Mode][b] = append(ratios[r.Mode][b], r.Ops[op].Ratio.Median)
				}
			}
		}
	}
	return func(mode unit.Mode) (spreads []float64) {
		for b := range ratios[mode] {
			spreads = append(spreads, ratios[mode].spread(b))
		}
		if spreads == nil {
			return []float64{math.NaN()}
		}
		return spreads
	}, slowest, nil
}
