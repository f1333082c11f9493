// Package timing runs one round of interleaved measurement.
//
// Rows take short turns in shuffled order, so that a slow moment on the machine
// falls on all of them alike. The hard part is the garbage collector. A short
// slice usually ends before it runs, so the garbage is either never paid for or
// paid for by a neighbour. Here the heap is collected between slices, whenever the
// next one might fill it, and those collections are timed. A slice whose garbage takes a
// tenth of the room between two collections is charged a tenth of a typical one,
// which is what it would pay on average in a long loop.
package timing

import (
	"math/rand/v2"
	"slices"
	"time"

	"serbench/worker/protocol"
)

// An Op is one thing to time.
type Op struct {
	Name string
	// Prepare, if set, runs before each slice, untimed.
	Prepare func() error
	// Run does the operation on every record of the portion, laps times over.
	Run func(laps int) error
	// Steady is set if it needs no warm-up; see [Row.Steady].
	Steady bool
	// Waits is set if part of its work is done by a server or the kernel.
	Waits bool
	// Latencies, if set, is where Run appends the time of each call that it makes.
	Latencies *[]time.Duration
}

// A Row is one contestant.
type Row struct {
	// Turn returns the row's operations on one portion, which run in order. It is called
	// anew for each turn, so that no row's buffers are on the heap while another runs.
	Turn func(portion int) []Op
	// Steady names the operations that are known to gain nothing from a warm-up.
	// The others first run an untimed lap, to fill caches and the library's pools.
	Steady []string
}

// A Round is the rows to time, and what on.
type Round struct {
	Rows []Row
	// Portions holds the number of records in each part of the data. A turn is on one part.
	Portions []int
	// Budget is about how long to spend on each row.
	Budget time.Duration
	// First is set if the round is to find out which operations are steady.
	First bool
	Order *rand.Rand
	// Begin is called before each turn.
	Begin func(row int)
}

// An Outcome is what a round found for one row.
type Outcome struct {
	Timings []protocol.Timing
	Steady  []string      // for [Row.Steady] in later rounds
	Spent   time.Duration // on its turns, timed or not
	Err     error
}

// Run gives every row the same number of turns on every portion, at least one.
func (r Round) Run(m Machine) []Outcome {
	outcomes := make([]Outcome, len(r.Rows))
	tallies := make([][]tally, len(r.Rows))
	gc := newCollector(m)
	end := m.Now() + r.Budget*time.Duration(len(r.Rows))
	for more := true; more; {
		start := m.Now()
		for portion := range r.Portions {
			for _, i := range r.Order.Perm(len(r.Rows)) {
				if outcomes[i].Err == nil {
					r.Begin(i)
					from := m.Now()
					tallies[i], outcomes[i].Err = r.turn(gc, r.Rows[i], portion, tallies[i])
					outcomes[i].Spent += m.Now() - from
				}
			}
		}
		now := m.Now()
		more = now+(now-start)/2 < end && slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Err == nil })
	}
	collection := gc.typical()
	for i := range r.Rows {
		for _, t := range tallies[i] {
			outcomes[i].Timings = append(outcomes[i].Timings, t.perRecord(collection))
			if t.steady {
				outcomes[i].Steady = append(outcomes[i].Steady, t.op)
			}
		}
	}
	return outcomes
}

func (r Round) turn(gc *collector, row Row, portion int, tallies []tally) ([]tally, error) {
	trial := r.First && tallies == nil
	if trial {
		gc.emptyPools() // another row of the same library may have filled them
	}
	gc.dropLeftovers()
	for i, op := range row.Turn(portion) {
		if i == len(tallies) {
			tallies = append(tallies, newTally(op.Name, op.Steady || slices.Contains(row.Steady, op.Name)))
		}
		if err := tallies[i].slice(gc, op, r.Portions[portion], trial); err != nil {
			return nil, err
		}
	}
	return tallies, nil
}
