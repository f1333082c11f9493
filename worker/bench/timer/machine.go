package timer

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// A Machine is the clocks and the collector. Tests supply a simulated one.
type Machine interface {
	// Now returns the time since some fixed moment.
	Now() time.Duration
	// CPU returns the processor time that the process has used, on all cores.
	CPU() time.Duration
	// Collect runs a full garbage collection, and returns what that took.
	Collect() (wall, cpu time.Duration)
	SetGCPercent(percent int)
	Heap() Heap
	// Usage is exact, and makes the next Heap so too.
	Usage() Usage
	Queue() Queue
	// ProbeSpeed returns what a fixed piece of work takes at this moment.
	ProbeSpeed() time.Duration
}

// A Queue is how long a thread has waited for a core while it was ready to run.
type Queue struct {
	Thread int
	Time   time.Duration
}

// Since returns the wait since an earlier reading, or 0 if that was of another thread.
func (q Queue) Since(earlier Queue) time.Duration {
	if q.Thread != earlier.Thread {
		return 0
	}
	return q.Time - earlier.Time
}

// Heap is the state of the collector.
type Heap struct {
	// In bytes: what the last collection left, what there is now, and the size by
	// which the next one has to finish.
	Live, Size, Goal uint64
}

// Room returns the bytes that can be allocated between two collections.
func (h Heap) Room() float64 { return max(1, float64(h.Goal)-float64(h.Live)) }

// Filled returns how much of the room is taken, from 0 to 1.
func (h Heap) Filled() float64 { return min(1, max(0, float64(h.Size)-float64(h.Live))/h.Room()) }

// Usage holds the process's running totals.
type Usage struct {
	Allocs     uint64
	AllocBytes uint64
	Cycles     uint32 // of the collector, finished
}

// Host returns the real machine.
func Host() Machine {
	h := new(host)
	for _, name := range []string{"/gc/heap/live:bytes", "/memory/classes/heap/objects:bytes", "/gc/heap/goal:bytes"} {
		h.samples = append(h.samples, metrics.Sample{Name: name})
	}
	return h
}

type host struct {
	samples []metrics.Sample
	stats   runtime.MemStats
}

func (*host) Now() time.Duration { return Now() }

func (*host) CPU() time.Duration { return processTime() }

func (*host) ProbeSpeed() time.Duration { return probeSpeed() }

func (*host) Queue() Queue { return threadQueue() }

// Collect has another goroutine do it. One that is held by [Pin] would take half as long again.
func (h *host) Collect() (wall, cpu time.Duration) {
	var done sync.WaitGroup
	done.Go(func() {
		start, used := h.Now(), h.CPU()
		runtime.GC()
		wall, cpu = h.Now()-start, h.CPU()-used
	})
	done.Wait()
	return wall, cpu
}

func (*host) SetGCPercent(percent int) { debug.SetGCPercent(percent) }

func (h *host) Heap() Heap {
	metrics.Read(h.samples)
	s := h.samples
	return Heap{Live: s[0].Value.Uint64(), Size: s[1].Value.Uint64(), Goal: s[2].Value.Uint64()}
}

func (h *host) Usage() Usage {
	runtime.ReadMemStats(&h.stats)
	return Usage{Allocs: h.stats.Mallocs, AllocBytes: h.stats.TotalAlloc, Cycles: h.stats.NumGC}
}
