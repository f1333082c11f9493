// Package saturate times an operation as a busy service runs it: on all cores, beside a large live heap.
//
// Package timer has one goroutine and a small heap, and charges garbage by a model. Here nothing is modelled or
// corrected. The collector runs when it wants to and competes for the cores, so a measurement spans whole
// cycles of it.
package saturate

import (
	"cmp"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"serbench/worker/bench/timer"
	"serbench/worker/panics"
	"serbench/worker/protocol"
)

const (
	// timedCalls is how often a single call is timed. It is prime, so that every record has its turn.
	timedCalls = 17
	// mostTimed bounds each goroutine's readings, which would otherwise add to the garbage.
	mostTimed = 1 << 17
	// quantiles is how many of the readings stand for all.
	quantiles = 1000
	// longestWait is how many times its least duration a measurement may take to reach the end of a cycle.
	// Code whose garbage starts none in that time spends very little on the collector.
	longestWait = 8
)

// A reading is the runtime's running totals. That of the collector's time moves only at the end of a cycle.
type reading struct {
	cycles, allocs, allocBytes, goal, live uint64
	collecting                             float64 // seconds
}

func read() reading {
	s := []metrics.Sample{
		{Name: "/gc/cycles/total:gc-cycles"}, {Name: "/gc/heap/allocs:objects"}, {Name: "/gc/heap/tiny/allocs:objects"}, {Name: "/gc/heap/allocs:bytes"},
		{Name: "/gc/heap/goal:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/cpu/classes/gc/total:cpu-seconds"},
	}
	metrics.Read(s)
	n := func(i int) uint64 { return s[i].Value.Uint64() }
	return reading{n(0), n(1) + n(2), n(3), n(4), n(5), s[6].Value.Float64()}
}

// A caller is one goroutine's share of the work.
type caller struct {
	call      func(record int) error
	calls     int
	latencies []time.Duration
	err       error
}

func (c *caller) run(first, records int, stop *atomic.Bool) error {
	calls, record := 0, first // the fields share cache lines with other callers'
	for ; !stop.Load() || calls == 0; calls++ {
		var start time.Duration
		isTimed := calls%timedCalls == 0 && len(c.latencies) < mostTimed
		if isTimed {
			start = timer.Now()
		}
		if err := c.call(record); err != nil {
			return err
		}
		if isTimed {
			c.latencies = append(c.latencies, timer.Now()-start)
		}
		if record++; record == records {
			record = 0
		}
	}
	c.calls = calls
	return nil
}

// Time has a goroutine on each core go through the records, for at least so long. newCall gives each its own
// function. The time for a record is that of one core, so it can be compared with those of package timer.
func Time(records int, least time.Duration, newCall func() func(record int) error) (protocol.Timing, error) {
	callers := make([]caller, runtime.GOMAXPROCS(0))
	for i := range callers {
		callers[i] = caller{call: newCall(), latencies: make([]time.Duration, 0, mostTimed)}
	}
	runtime.GC()
	var stop atomic.Bool
	var group sync.WaitGroup
	host := timer.Host()
	before, start, cpu := read(), timer.Now(), host.CPU()
	for i := range callers {
		c := &callers[i]
		group.Go(func() {
			c.err = panics.Catch(func() error { return c.run(i*records/len(callers), records, &stop) })
			stop.Store(true)
		})
	}
	awaitCycle(before, least, &stop)
	stop.Store(true)
	group.Wait()
	wall, cpu, after := timer.Now()-start, host.CPU()-cpu, read()

	var calls float64
	var latencies []time.Duration
	var err error
	for _, c := range callers {
		calls, latencies, err = calls+float64(c.calls), append(latencies, c.latencies...), cmp.Or(err, c.err)
	}
	if err != nil {
		return protocol.Timing{}, err
	}
	ns := float64(wall) * float64(len(callers)) / calls
	return protocol.Timing{
		NS: ns, RawNS: ns, CPUNS: float64(cpu) / calls, Latencies: summarize(latencies),
		Allocs: float64(after.allocs-before.allocs) / calls, AllocBytes: float64(after.allocBytes-before.allocBytes) / calls,
		// The runtime counts its cores' time by the clock, so that is what its figure is a share of.
		GCShare: (after.collecting - before.collecting) / (wall.Seconds() * float64(len(callers))),
	}, nil
}

// awaitCycle returns at the first end of a cycle after the least time, or as soon as none is in sight.
func awaitCycle(before reading, least time.Duration, failed *atomic.Bool) {
	start := timer.Now()
	time.Sleep(least)
	first := read()
	perSecond := float64(first.allocBytes-before.allocBytes) / (timer.Now() - start).Seconds()
	if perSecond*longestWait*least.Seconds() < float64(before.goal-before.live) {
		return
	}
	for read().cycles == first.cycles && timer.Now()-start < 2*longestWait*least && !failed.Load() {
		time.Sleep(time.Millisecond)
	}
}

func summarize(latencies []time.Duration) []time.Duration {
	slices.Sort(latencies)
	picked := make([]time.Duration, quantiles)
	for i := range picked {
		picked[i] = latencies[(2*i+1)*len(latencies)/(2*quantiles)]
	}
	return picked
}
