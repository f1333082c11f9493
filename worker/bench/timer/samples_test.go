package timer

import (
	"math"
	"testing"
	"time"
)

func TestOnlyABriefExcessOverTheSameRecordsIsAnInterruption(t *testing.T) {
	const us = time.Microsecond
	usual := sample{wall: 500 * us, cpu: 500 * us, iterations: 1}
	warmUps := []sample{{wall: 2500 * us, iterations: 1, portion: 7}, {wall: 850 * us, iterations: 1, portion: 9}}
	for name, c := range map[string]struct {
		odd  sample
		want time.Duration
	}{
		"an interrupt":               {sample{wall: 800 * us}, 550 * us},
		"one after a faster warm-up": {sample{wall: 3300 * us, portion: 7}, 2750 * us},
		"a small excess":             {sample{wall: 540 * us}, 540 * us},
		"a long stall":               {sample{wall: 1600 * us}, 1600 * us},
		"costlier records":           {sample{wall: 800 * us, portion: 9}, 800 * us},
		"a wait for a server":        {sample{wall: 800 * us, mayStall: true}, 800 * us},
	} {
		c.odd.cpu, c.odd.iterations = c.odd.wall, 1
		got := undisturbed([]sample{usual, c.odd, usual, usual}, warmUps, []float64{1})
		if want := float64(3*usual.wall + c.want); math.Abs(got.wall-want) > 1 || math.Abs(got.cpu-want) > 1 {
			t.Errorf("with %s: %+v, want %.0f", name, got, want)
		}
	}
}

func TestARowPaysForWhatItDoesNowAndThen(t *testing.T) {
	const iteration, extra = 300 * time.Microsecond, 250 * time.Microsecond
	for name, stall := range map[string]func(m *simulated){
		"refills": func(m *simulated) { m.work(extra, 1) },
		"sleeps":  func(m *simulated) { m.work(extra, 0); m.slept += extra },
	} {
		m, iterations := new(simulated), 0
		everyFifth := benchmarkOf(func() error {
			if iterations++; iterations%5 == 0 {
				stall(m)
			}
			m.work(iteration, 0)
			return nil
		})
		if got, want := round(m, everyFifth)[0].Timings[0].NS, float64(iteration+extra/5); math.Abs(got/want-1) > 0.01 {
			t.Errorf("one that %s takes %.0f ns, want %.0f", name, got, want)
		}
	}
}
