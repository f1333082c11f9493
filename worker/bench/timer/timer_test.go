package timer

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"time"
)

// simulated is a machine that stops for a millisecond after each megabyte allocated, which is
// when its small heap is 85% full.
type simulated struct {
	now    time.Duration
	heap   Heap
	cycles int
	usage  Usage
	pooled uint64 // the bytes in pools, which outlive one collection

	queued, slept time.Duration // time in which it used no core
	stall         time.Duration // is added to two collections in three
	shared        bool          // whether another machine is using its core
}

func (m *simulated) Now() time.Duration { return m.now }
func (m *simulated) CPU() time.Duration { return m.now - m.queued - m.slept }
func (m *simulated) Queue() Queue       { return Queue{Time: m.queued} }
func (m *simulated) Heap() Heap {
	return Heap{Live: m.heap.Live, Size: m.heap.Live + m.heap.Size, Goal: m.heap.Live + 1_176_471}
}
func (m *simulated) ProbeSpeed() time.Duration { return m.slowed(time.Millisecond, 2) }
func (m *simulated) SetGCPercent(int)          {}
func (m *simulated) Usage() Usage {
	m.usage.Cycles = uint32(m.cycles)
	return m.usage
}

func (m *simulated) Collect() (wall, cpu time.Duration) {
	wall, m.heap, m.pooled = time.Millisecond, Heap{Live: m.pooled}, 0
	if m.cycles++; m.cycles%3 > 0 {
		wall += m.stall
	}
	m.now += wall
	return wall, wall
}

func (m *simulated) slowed(cost time.Duration, factor float64) time.Duration {
	if m.shared {
		return time.Duration(factor * float64(cost))
	}
	return cost
}

func (m *simulated) work(cost time.Duration, bytes uint64) {
	m.now += m.slowed(cost, 1.8)
	m.usage.Allocs += min(bytes, 1)
	m.usage.AllocBytes += bytes
	for m.heap.Size += bytes; m.heap.Size >= 1e6; {
		over := m.heap.Size - 1e6
		m.Collect()
		m.heap.Size = over
	}
}

func benchmarkOf(iteration func() error) Benchmark {
	return Benchmark{Ops: func(int, int) []Op {
		return []Op{{Name: "op", Run: func(iterations int) (err error) {
			for ; iterations > 0 && err == nil; iterations-- {
				err = iteration()
			}
			return err
		}}}
	}}
}

// benchmark returns a benchmark whose one record takes the given time and bytes.
func (m *simulated) benchmark(cost time.Duration, bytes uint64) Benchmark {
	return benchmarkOf(func() error { m.work(cost, bytes); return nil })
}

func round(m *simulated, benchmarks ...Benchmark) []Outcome {
	return Round{Benchmarks: benchmarks, Records: 1, PerRecord: true, Portions: 1, TimeEach: 200 * time.Millisecond, First: true, Order: rand.New(rand.NewPCG(1, 1)), Begin: func(int) {}}.Run(m)
}

func TestEachBenchmarkPaysForItsOwnGarbage(t *testing.T) {
	m := new(simulated)
	// In a long loop, this collector would cost a nanosecond for each byte.
	want := []float64{1000, 2000, 1100, 5.4e6}
	for i, o := range round(m, m.benchmark(time.Microsecond, 0), m.benchmark(time.Microsecond, 1000), m.benchmark(time.Microsecond, 100), m.benchmark(3*time.Millisecond, 2.4e6)) {
		got := o.Timings[0]
		if math.Abs(got.NS/want[i]-1) > 0.001 || math.Abs(got.CPUNS/want[i]-1) > 0.001 || got.Allocs != float64(min(i, 1)) {
			t.Errorf("benchmark %d: %+v, want %.0f ns", i, got, want[i])
		}
	}
}

func TestPoolsAreFullWhenTheClockStarts(t *testing.T) {
	m := new(simulated)
	lastUse := -2
	pooled := benchmarkOf(func() error {
		if m.cycles >= lastUse+2 { // a sync.Pool outlives one collection
			m.work(5*time.Millisecond, 200_000)
		}
		lastUse = m.cycles
		m.work(20*time.Millisecond, 0)
		return nil
	})
	out := round(m, pooled, m.benchmark(20*time.Millisecond, 900_000), m.benchmark(20*time.Millisecond, 900_000))
	if got := out[0].Timings[0]; got.NS != 20e6 || got.AllocBytes != 0 || out[0].Steady != nil || out[1].Steady == nil {
		t.Errorf("got %+v", out)
	}
}

