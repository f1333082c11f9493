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
	now     time.Duration
	garbage uint64
	heap    Heap
	usage   Usage
}

func (m *simulated) Now() time.Duration { return m.now }
func (m *simulated) Heap() Heap         { return m.heap }
func (m *simulated) Usage() Usage       { return m.usage }

func (m *simulated) Collect() {
	m.now += time.Millisecond
	m.garbage = 0
	m.heap.Cycles++
}

// row returns a row whose one record takes the given time and bytes.
func (m *simulated) row(cost time.Duration, bytes uint64) Row {
	run := func(laps int) error {
		for range laps {
			m.now += cost
			if bytes > 0 {
				m.usage.Allocs++
			}
			m.usage.AllocBytes += bytes
			m.heap.Allocated += bytes
			if m.garbage += bytes; m.garbage >= 1e6 {
				m.Collect()
			}
		}
		return nil
	}
	return Row{Records: 1, Turn: func() ([]Op, error) { return []Op{{"op", run}}, nil }}
}

func TestEachRowPaysForItsOwnGarbage(t *testing.T) {
	m := new(simulated)
	rows := []Row{m.row(time.Microsecond, 0), m.row(time.Microsecond, 1000), m.row(time.Microsecond, 100), m.row(3*time.Millisecond, 400_000)}
	// The collector costs a nanosecond for each byte; the last row fills it in 3 laps.
	want := []float64{1000, 2000, 1100, 3e6 + 1e6/3.0}
	for i, o := range Round(m, rows, 200*time.Millisecond, rand.New(rand.NewPCG(1, 1)), func(int) {}) {
		got := o.Timings[0]
		if math.Abs(got.NS/want[i]-1) > 0.02 {
			t.Errorf("row %d: %.0f ns, want %.0f", i, got.NS, want[i])
		}
		if wantAllocs := float64(min(i, 1)); got.Allocs != wantAllocs {
			t.Errorf("row %d: %v allocations, want %v", i, got.Allocs, wantAllocs)
		}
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
	broken := Row{Records: 1, Turn: func() ([]Op, error) { return nil, errors.New("no") }}
	out := Round(m, []Row{broken, m.row(time.Microsecond, 0)}, 10*time.Millisecond, rand.New(rand.NewPCG(1, 1)), func(int) {})
	if out[0].Err == nil || out[0].Timings != nil || out[1].Err != nil || out[1].Timings[0].NS != 1000 {
		t.Errorf("got %+v", out)
	}
}
