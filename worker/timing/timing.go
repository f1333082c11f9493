// Package timing runs one round of interleaved measurement.
//
// Rows take short turns in shuffled order, so that a busy moment on the machine
// falls on all of them alike. The hard part is the garbage collector: a turn
// that is cut anywhere leaves its garbage for a neighbour to pay for. So each
// operation first runs untimed until its own garbage has caused a collection,
// and is then timed until it has caused another. What is timed is a whole
// number of the row's own collection cycles, as in a long testing.B loop, and
// the untimed part has refilled its pools and caches.
package timing

import (
	"math/rand/v2"
	"slices"
	"time"

	"serbench/worker/protocol"
)

const (
	// minSlice is the least time for which an operation is timed in a turn.
	minSlice = 2 * time.Millisecond
	// minChunk is the least time between two looks at the clock and collector.
	minChunk = 100 * time.Microsecond
	// An operation that causes no collection in patience times the length of
	// one owes the collector less than 1/patience of its time; stop waiting.
	patience    = 30
	minPatience = 20 * time.Millisecond
)

// An Op is one thing to time.
type Op struct {
	Name string
	// Run does the operation on every record, laps times over.
	Run func(laps int) error
}

// A Row is one contestant.
type Row struct {
	// Turn prepares the row's operations. It is called anew for each turn, so
	// that no row's buffers are on the heap while another runs.
	Turn func() ([]Op, error)
	// Records is the number of records in a lap.
	Records int
}

// An Outcome is what a round found for one row.
type Outcome struct {
	Timings []protocol.Timing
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
				tallies[i], outcomes[i].Err = turn(m, rows[i], tallies[i])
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

// A tally adds up an operation's timed slices. None is ever dropped.
type tally struct {
	op    string
	chunk int // laps to run between looks at the clock
	laps  int
	time  time.Duration
	used  Usage
}

func (t tally) perRecord(records int) protocol.Timing {
	n := float64(t.laps) * float64(records)
	return protocol.Timing{
		Op:         t.op,
		NS:         float64(t.time) / n,
		Allocs:     float64(t.used.Allocs) / n,
		AllocBytes: float64(t.used.AllocBytes) / n,
	}
}

func turn(m Machine, row Row, tallies []tally) ([]tally, error) {
	start := m.Now()
	m.Collect()
	limit := max(patience*(m.Now()-start), minPatience)

	ops, err := row.Turn()
	if err != nil {
		return nil, err
	}
	for i, op := range ops {
		if i == len(tallies) {
			tallies = append(tallies, tally{op: op.Name, chunk: 1})
		}
		t := &tallies[i]
		if _, _, err := t.run(m, op, 0, limit); err != nil {
			return nil, err
		}
		before := m.Usage()
		laps, elapsed, err := t.run(m, op, minSlice, limit)
		if err != nil {
			return nil, err
		}
		t.used = t.used.add(before, m.Usage())
		t.laps += laps
		t.time += elapsed
	}
	return tallies, nil
}

// run repeats op for at least least, and on to the end of a collection cycle.
// It gives up on that after limit, or at once if op allocates nothing.
func (t *tally) run(m Machine, op Op, least, limit time.Duration) (laps int, elapsed time.Duration, err error) {
	first := m.Heap()
	for last := first; ; {
		start := m.Now()
		if err := op.Run(t.chunk); err != nil {
			return 0, 0, err
		}
		took := m.Now() - start
		laps += t.chunk
		elapsed += took
		if took < minChunk {
			t.chunk *= 2
		}

		now := m.Heap()
		collected := now.Cycles > last.Cycles
		idle := now.Allocated == first.Allocated && elapsed >= minSlice
		if elapsed >= least && (collected || idle || elapsed >= limit) {
			return laps, elapsed, nil
		}
		last = now
	}
}
