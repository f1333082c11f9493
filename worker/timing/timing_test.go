package timing

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// simulated is a machine that stops for a millisecond after each megabyte allocated.
type simulated struct {
	now    time.Duration
	heap   Heap
	cycles int
	usage  Usage
}

func (m *simulated) Now() time.Duration { return m.now }
func (m *simulated) CPU() time.Duration { return 2 * m.now }
func (m *simulated) Heap() Heap         { return Heap{Size: m.heap.Size, Goal: 1e6} }
func (m *simulated) Usage() Usage       { return m.usage }

func (m *simulated) Collect() {
	m.now += time.Millisecond
	m.heap = Heap{}
	m.cycles++
}

func (m *simulated) work(cost time.Duration, bytes uint64) {
	m.now += cost
	m.usage.Allocs += min(bytes, 1)
	m.usage.AllocBytes += bytes
	for m.heap.Size += bytes; m.heap.Size >= 1e6; {
		over := m.heap.Size - 1e6
		m.Collect()
		m.heap.Size = over
	}
}

func rowOf(lap func() error) Row {
	return Row{Records: 1, Turn: func() []Op {
		return []Op{{Name: "op", Run: func(laps int) (err error) {
			for ; laps > 0 && err == nil; laps-- {
				err = lap()
			}
			return err
		}}}
	}}
}

// row returns a row whose one record takes the given time and bytes.
func (m *simulated) row(cost time.Duration, bytes uint64) Row {
	return rowOf(func() error { m.work(cost, bytes); return nil })
}

func round(m *simulated, rows ...Row) []Outcome {
	return Round(m, rows, 200*time.Millisecond, rand.New(rand.NewPCG(1, 1)), func(int) {})
}

func TestEachRowPaysForItsOwnGarbage(t *testing.T) {
	m := new(simulated)
	// In a long loop, this collector would cost a nanosecond for each byte.
	want := []float64{1000, 2000, 1100, 5.4e6}
	for i, o := range round(m, m.row(time.Microsecond, 0), m.row(time.Microsecond, 1000), m.row(time.Microsecond, 100), m.row(3*time.Millisecond, 2.4e6)) {
		got := o.Timings[0]
		if math.Abs(got.NS/want[i]-1) > 0.001 || math.Abs(got.CPUNS/want[i]-2) > 0.002 || got.Allocs != float64(min(i, 1)) || !got.Steady {
			t.Errorf("row %d: %+v, want %.0f ns", i, got, want[i])
		}
	}
}

func TestPoolsAreFullWhenTheClockStarts(t *testing.T) {
	m := new(simulated)
	lastUse := -2
	pooled := rowOf(func() error {
		if m.cycles >= lastUse+2 { // a sync.Pool outlives one collection
			m.work(5*time.Millisecond, 200_000)
		}
		lastUse = m.cycles
		m.work(2*time.Millisecond, 0)
		return nil
	})
	if got := round(m, pooled, m.row(time.Microsecond, 0))[0].Timings[0]; got.NS != 2e6 || got.AllocBytes != 0 || got.Steady {
		t.Errorf("got %+v", got)
	}
}

func TestRowsTakeEqualTurnsInShuffledOrder(t *testing.T) {
	order := func(seed uint64) []int {
		m := new(simulated)
		var turns []int
		rows := []Row{m.row(time.Microsecond, 1000), m.row(time.Microsecond, 0), m.row(5*time.Microsecond, 2000)}
		Round(m, rows, 100*time.Millisecond, rand.New(rand.NewPCG(seed, 0)), func(row int) { turns = append(turns, row) })
		return turns
	}
	turns := order(1)
	if len(turns) < 15 {
		t.Fatalf("only %d turns", len(turns))
	}
	for pass := range slices.Chunk(turns, 3) {
		if !slices.Equal(slices.Sorted(slices.Values(pass)), []int{0, 1, 2}) {
			t.Fatalf("a pass was %v", pass)
		}
	}
	if !slices.Equal(turns, order(1)) || slices.Equal(turns, order(2)) {
		t.Error("the order must follow from the seed")
	}
}

func TestAnErrorCostsItsRowOnly(t *testing.T) {
	m := new(simulated)
	out := round(m, rowOf(func() error { return errors.New("no") }), m.row(time.Microsecond, 0))
	if out[0].Err == nil || out[0].Timings != nil || out[1].Err != nil || out[1].Timings[0].NS != 1000 {
		t.Errorf("got %+v", out)
	}
}

func TestAStalledCollectionCannotMakeATimeNegative(t *testing.T) {
	if got := charge(time.Millisecond, time.Second, -0.5); got != 750_000 {
		t.Errorf("a refund left %v ns of a millisecond", got)
	}
	if got := charge(time.Millisecond, 4*time.Millisecond, 0.5); got != 3e6 {
		t.Errorf("a charge made it %v ns", got)
	}
}
