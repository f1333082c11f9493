package timer

import (
	"math"
	"time"

	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A tally adds up an operation's samples, each scaled to one iteration.
type tally struct {
	op        unit.Op
	steady    bool
	chunk     int     // iterations to run between looks at the clock
	allocated float64 // the bytes that the last sample allocated, with its warm-up

	records          int
	samples, warmUps []sample
	calls            Calls
}

// A rig is what a round's samples share.
type rig struct {
	*collector
	readings []time.Duration // of the speed probe
}

// Prices are what a round has found out about the machine.
type prices struct {
	collection cost
	links      map[string]link
	slowness   []float64 // after each reading of the speed probe, or nil if samples are to stand as they were read
}

func newTally(op Op, steady bool) tally {
	return tally{op: op.Name, steady: steady, chunk: 1, allocated: math.Inf(1)}
}

func (t tally) perRecord(p prices) protocol.Timing {
	raw := asRead(t.samples)
	spent := raw
	if p.slowness != nil {
		spent = undisturbed(t.samples, t.warmUps, p.slowness)
	}
	if t.calls.Whole != nil {
		spent.wall = t.calls.each(p.links[t.calls.Request]) * float64(t.records)
	}
	var share, allocs, allocBytes float64
	for _, s := range t.samples {
		share, allocs, allocBytes = share+s.share, allocs+s.allocs, allocBytes+s.allocBytes
	}
	n := float64(t.records)
	return protocol.Timing{
		Op: t.op, Latencies: t.calls.Whole,
		NS: charge(spent.wall, share, p.collection.wall) / n, CPUNS: charge(spent.cpu, share, p.collection.cpu) / n,
		RawNS: charge(raw.wall, share, p.collection.wall) / n, Allocs: allocs / n, AllocBytes: allocBytes / n,
	}
}

// charge adds a share of a collection to the time spent. A share below zero is a refund
// for part of one that ran meanwhile, which the runtime holds to half of the time.
func charge(spent, share, collection float64) float64 {
	return spent + max(share*collection, -spent/2)
}

// sample prepares op, warms it up unless it is steady, and adds a moment's run to the tally.
func (t *tally) sample(r *rig, op Op, from, to int) error {
	if err := op.Ready(); err != nil {
		return err
	}
	// No collection follows the warm-up. The goroutine could wake from it on another
	// processor, out of reach of what it had put in a sync.Pool.
	r.makeRoom(t.allocated)
	if err := t.calls.timeIdle(op.Calls); err != nil {
		return err
	}
	r.readings = append(r.readings, r.ProbeSpeed())
	least, usualBytes := minSample, math.Inf(1)
	t.allocated = 0 // each run adds to it
	if !t.steady {
		room := r.Heap().Room()
		warmUp, err := t.run(r, op, from, minSample)
		if err != nil {
			return err
		}
		t.warmUps, usualBytes = append(t.warmUps, warmUp), warmUp.allocBytes
		if 2*t.allocated > earliestTrigger*room {
			least = longSample
		}
	}

	s, err := t.run(r, op, from, least)
	if err != nil {
		return err
	}
	s.mayStall = s.mayStall || s.allocBytes > (1+slight)*usualBytes
	t.records += to - from
	t.samples = append(t.samples, s)
	t.calls.take(op.Calls)
	return nil
}

// run runs iterations of op, over the portion that starts at from, for at least so long.
func (t *tally) run(r *rig, op Op, from int, least time.Duration) (sample, error) {
	s := sample{portion: from, reading: len(r.readings) - 1}
	queue, before := r.Queue(), r.Usage()
	heap, cpu := r.Heap(), r.CPU()
	for start := r.Now(); s.wall < least; {
		if err := op.Run(t.chunk); err != nil {
			return s, err
		}
		s.iterations += float64(t.chunk)
		took := r.Now() - start - s.wall
		if s.wall += took; took < minChunk {
			t.chunk *= 2
		}
	}
	s.cpu = r.CPU() - cpu
	reading := r.ProbeSpeed() // before Usage wakes other threads, which may share the core
	after, filled := r.Usage(), r.Heap().Filled()
	if !op.Waits && s.wall > s.cpu {
		// Time in which the system ran another program in place of this one is no cost of the benchmark's.
		s.wall -= min(r.Queue().Since(queue), s.wall-s.cpu)
	}
	collected := after.Cycles > before.Cycles
	if !collected && filled < earliestTrigger {
		r.readings = append(r.readings, reading)
	}

	bytes := float64(after.AllocBytes - before.AllocBytes)
	t.allocated += bytes
	s.allocs, s.allocBytes = float64(after.Allocs-before.Allocs)/s.iterations, bytes/s.iterations
	s.share = (filled - heap.Filled()) / s.iterations
	s.mayStall = op.Waits || s.wall > s.cpu || collected
	return s, nil
}

// keepsBuffers reports whether the operation's iterations are long, and it keeps buffers between them.
func (t tally) keepsBuffers() bool { return !t.steady && last(t.samples).isLong() }

func last(all []sample) sample { return all[len(all)-1] }
