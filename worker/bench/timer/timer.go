// Package timer runs one round of interleaved measurement.
//
// Benchmarks get short time slots in shuffled order, so that a slow moment on the machine
// falls on all of them alike. The hard part is the garbage collector. A short
// sample usually ends before it runs, so the garbage is either never paid for or
// paid for by a neighbour. Here the heap is collected between samples, whenever the
// next one might fill it, and those collections are timed. A sample whose garbage takes a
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
	// Prepare, if set, runs before each sample, untimed.
	Prepare func() error
	// Run does the operation on every record of the time slot, iterations times over.
	Run func(iterations int) error
	// Steady is set if it needs no warm-up; see [Benchmark.Steady].
	Steady bool
	// Reads is set if it leaves no result on the heap.
	Reads bool
	// Waits is set if part of its work is done by a server or the kernel.
	Waits bool
	// Calls is set if Run makes one call to a server for each record.
	Calls *Calls
	// Once is set if only its allocations are wanted, so that it runs once in a round.
	Once bool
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
	// Ops returns the benchmark's operations on records[from:to], which run in order. It is called
	// anew for each time slot, so that no benchmark's buffers are on the heap while another runs.
	Ops func(from, to int) []Op
	// Steady names the operations that are known to gain nothing from a warm-up.
	// The others first run an untimed iteration, to fill caches and the library's pools.
	Steady []unit.Op
	// Baseline is set if the other benchmarks' ratios are taken to it. Its noise is in all of
	// them, so among many benchmarks it gets more time slots.
	Baseline bool
}

// A Round is the benchmarks to time, and what on.
type Round struct {
	Benchmarks []Benchmark
	Records    int
	// PerRecord is set if they are carried one at a time.
	PerRecord bool
	// Portions is the most time slots that a benchmark takes to get through the records. It is
	// a power of two, and no more than Records.
	Portions int
	// TimeEach is about how long to spend on each benchmark.
	TimeEach time.Duration
	// First is set if the round is to find out which operations are steady.
	First bool
	// Paced is set if another process alternates with this one. The machine then disturbs
	// both alike, and the samples stand as they were read.
	Paced bool
	Order *rand.Rand
	// Begin is called before each time slot.
	Begin func(benchmark int)
}

// An Outcome is what a round found for one benchmark.
type Outcome struct {
	Timings []protocol.Timing
	// Waits has, for each operation with [Op.Calls], the timing of those calls without the work around them.
	Waits  map[unit.Op]protocol.Timing
	Steady []unit.Op     // for [Benchmark.Steady] in later rounds
	Spent  time.Duration // on its time slots, timed or not
	Err    error
}

// Run gives the benchmarks their time slots, which cover all the records equally.
func (r Round) Run(m Machine) []Outcome {
	runners := make([]runner, len(r.Benchmarks))
	var order []int
	for i, benchmark := range r.Benchmarks {
		runners[i].benchmark, order = benchmark, append(order, i)
		if benchmark.Baseline {
			order = append(order, slices.Repeat([]int{i}, len(r.Benchmarks)/benchmarksPerExtraSlot)...)
		}
	}
	rig := &rig{collector: newCollector(m)}
	end := m.Now() + r.TimeEach*time.Duration(len(r.Benchmarks))
	for more := true; more; {
		start := m.Now()
		for slot := range r.Portions {
			r.Order.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
			for _, i := range order {
				if benchmark := &runners[i]; benchmark.Err == nil {
					r.Begin(i)
					from := m.Now()
					benchmark.Err = benchmark.slot(r, rig, slot)
					benchmark.Spent += m.Now() - from
				}
			}
		}
		now := m.Now()
		more = now+(now-start)/2 < end && slices.ContainsFunc(runners, func(benchmark runner) bool { return benchmark.Err == nil })
	}
	p := prices{collection: rig.typical(r.PerRecord), links: fitLinks(runners)}
	if !r.Paced {
		rig.makeRoom(0)
		p.slowness = slowness(append(rig.readings, m.ProbeSpeed())) // the last sample may have none after it
	}
	outcomes := make([]Outcome, len(runners))
	for i, benchmark := range runners {
		outcomes[i] = benchmark.outcome(p)
	}
	return outcomes
}
