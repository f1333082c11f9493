package timing

import (
	"runtime"
	"runtime/metrics"
	"time"
)

// A Machine is the clock and the collector. Tests supply a simulated one.
type Machine interface {
	// Now returns the time since some fixed moment.
	Now() time.Duration
	// Collect runs a full garbage collection.
	Collect()
	// Heap is a cheap, approximate look at the collector.
	Heap() Heap
	// Usage is exact, and too slow to call while the clock runs.
	Usage() Usage
}

// Heap holds the collector's running totals.
type Heap struct {
	Cycles    uint64 // completed collections
	Allocated uint64 // bytes
}

// Usage holds the process's running totals.
type Usage struct {
	Allocs     uint64
	AllocBytes uint64
}

// add returns u plus what was used between two readings.
func (u Usage) add(before, after Usage) Usage {
	u.Allocs += after.Allocs - before.Allocs
	u.AllocBytes += after.AllocBytes - before.AllocBytes
	return u
}

// Host returns the real machine.
func Host() Machine {
	return &host{
		epoch:   time.Now(),
		samples: []metrics.Sample{{Name: "/gc/cycles/total:gc-cycles"}, {Name: "/gc/heap/allocs:bytes"}},
	}
}

type host struct {
	epoch   time.Time
	samples []metrics.Sample
	stats   runtime.MemStats
}

func (h *host) Now() time.Duration { return time.Since(h.epoch) }

func (*host) Collect() { runtime.GC() }

func (h *host) Heap() Heap {
	metrics.Read(h.samples)
	return Heap{Cycles: h.samples[0].Value.Uint64(), Allocated: h.samples[1].Value.Uint64()}
}

func (h *host) Usage() Usage {
	runtime.ReadMemStats(&h.stats)
	return Usage{Allocs: h.stats.Mallocs, AllocBytes: h.stats.TotalAlloc}
}
