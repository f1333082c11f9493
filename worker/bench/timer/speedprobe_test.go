package timer

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// twinsOnASharedCore returns how many times longer the slowest of some equal benchmarks reads than the
// fastest, if the core is shared for the first half of their time slots.
func twinsOnASharedCore(paced bool) float64 {
	const benchmarks = 20
	m, slots := new(simulated), 0
	r := Round{Records: 1, Portions: 1, Paced: paced, Order: rand.New(rand.NewPCG(1, 1))}
	r.Benchmarks = slices.Repeat([]Benchmark{m.benchmark(minSample, 0)}, benchmarks)
	r.Begin = func(int) { m.shared, slots = slots < benchmarks/2, slots+1 }
	var ns []float64
	for _, o := range r.Run(m) {
		ns = append(ns, o.Timings[0].NS)
	}
	slices.Sort(ns)
	return ns[benchmarks-2] / ns[0] // but for the one at whose end the speed changed
}

func TestASharedCoreIsNobodysBill(t *testing.T) {
	if got := twinsOnASharedCore(false); got > 1.01 {
		t.Errorf("equal benchmarks are %.2f times apart", got)
	}
	if got := twinsOnASharedCore(true); math.Abs(got-1.8) > 0.001 {
		t.Errorf("paced benchmarks were scaled, to %.2f times apart", got)
	}
}

func TestASampleIsScaledByTheSpeedThatItMet(t *testing.T) {
	m, iterations := new(simulated), 0
	// The core is shared during the warm-up of one and the sample of the other.
	changing := func(toShared bool) Benchmark {
		return benchmarkOf(func() error {
			m.work(3*time.Millisecond, 0)
			if iterations++; iterations%2 == 1 {
				m.shared = toShared
			}
			return nil
		})
	}
	r := Round{Benchmarks: []Benchmark{changing(false), changing(true)}, Records: 1, Portions: 1, TimeEach: time.Second, Order: rand.New(rand.NewPCG(1, 1))}
	r.Begin = func(i int) { m.shared = i == 0 }
	out := r.Run(m)
	if got := out[1].Timings[0].NS / out[0].Timings[0].NS; math.Abs(got-1) > 0.05 {
		t.Errorf("equal benchmarks are %.2f times apart", got)
	}
}

func TestTheSpeedProbeIsNotReadWhileTheCollectorMayBeAtWork(t *testing.T) {
	for bytes, want := range map[uint64]int{100_000: 2, 900_000: 1, 1_100_000: 1} {
		m := new(simulated)
		r, op := &rig{collector: newCollector(m)}, m.benchmark(time.Millisecond, bytes).Ops(0, 1)[0]
		tally := newTally(op, true)
		if err := tally.sample(r, op, 0, 1); err != nil || len(r.readings) != want {
			t.Errorf("an iteration of %d bytes has %d readings, want %d: %v", bytes, len(r.readings), want, err)
		}
		if got := tally.samples[0].mayStall; got != (bytes > 1e6) {
			t.Errorf("an iteration of %d bytes may stall: %v", bytes, got)
		}
	}
}

func TestTheSpeedProbeIsHeededOnlyWhereItTellsSomething(t *testing.T) {
	steady := slices.Repeat([]time.Duration{1000, 1080}, 10)
	for name, readings := range map[string][]time.Duration{
		"a steady machine": steady,
		"an interruption":  append(steady, 50_000),
		"a coarse clock":   slices.Repeat([]time.Duration{0, 0, 500_000}, 10),
	} {
		if got := slowness(readings); slices.Min(got) != 1 || slices.Max(got) != 1 {
			t.Errorf("%s scales samples by %v", name, got)
		}
	}

	const ms = time.Millisecond
	for s, want := range map[sample]float64{
		{wall: ms / 5, cpu: ms / 4}:       0.25, // the collector's core adds nothing
		{wall: ms / 5, cpu: ms / 25}:      0.85, // it slept
		{wall: 50 * ms, cpu: 50 * ms}:     0.5,  // its middle is unknown
		{wall: 9000 * ms, cpu: 9000 * ms}: 1,
	} {
		if got := s.toMeanSpeed(4); math.Abs(got-want) > 0.01 {
			t.Errorf("%+v at a quarter of the speed is scaled by %v, want %v", s, got, want)
		}
	}
}

func TestTheSpeedProbeMakesNoGarbage(t *testing.T) {
	if allocs := testing.AllocsPerRun(10, func() { probeSpeed() }); allocs != 0 {
		t.Errorf("it allocates %v times", allocs)
	}
}
