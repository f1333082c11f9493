// Package timing runs one round of interleaved measurement.
//
// Rows take short turns in shuffled order, so that a busy moment on the machine
// falls on all of them alike. The hard part is the garbage collector. A short
// slice usually ends before it runs, so the garbage is either never paid for or
// paid for by a neighbour. Here each slice starts on a clean heap and is followed
// by a collection, which is timed. A slice whose garbage fills a tenth of the room
// that the heap has before its next collection is charged a tenth of that time,
// which is what it would pay on average in a long loop.
package timing

import (
	"math/rand/v2"
	"slices"
	"time"

	"serbench/worker/protocol"
)

const (
	// minSlice is the least time for which an operation runs in a turn.
	minSlice = time.Millisecond
	// minChunk is the least time between two looks at the clock.
	minChunk = 100 * time.Microsecond
)

// An Op is one thing to time.
type Op struct {
	Name string
	// Prepare, if set, runs before each slice, untimed.
	Prepare func() error
	// Run does the operation on every record, laps times over.
	Run func(laps int) error
	// Steady is set if it needs no warm-up; see [Row.Steady].
	Steady bool
	// Latencies, if set, is where Run appends the time of each call that it makes.
	Latencies *[]time.Duration
}

// A Row is one contestant.
type Row struct {
	// Turn returns the row's operations, which run in order. It is called anew for
	// each turn, so that no row's buffers are on the heap while another runs.
	Turn func() []Op
	// Records is the number of records in a lap.
	Records int
	// Steady names the operations that are known to gain nothing from a warm-up.
	// The others first run an untimed lap, to refill the library's pools.
	Steady []string
}

// An Outcome is what a round found for one row.
type Outcome struct {
	Timings []protocol.Timing
	Spent   time.Duration // on its turns, timed or not
	Err     error
}

// Round gives every row the same number of turns, at least one, until about
// budget has been spent on each. It calls begin before each turn.
func Round(m Machine, rows []Row, budget time.Duration, order *rand.Rand, begin func(row int)) []Outcome {
	outcomes := make([]Outcome, len(rows))
	tallies := make([][]tally, len(rows))
	end := m.Now() + budget*time.Duration(len(rows))
	for more := true; more; {
		start := m.Now()
		for _, i := range order.Perm(len(rows)) {
			if outcomes[i].Err == nil {
				begin(i)
				from := m.Now()
				tallies[i], outcomes[i].Err = turn(m, rows[i], tallies[i])
				outcomes[i].Spent += m.Now() - from
			}
		}
		now := m.Now()
		more = now+(now-start)/2 < end && slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Err == nil })
	}
	for i, row := range rows {
		for _, t := range tallies[i] {
			outcomes[i].Timings = append(outcomes[i].Timings, t.perRecord(row.Records))
		}
	}
	return outcomes
}

// A tally adds up an operation's slices. None is ever dropped.
type tally struct {
	op     string
	steady bool
	chunk  int // laps to run between looks at the clock

	laps               int
	wall, cpu          float64 // nanoseconds
	allocs, allocBytes uint64
	latencies          []time.Duration
}

func (t tally) perRecord(records int) protocol.Timing {
	n := float64(t.laps) * float64(records)
	return protocol.Timing{
		Op: t.op, Steady: t.steady, Latencies: t.latencies,
		NS: t.wall / n, CPUNS: t.cpu / n, Allocs: float64(t.allocs) / n, AllocBytes: float64(t.allocBytes) / n,
	}
}

func turn(m Machine, row Row, tallies []tally) ([]tally, error) {
	m.Collect() // what the last row held and pooled
	for i, op := range row.Turn() {
		if i == len(tallies) {
			tallies = append(tallies, tally{op: op.Name, steady: op.Steady || slices.Contains(row.Steady, op.Name), chunk: 1})
		}
		if err := tallies[i].slice(m, op); err != nil {
			return nil, err
		}
	}
	return tallies, nil
}

// slice prepares op, runs it for a moment, and adds the cost to the tally.
func (t *tally) slice(m Machine, op Op) error {
	if op.Prepare != nil {
		if err := op.Prepare(); err != nil {
			return err
		}
	}
	if m.Heap().Filled() > 0.05 {
		m.Collect()
	}
	// No collection follows the warm-up. The goroutine could wake from it on another
	// processor, out of reach of what it had put in a sync.Pool.
	var coldBytes uint64
	if !t.steady {
		before := m.Usage()
		if err := op.Run(1); err != nil {
			return err
		}
		coldBytes = m.Usage().AllocBytes - before.AllocBytes
	}

	if op.Latencies != nil {
		*op.Latencies = (*op.Latencies)[:0]
		defer func() { t.latencies = append(t.latencies, *op.Latencies...) }()
	}

	before, heap, cpu := m.Usage(), m.Heap(), m.CPU()
	laps, wall, err := t.run(m, op)
	if err != nil {
		return err
	}
	cpu = m.CPU() - cpu
	// Collections that ran meanwhile have been paid for. If the heap is emptier than
	// it was, part of one was the warm-up's doing, and the share is a refund.
	after, share := m.Usage(), m.Heap().Filled()-heap.Filled()

	collectStart, collectCPU := m.Now(), m.CPU()
	m.Collect()
	t.wall += charge(wall, m.Now()-collectStart, share)
	t.cpu += charge(cpu, m.CPU()-collectCPU, share)
	t.laps += laps
	t.allocs += after.Allocs - before.Allocs
	t.allocBytes += after.AllocBytes - before.AllocBytes

	// A lap that has to fill a pool allocates more than those that find it full.
	warmBytes := float64(after.AllocBytes-before.AllocBytes) / float64(laps)
	t.steady = t.steady || float64(coldBytes) <= 1.01*warmBytes
	return nil
}

// charge returns the cost of a slice with its share of a collection. A refund is for a
// collection inside the slice, which the runtime holds to half of the time. The one
// timed afterwards may have been stalled for far longer.
func charge(slice, collection time.Duration, share float64) float64 {
	if share < 0 {
		collection = min(collection, slice/2)
	}
	return float64(slice) + share*float64(collection)
}

func (t *tally) run(m Machine, op Op) (laps int, elapsed time.Duration, err error) {
	for start := m.Now(); elapsed < minSlice; {
		if err := op.Run(t.chunk); err != nil {
			return 0, 0, err
		}
		laps += t.chunk
		took := m.Now() - start - elapsed
		if elapsed += took; took < minChunk {
			t.chunk *= 2
		}
	}
	return laps, elapsed, nil
}
