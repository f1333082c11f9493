// Package timer runs one round of interleaved measurement.
//
// Rows take short turns in shuffled order, so that a slow moment on the machine
// falls on all of them alike. The hard part is the garbage collector. A short
// slice usually ends before it runs, so the garbage is either never paid for or
// paid for by a neighbour. Here the heap is collected between slices, whenever the
// next one might fill it, and those collections are timed. A slice whose garbage takes a
// tenth of the room between two collections is charged a tenth of a typical one,
// which is what it would pay on average in a long loop.
package timer

import (
	"math/rand/v2"
	"slices"
	"time"

	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// An Op is one thing to time.
type Op struct {
	Name unit.Op
	// Prepare, if set, runs before each slice, untimed.
	Prepare func() error
	// Run does the operation on every record of the turn, laps times over.
	Run func(laps int) error
	// Steady is set if it needs no warm-up; see [Row.Steady].
	Steady bool
	// Reads is set if it leaves no result on the heap.
	Reads bool
	// Waits is set if part of its work is done by a server or the kernel.
	Waits bool
	// Calls is set if Run makes one call to a server for each record.
	Calls *Calls
	// WaitOf is set if it is another operation's calls, less the work around them. It takes that
	// one's waits for its times, and so runs only once in a round, to count its allocations.
	WaitOf unit.Op
}

// Ready runs Prepare, if there is one.
func (op Op) Ready() error {
	if op.Prepare == nil {
		return nil
	}
	return op.Prepare()
}

// A Benchmark is one benchmark of a round.
type Benchmark struct {
	// Turn returns the row's operations on records[from:to], which run in order. It is called
	// anew for each turn, so that no row's buffers are on the heap while another runs.
	Turn func(from, to int) []Op
	// Steady names the operations that are known to gain nothing from a warm-up.
	// The others first run an untimed lap, to fill caches and the library's pools.
	Steady []unit.Op
	// Baseline is set if the other rows' ratios are taken to it. Its noise is in all of
	// them, so among many rows it gets more turns.
	Baseline bool
}

// rowsPerExtraTurn keeps the baseline's extra turns to a small part of a round.
const rowsPerExtraTurn = 10

// A Round is the rows to time, and what on.
type Round struct {
	Benchmarks []Benchmark
	Records    int
	// PerRecord is set if they are carried one at a time.
	PerRecord bool
	// Portions is the most turns that a row takes to get through the records. It is
	// a power of two, and no more than Records.
	Portions int
	// RowTime is about how long to spend on each row.
	RowTime time.Duration
	// First is set if the round is to find out which operations are steady.
	First bool
	// Paced is set if another process takes turns with this one. The machine then disturbs
	// both alike, and the slices stand as they were read.
	Paced bool
	Order *rand.Rand
	// Begin is called before each turn.
	Begin func(row int)
}

// An Outcome is what a round found for one row.
type Outcome struct {
	Timings []protocol.Timing
	Steady  []unit.Op     // for [Row.Steady] in later rounds
	Spent   time.Duration // on its turns, timed or not
	Err     error
}

// Run gives the rows their turns, which cover all the records equally.
func (r Round) Run(m Machine) []Outcome {
	runners := make([]runner, len(r.Benchmarks))
	var order []int
	for i, row := range r.Benchmarks {
		runners[i].row, order = row, append(order, i)
		if row.Baseline {
			order = append(order, slices.Repeat([]int{i}, len(r.Benchmarks)/rowsPerExtraTurn)...)
		}
	}
	rig := &rig{collector: newCollector(m)}
	end := m.Now() + r.RowTime*time.Duration(len(r.Benchmarks))
	for more := true; more; {
		start := m.Now()
		for turn := range r.Portions {
			r.Order.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
			for _, i := range order {
				if row := &runners[i]; row.Err == nil {
					r.Begin(i)
					from := m.Now()
					row.Err = row.turn(r, rig, turn)
					row.Spent += m.Now() - from
				}
			}
		}
		now := m.Now()
		more = now+(now-start)/2 < end && slices.ContainsFunc(runners, func(row runner) bool { return row.Err == nil })
	}
	p := prices{collection: rig.typical(r.PerRecord), links: fitLinks(runners)}
	if !r.Paced {
		rig.makeRoom(0)
		p.slowness = slowness(append(rig.readings, m.Gauge())) // the last slice may have none after it
	}
	outcomes := make([]Outcome, len(runners))
	for i, row := range runners {
		outcomes[i] = row.outcome(p)
	}
	return outcomes
}
