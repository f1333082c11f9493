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
	ratios, slowest := map[string][]float64{}, 0.0
	for range 5 {
		d, took, err := l.run(args...)
		if err != nil {
			return err
		}
		slowest = max(slowest, took)
		for _, r := range d.Rows {
			if r.ID() != d.Baseline && r.Rounds() > 0 {
				ratios[r.Name()+" encode"] = append(ratios[r.Name()+" encode"], r.Encoding().Ratio.Median)
				ratios[r.Name()+" decode"] = append(ratios[r.Name()+" decode"], r.Decoding().Ratio.Median)
			}
		}
	}
	var spreads []float64
	for _, r := range ratios {
		spreads = append(spreads, 100*(slices.Max(r)/slices.Min(r)-1))
	}
	if len(spreads) == 0 {
		spreads = []float64{math.NaN()}
	}
	l.verdict("the slowest run", slowest, seconds, " s")
	l.verdict("the median spread", stats.Median(spreads).Median, median, "%")
	if worst > 0 {
		l.verdict("the worst spread", slices.Max(spreads), worst, "%")
	}
	return nil
}