func TestAnEncodersPoolsAreGoneBeforeItsDecoderRuns(t *testing.T) {
	m := new(simulated)
	lastUse := -2
	encode := benchmarkOf(func() error {
		if m.cycles >= lastUse+2 {
			m.work(0, 1000)
		}
		lastUse = m.cycles
		m.work(20*time.Millisecond, 0)
		return nil
	})
	decode := benchmarkOf(func() error {
		if m.work(20*time.Millisecond, 0); m.cycles < lastUse+2 {
			return errors.New("the pool is still there")
		}
		return nil
	})
	if out := round(m, Benchmark{Ops: func(int, int) []Op { return append(encode.Ops(0, 1), decode.Ops(0, 1)...) }}); out[0].Err != nil {
		t.Error(out[0].Err)
	}
}

func TestEveryRecordWeighsTheSameInPortionsThatFillASample(t *testing.T) {
	for each, wantLargest := range map[time.Duration]int{time.Microsecond: 21, 120 * time.Microsecond: 6, time.Millisecond: 3} {
		m := new(simulated)
		largest := 0
		lastIsCostly := Benchmark{Ops: func(from, to int) []Op {
			largest = max(largest, to-from)
			return m.benchmark(each*time.Duration(to-from+to/21*42), 0).Ops(0, 1)
		}}
		out := Round{Benchmarks: []Benchmark{lastIsCostly}, Records: 21, Portions: 8, TimeEach: time.Second, Order: rand.New(rand.NewPCG(1, 1)), Begin: func(int) {}}.Run(m)
		if got := out[0].Timings[0].NS; math.Abs(got-3*float64(each)) > 0.01 || largest != wantLargest {
			t.Errorf("a mean of %v came to %v ns, in portions of up to %d", 3*each, got, largest)
		}
	}
}

func TestOnlyAWaitForACoreIsLeftOut(t *testing.T) {
	m := new(simulated)
	waiting := func(kind *time.Duration) Benchmark {
		return benchmarkOf(func() error {
			m.work(3*time.Millisecond, 0)
			*kind += 2 * time.Millisecond
			return nil
		})
	}
	behindItsServer := Benchmark{Ops: func(int, int) []Op {
		ops := waiting(&m.queued).Ops(0, 1)
		ops[0].Waits = true
		return ops
	}}
	for i, o := range round(m, waiting(&m.queued), waiting(&m.slept), behindItsServer) {
		if want := []float64{1e6, 3e6, 3e6}[i]; o.Timings[0].NS != want {
			t.Errorf("benchmark %d: %v ns, want %v", i, o.Timings[0].NS, want)
		}
	}
}

func TestBenchmarksTakeEqualTurnsInShuffledOrder(t *testing.T) {
	order := func(seed uint64) []int {
		m := new(simulated)
		var slots []int
		benchmarks := []Benchmark{m.benchmark(time.Microsecond, 1000), m.benchmark(time.Microsecond, 0), m.benchmark(5*time.Microsecond, 2000)}
		begin := func(benchmark int) { slots = append(slots, benchmark) }
		Round{Benchmarks: benchmarks, Records: 2, Portions: 2, TimeEach: 100 * time.Millisecond, Order: rand.New(rand.NewPCG(seed, 0)), Begin: begin}.Run(m)
		return slots
	}
	slots := order(1)
	if len(slots) < 15 {
		t.Fatalf("only %d time slots", len(slots))
	}
	for pass := range slices.Chunk(slots, 3) {
		if !slices.Equal(slices.Sorted(slices.Values(pass)), []int{0, 1, 2}) {
			t.Fatalf("a pass was %v", pass)
		}
	}
	if !slices.Equal(slots, order(1)) || slices.Equal(slots, order(2)) {
		t.Error("the order must follow from the seed")
	}
}

func TestTheBaselineGetsMoreTurnsAmongManyBenchmarks(t *testing.T) {
	for benchmarks, want := range map[int]int{9: 1, 10: 2, 35: 4} {
		m, slots := new(simulated), make([]int, benchmarks)
		r := Round{Records: 1, Portions: 1, TimeEach: 10 * time.Millisecond, Order: rand.New(rand.NewPCG(1, 1)), Begin: func(i int) { slots[i]++ }}
		r.Benchmarks = slices.Repeat([]Benchmark{m.benchmark(time.Microsecond, 0)}, benchmarks)
		r.Benchmarks[0].Baseline = true
		if ns := r.Run(m)[0].Timings[0].NS; ns != 1000 || slots[0] != want*slots[1] || slots[1] != slots[benchmarks-1] {
			t.Errorf("among %d benchmarks it took %.0f ns, in time slots %v", benchmarks, ns, slots)
		}
	}
}

func TestAnErrorCostsItsBenchmarkOnly(t *testing.T) {
	m := new(simulated)
	out := round(m, benchmarkOf(func() error { return errors.New("no") }), m.benchmark(time.Microsecond, 0))
	if out[0].Err == nil || out[0].Timings != nil || out[1].Err != nil || out[1].Timings[0].NS != 1000 {
		t.Errorf("got %+v", out)
	}
}

