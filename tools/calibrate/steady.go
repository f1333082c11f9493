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

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/bench"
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
	return repeat(l, "message", 20, 12, 30)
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
	runs, slowest, err := l.repeated(5, args)
	if err != nil {
		return err
	}
	l.verdict("the slowest run", slowest, seconds, " s")
	all := spreads(runs, func(result.Row) bool { return true })
	l.verdict("the median spread", stats.Median(all).Median, median, "%")
	if worst > 0 {
		l.verdict("the worst spread", slices.Max(all), worst, "%")
	}
	return nil
}

// repeatDefault is [repeat] for the run that has no flags.
func repeatDefault(l *lab) error {
	if err := l.build("users"); err != nil {
		return err
	}
	runs, slowest, err := l.repeated(4, []string{"users"})
	if err != nil {
		return err
	}
	median := func(counts func(result.Row) bool) float64 { return stats.Median(spreads(runs, counts)).Median }
	in := func(mode unit.Mode) float64 { return median(func(r result.Row) bool { return r.Mode == mode }) }
	detail("the host's own speed moved by %.0f%% between the runs", hostSpread(runs))
	l.verdict("the slowest run", slowest, 60, " s")
	l.verdict("the median spread in message", in(bench.Message), 5, "%")
	l.verdict("the median spread in batch", in(bench.Batch), 10, "%")
	detail("without the rows that were screened out: %.1f%%", median(func(r result.Row) bool { return r.Mode == bench.Batch && !r.Screened }))
	l.verdict("the median spread in redis", in(bench.Redis), 10, "%")
	return nil
}

// hostSpread returns how far apart the runs' typical times in message mode are, in percent. A host
// that is busy for a whole run slows the libraries unequally, and more rounds can't mend that.
func hostSpread(runs []*result.Document) float64 {
	var levels []float64
	for _, d := range runs {
		var logs []float64
		for _, r := range d.Rows {
			if r.Mode == bench.Message && r.Rounds() > 0 {
				logs = append(logs, math.Log(r.RoundTrip()))
			}
		}
		levels = append(levels, math.Exp(stats.Mean(logs)))
	}
	return 100 * (slices.Max(levels)/slices.Min(levels) - 1)
}

// repeated runs a command so many times. It returns the results, and the seconds of the slowest.
func (l *lab) repeated(times int, args []string) (runs []*result.Document, slowest float64, err error) {
	for range times {
		d, took, err := l.run(args...)
		if err != nil {
			return nil, 0, err
		}
		runs, slowest = append(runs, d), max(slowest, took)
	}
	return runs, slowest, nil
}

// spreads returns how far each ratio moved, in percent, for the rows that count in every run.
// They must be of one mode. If there are none, it returns one NaN.
func spreads(runs []*result.Document, counts func(result.Row) bool) (all []float64) {
	ratios := readings{}
	for _, d := range runs {
		for _, r := range d.Rows {
			encode, decode := r.Spec().Encode, r.Spec().Decode
			for _, op := range []unit.Op{encode, decode} {
				if b := (benchmark{r.Name(), op}); r.ID() != d.Baseline && r.Rounds() > 0 && counts(r) {
					ratios[b] = append(ratios[b], r.Ops[op].Ratio.Median)
				}
			}
		}
	}
	for b, figures := range ratios {
		if len(figures) == len(runs) {
			all = append(all, ratios.spread(b))
		}
	}
	if all == nil {
		return []float64{math.NaN()}
	}
	return all
}
