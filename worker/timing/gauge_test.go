package timing

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// twinsOnASharedCore returns how many times longer the slowest of some equal rows reads than the
// fastest, if the core is shared for the first half of their turns.
func twinsOnASharedCore(paced bool) float64 {
	const rows = 20
	m, turns := new(simulated), 0
	r := Round{Records: 1, Portions: 1, Paced: paced, Order: rand.New(rand.NewPCG(1, 1))}
	r.Rows = slices.Repeat([]Row{m.row(time.Millisecond, 0)}, rows)
	r.Begin = func(int) { m.shared, turns = turns < rows/2, turns+1 }
	var ns []float64
	for _, o := range r.Run(m) {
		ns = append(ns, o.Timings[0].NS)
	}
	slices.Sort(ns)
	return ns[rows-2] / ns[0] // but for the one at whose end the speed changed
}

func TestASharedCoreIsNobodysBill(t *testing.T) {
	if got := twinsOnASharedCore(false); got > 1.01 {
		t.Errorf("equal rows are %.2f times apart", got)
	}
	if got := twinsOnASharedCore(true); math.Abs(got-1.62) > 0.001 {
		t.Errorf("paced rows were scaled, to %.2f times apart", got)
	}
}

func TestTheGaugeIsHeededOnlyWhereItTellsSomething(t *testing.T) {
	steady := slices.Repeat([]time.Duration{1000, 1080}, 10)
	for name, readings := range map[string][]time.Duration{
		"a steady machine": steady,
		"an interruption":  append(steady, 50_000),
		"a coarse clock":   slices.Repeat([]time.Duration{0, 0, 500_000}, 10),
	} {
		if got := slowness(readings); slices.Min(got) != 1 || slices.Max(got) != 1 {
			t.Errorf("%s scales slices by %v", name, got)
		}
	}

	const ms = time.Millisecond
	for s, want := range map[slice]time.Duration{
		{wall: 10 * ms, cpu: 15 * ms, laps: 5}:     ms,       // the collector's core adds nothing
		{wall: 10 * ms, cpu: 2 * ms, laps: 1}:      9 * ms,   // it slept
		{wall: 1000 * ms, cpu: 1000 * ms, laps: 1}: 900 * ms, // its middle is unknown
	} {
		if got := s.lap(s.toMeanSpeed(2)).wall; math.Abs(got-float64(want)) > 1 {
			t.Errorf("%+v at half speed is %v ns, want %v", s, got, want)
		}
	}
}

func TestTheGaugeMakesNoGarbage(t *testing.T) {
	if allocs := testing.AllocsPerRun(10, func() { readGauge() }); allocs != 0 {
		t.Errorf("it allocates %v times", allocs)
	}
}