func TestAStalledCollectionIsNobodysBill(t *testing.T) {
	m := &simulated{stall: 5 * time.Millisecond}
	if got := round(m, m.benchmark(time.Microsecond, 1000))[0].Timings[0].NS; math.Abs(got-2000) > 1 {
		t.Errorf("got %v ns, want 2000", got)
	}
	if got := charge(1e6, -0.5, 1e9); got != 5e5 {
		t.Errorf("a refund left %v ns of a millisecond", got)
	}
}

func TestOnlyCollectionsThatWaitedAreLeftOut(t *testing.T) {
	const us = time.Microsecond
	for name, c := range map[string]struct{ kept, waited []time.Duration }{
		"a busy machine": {[]time.Duration{400 * us, 500 * us}, []time.Duration{2500 * us, 3000 * us, 4000 * us}},
		"a slow machine": {kept: []time.Duration{3000 * us, 4500 * us, 5500 * us}},
		"a coarse clock": {kept: []time.Duration{0, 500 * us, 1000 * us}},
	} {
		if got := unqueued(slices.Concat(c.waited, c.kept)); !slices.Equal(got, c.kept) {
			t.Errorf("%s: kept %v, want %v", name, got, c.kept)
		}
	}
}

func TestOtherBenchmarksTablesLeaveTheRoomAsItWas(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	for _, live := range []int{1 << 20, 2 << 20, 3 << 20} {
		tables := make([]byte, live)
		if room := newCollector(Host()).Heap().Room() / (1 << 20); room < 3.4 || room > 3.9 {
			t.Errorf("beside %d bytes there are %.2f MiB of room", live, room)
		}
		runtime.KeepAlive(tables)
	}
	if got := gcPercent(100 << 20); got != 100 {
		t.Errorf("a large heap gets GOGC=%d", got)
	}
}

func TestAPoolThatBothTrialIterationsMissedIsStillFound(t *testing.T) {
	m := new(simulated)
	// As when the goroutine changes processors between iterations, and can't reach what it put there.
	missing := benchmarkOf(func() error {
		m.work(20*time.Millisecond, 200_000)
		m.pooled = 100_000
		return nil
	})
	if out := round(m, missing, m.benchmark(20*time.Millisecond, 200_000)); out[0].Steady != nil || out[1].Steady == nil {
		t.Errorf("got %+v", out)
	}
}

func TestAShortIterationIsWarmBeforeItIsTimed(t *testing.T) {
	m, streak := new(simulated), 0
	warming := benchmarkOf(func() error {
		if streak++; streak <= 3 {
			m.work(10*time.Microsecond, 0)
		}
		m.work(30*time.Microsecond, 0)
		return nil
	})
	r := Round{Benchmarks: []Benchmark{warming}, Records: 1, Portions: 1, TimeEach: time.Second, Order: rand.New(rand.NewPCG(1, 1)), Begin: func(int) { streak = 0 }}
	if got := r.Run(m)[0].Timings[0].NS; got != 30_000 {
		t.Errorf("got %v ns", got)
	}
}

func TestShortIterationsThatFillTheHeapKeepTheirWarmUp(t *testing.T) {
	m := new(simulated)
	if out := round(m, m.benchmark(3*time.Millisecond, 900_000)); out[0].Steady != nil {
		t.Errorf("a long sample was taken for a long iteration: %+v", out)
	}
}

func TestAReaderThatKeepsNothingNeedsOneIterationInItsTrial(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		iteration time.Duration
		keeps     uint64
		steady    bool
	}{"a long iteration": {20 * ms, 0, true}, "a short iteration": {2 * ms, 0, false}, "a pool": {20 * ms, 50_000, false}} {
		m, iterations := new(simulated), 0
		reader := Op{Name: "op", Reads: true, Run: func(int) error {
			if iterations++; iterations == 1 && !c.steady {
				m.work(5*ms, 0) // which a warm-up spares the sample
			}
			m.work(c.iteration, 0)
			m.pooled = c.keeps
			return nil
		}}
		benchmarks := []Benchmark{{Ops: func(int, int) []Op { return []Op{reader} }}}
		got := Round{Benchmarks: benchmarks, Records: 1, Portions: 1, First: true, Order: rand.New(rand.NewPCG(1, 1)), Begin: func(int) {}}.Run(m)[0]
		if got.Timings[0].NS != float64(c.iteration) || (got.Steady != nil) != c.steady || (iterations == 1) != c.steady {
			t.Errorf("with %s, after %d iterations: %+v", name, iterations, got)
		}
	}
}
