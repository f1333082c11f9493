package timer

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestBenchmarksPayTheSameForARequestAndForAByte(t *testing.T) {
	// The server takes 1,000 ns, and 1 ns a byte. Chance adds 400 to one benchmark's, and spares another's.
	calls := func(bytes int, work, luck time.Duration) Calls {
		wait := 1000 + time.Duration(bytes) + luck
		return Calls{Request: "SET", Bytes: bytes, Waits: []time.Duration{wait}, Whole: []time.Duration{wait + work}, idle: []time.Duration{1000}}
	}
	fast, slow, large := calls(100, 10, 400), calls(100, 50, -400), calls(5000, 10, 0)
	l := fitLinks([]runner{{tallies: []tally{{calls: fast}, {calls: slow}}}, {tallies: []tally{{calls: large}, {}}}})["SET"]
	if got := [3]float64{fast.each(l), slow.each(l), large.each(l)}; got != [3]float64{1110, 1150, 6010} {
		t.Errorf("got %v", got)
	}
}

func TestABareCallTakesItsTimesFromTheWholeOne(t *testing.T) {
	m, bareSamples := new(simulated), 0
	op := func(work time.Duration, ran *int) Op {
		calls := &Calls{Request: "SET", Idle: func() error { return nil }}
		return Op{Steady: true, Waits: true, Calls: calls, Run: func(int) error {
			*ran++
			m.work(time.Millisecond+work, 0)
			calls.Waits, calls.Whole, calls.Bytes = []time.Duration{time.Millisecond}, []time.Duration{time.Millisecond + work}, 100
			return nil
		}}
	}
	benchmark := Benchmark{Ops: func(int, int) []Op {
		whole, bare := op(time.Microsecond, new(int)), op(0, &bareSamples)
		whole.Name, bare.Name, bare.Once, bare.Calls = "set", "set_io", true, nil
		return []Op{whole, bare}
	}}
	got := Round{Benchmarks: []Benchmark{benchmark}, Records: 4, Portions: 4, Order: rand.New(rand.NewPCG(1, 1)), Begin: func(int) {}}.Run(m)[0]
	whole, bare := got.Timings[0], got.Waits["set"]
	if bareSamples != 1 || math.Abs(whole.NS-bare.NS-1000) > 0.01 || !slices.Equal(bare.Latencies, slices.Repeat([]time.Duration{time.Millisecond}, 4)) {
		t.Errorf("after %d bare samples: %+v", bareSamples, got)
	}
}
