package timing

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
	// longLap is the time from which cold caches make no difference to a lap.
	longLap = 10 * time.Millisecond
	// longSlice is the least time for an operation whose laps set off the collector. In a
	// shorter slice, a collection would always fall just inside or just outside it.
	longSlice = 20 * time.Millisecond
	// slight is a part of a lap's garbage that makes no difference.
	slight = 0.01
)

// A tally adds up an operation's slices, each scaled to one lap.
type tally struct {
	op           unit.Op
	steady       bool
	waitOf       unit.Op
	keepsBuffers bool    // its laps are long, and it keeps buffers between them
	chunk        int     // laps to run between looks at the clock
	allocated    float64 // the bytes that the last slice allocated, with its warm-up

	records            int
	slices             []slice
	collections        float64 // the share that is still to be paid for
	allocs, allocBytes float64
	calls              Calls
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
		spent = undisturbed(t.slices, p.slowness)
	}
	if t.calls.Whole != nil {
		spent.wall = t.calls.each(p.links[t.calls.Request]) * float64(t.records)
	}
	n := float64(t.records)
	return protocol.Timing{
		Op: t.op, Latencies: t.calls.Whole,
		NS: charge(spent.wall, t.collections, p.collection.wall) / n, CPUNS: charge(spent.cpu, t.collections, p.collection.cpu) / n,
		Allocs: t.allocs / n, AllocBytes: t.allocBytes / n,
	}
}

// charge adds a share of a collection to the time spent. A share below zero is a refund
// for part of one that ran meanwhile, which the runtime holds to half of the time.
func charge(spent, share, collection float64) float64 {
	return spent + max(share*collection, -spent/2)
}

// slice prepares op, runs it for a moment, and adds the cost to the tally. In a
// trial, which starts with empty pools, it also finds out whether op is steady.
func (t *tally) slice(gc *collector, op Op, from, to int, trial bool) error {
	if err := op.Ready(); err != nil {
		return err
	}
	// No collection follows the warm-up. The goroutine could wake from it on another
	// processor, out of reach of what it had put in a sync.Pool.
	reading := gc.makeRoom(t.allocated)
	if err := t.calls.timeIdle(op.Calls); err != nil {
		return err
	}
	queue, cold := gc.Queue(), gc.Usage()
	before, least := cold, minSlice
	warmUp, warmUpBytes := 0.0, math.Inf(1) // of a lap
	if !t.steady {
		room := gc.Heap().Room()
		laps, wall, err := t.run(gc.Machine, op, minSlice)
		if err != nil {
			return err
		}
		queue, before = gc.Queue(), gc.Usage()
		warmUp, warmUpBytes = float64(wall)/laps, float64(before.AllocBytes-cold.AllocBytes)/laps
		if 2*float64(before.AllocBytes-cold.AllocBytes) > earliestTrigger*room {
			least = longSlice
		}
	}

	heap, cpu := gc.Heap(), gc.CPU()
	laps, wall, err := t.run(gc.Machine, op, least)
	if err != nil {
		return err
	}
	cpu = gc.CPU() - cpu
	// Collections that ran meanwhile have been paid for. If the heap is emptier than
	// it was, part of one was for older garbage, and the share is a refund.
	after, share := gc.Usage(), gc.Heap().Filled()-heap.Filled()
	if !op.Waits && wall > cpu {
		// Time in which the system ran another program in place of this one is no cost of the row's.
		wall -= min(gc.Queue().Since(queue), wall-cpu)
	}

	lapBytes := float64(after.AllocBytes-before.AllocBytes) / laps
	mayStall := op.Waits || wall > cpu || share < 0 || lapBytes > (1+slight)*warmUpBytes
	t.records += to - from
	t.slices = append(t.slices, slice{wall: wall, cpu: cpu, laps: laps, reading: reading, portion: from, warmUp: warmUp, mayStall: mayStall})
	t.collections += share / laps
	t.allocs += float64(after.Allocs-before.Allocs) / laps
	t.allocBytes += lapBytes
	t.allocated = float64(after.AllocBytes - cold.AllocBytes)

	isLong := float64(wall)/laps >= float64(longLap)
	if trial && !t.steady && isLong {
		// A lap that has to fill a pool allocates more than one that finds it full. But both may
		// have missed it, so the pools are weighed too.
		t.steady = float64(before.AllocBytes-cold.AllocBytes) <= (1+slight)*lapBytes && gc.emptyPools() <= slight*lapBytes
	}
	t.keepsBuffers = !t.steady && isLong
	t.calls.take(op.Calls)
	return nil
}

// trialOfReader is a trial for an operation that leaves no result. Whatever is then left on the
// heap it has kept for its next lap, so one lap tells whether it is steady, and that lap can count.
func (t *tally) trialOfReader(gc *collector, op Op, from, to int) error {
	gc.emptyPools()
	before, tried := gc.Heap().Live, newTally(op, true)
	if err := tried.slice(gc, op, from, to, false); err != nil {
		return err
	}
	gc.collect()
	kept := float64(gc.Heap().Live) - float64(before)
	if asRead(tried.slices).wall >= float64(longLap) && kept <= slight*tried.allocBytes {
		*t = tried
		return nil
	}
	return t.slice(gc, op, from, to, false)
}

func (t *tally) run(m Machine, op Op, least time.Duration) (laps float64, elapsed time.Duration, err error) {
	for start := m.Now(); elapsed < least; {
		if err := op.Run(t.chunk); err != nil {
			return 0, 0, err
		}
		laps += float64(t.chunk)
		took := m.Now() - start - elapsed
		if elapsed += took; took < minChunk {
			t.chunk *= 2
		}
	}
	return laps, elapsed, nil
}
