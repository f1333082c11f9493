package timer

import (
	"math"
	"time"

	"serbench/worker/protocol"
	"serbench/worker/unit"
)

const (
	// minSlice is the least time for which an operation runs in a turn.
	minSlice = 200 * time.Microsecond
	// minChunk is the least time between two looks at the clock.
	minChunk = 50 * time.Microsecond
	// longSlice is the least time for an operation whose laps set off the collector. In a
	// shorter slice, a collection would always fall just inside or just outside it.
	longSlice = 20 * time.Millisecond
	// slight is a part of a lap's garbage that makes no difference.
	slight = 0.01
)

// A tally adds up an operation's slices, each scaled to one lap.
type tally struct {
	op        unit.Op
	steady    bool
	waitOf    unit.Op
	chunk     int     // laps to run between looks at the clock
	allocated float64 // the bytes that the last slice allocated, with its warm-up

	records         int
	slices, warmUps []slice
	calls           Calls
}

// A rig is what a round's slices share.
type rig struct {
	*collector
	readings []time.Duration // of the gauge
}

// Prices are what a round has found out about the machine.
type prices struct {
	collection cost
	links      map[string]link
	slowness   []float64 // after each reading of the gauge, or nil if slices are to stand as they were read
}

func newTally(op Op, steady bool) tally {
	return tally{op: op.Name, steady: steady, waitOf: op.WaitOf, chunk: 1, allocated: math.Inf(1)}
}

func (t tally) perRecord(p prices) protocol.Timing {
	spent := asRead(t.slices)
	if p.slowness != nil {
		spent = undisturbed(t.slices, t.warmUps, p.slowness)
	}
	if t.calls.Whole != nil {
		spent.wall = t.calls.each(p.links[t.calls.Request]) * float64(t.records)
	}
	var share, allocs, allocBytes float64
	for _, s := range t.slices {
		share, allocs, allocBytes = share+s.share, allocs+s.allocs, allocBytes+s.allocBytes
	}
	n := float64(t.records)
	return protocol.Timing{
		Op: t.op, Latencies: t.calls.Whole,
		NS: charge(spent.wall, share, p.collection.wall) / n, CPUNS: charge(spent.cpu, share, p.collection.cpu) / n,
		Allocs: allocs / n, AllocBytes: allocBytes / n,
	}
}

// charge adds a share of a collection to the time spent. A share below zero is a refund
// for part of one that ran meanwhile, which the runtime holds to half of the time.
func charge(spent, share, collection float64) float64 {
	return spent + max(share*collection, -spent/2)
}

// slice prepares op, warms it up unless it is steady, and adds a moment's run to the tally.
func (t *tally) slice(r *rig, op Op, from, to int) error {
	if err := op.Ready(); err != nil {
		return err
	}
	// No collection follows the warm-up. The goroutine could wake from it on another
	// processor, out of reach of what it had put in a sync.Pool.
	r.makeRoom(t.allocated)
	if err := t.calls.timeIdle(op.Calls); err != nil {
		return err
	}
	r.readings = append(r.readings, r.Gauge())
	least, usualBytes := minSlice, math.Inf(1)
	t.allocated = 0 // each run adds to it
	if !t.steady {
		room := r.Heap().Room()
		warmUp, err := t.run(r, op, from, minSlice)
		if err != nil {
			return err
		}
		t.warmUps, usualBytes = append(t.warmUps, warmUp), warmUp.allocBytes
		if 2*t.allocated > earliestTrigger*room {
			least = longSlice
		}
	}

	s, err := t.run(r, op, from, least)
	if err != nil {
		return err
	}
	s.mayStall = s.mayStall || s.allocBytes > (1+slight)*usualBytes
	t.records += to - from
	t.slices = append(t.slices, s)
	t.calls.take(op.Calls)
	return nil
}

// run runs laps of op, over the portion that starts at from, for at least so long.
func (t *tally) run(r *rig, op Op, from int, least time.Duration) (slice, error) {
	s := slice{portion: from, reading: len(r.readings) - 1}
	queue, before := r.Queue(), r.Usage()
	heap, cpu := r.Heap(), r.CPU()
	for start := r.Now(); s.wall < least; {
		if err := op.Run(t.chunk); err != nil {
			return s, err
		}
		s.laps += float64(t.chunk)
		took := r.Now() - start - s.wall
		if s.wall += took; took < minChunk {
			t.chunk *= 2
		}
	}
	s.cpu = r.CPU() - cpu
	reading := r.Gauge() // before Usage wakes other threads, which may share the core
	after, filled := r.Usage(), r.Heap().Filled()
	if !op.Waits && s.wall > s.cpu {
		// Time in which the system ran another program in place of this one is no cost of the row's.
		s.wall -= min(r.Queue().Since(queue), s.wall-s.cpu)
	}
	collected := after.Cycles > before.Cycles
	if !collected && filled < earliestTrigger {
		r.readings = append(r.readings, reading)
	}

	bytes := float64(after.AllocBytes - before.AllocBytes)
	t.allocated += bytes
	s.allocs, s.allocBytes = float64(after.Allocs-before.Allocs)/s.laps, bytes/s.laps
	s.share = (filled - heap.Filled()) / s.laps
	s.mayStall = op.Waits || s.wall > s.cpu || collected
	return s, nil
}

// keepsBuffers reports whether the operation's laps are long, and it keeps buffers between them.
func (t tally) keepsBuffers() bool { return !t.steady && last(t.slices).isLong() }

func last(all []slice) slice { return all[len(all)-1] }
