package timer

import (
	"slices"
	"time"
)

// A round trip to a server varies from one call to the next by more than serializing takes, so
// a benchmark's own few calls would rank it by noise. But the server can't tell who wrote the bytes.
// So each call is timed in two parts: the benchmark's own work, and the wait. The waits of all benchmarks in
// a round give one price for a request and one for a byte, and each benchmark is charged by those.

// Calls is where an operation notes its calls to a server.
type Calls struct {
	Request string // those of one kind have one price
	// Idle makes that request with no bytes.
	Idle func() error

	Whole, Waits []time.Duration // of each call
	Bytes        int             // of all

	idle []time.Duration
}

func (c *Calls) timeIdle(of *Calls) error {
	for i := 0; i < idleCalls && of != nil; i++ {
		start := Now()
		if err := of.Idle(); err != nil {
			return err
		}
		if i > 0 { // the first wakes the server
			c.idle = append(c.idle, Now()-start)
		}
	}
	return nil
}

// take moves a sample's calls, if it has any, into c.
func (c *Calls) take(from *Calls) {
	if from == nil {
		return
	}
	c.Request, c.Bytes = from.Request, c.Bytes+from.Bytes
	c.Whole, c.Waits = append(c.Whole, from.Whole...), append(c.Waits, from.Waits...)
	from.Whole, from.Waits, from.Bytes = from.Whole[:0], from.Waits[:0], 0
}

// each returns the nanoseconds for one call over a link.
func (c *Calls) each(l link) float64 {
	var work time.Duration
	for i := range c.Whole {
		work += c.Whole[i] - c.Waits[i]
	}
	return l.request + (float64(work)+l.perByte*float64(c.Bytes))/float64(len(c.Whole))
}

// A link holds the prices, in nanoseconds.
type link struct{ request, perByte float64 }

// fitLinks returns those of each kind of request in a round.
func fitLinks(runners []runner) map[string]link {
	byRequest := map[string][]Calls{}
	for _, r := range runners {
		for _, t := range r.tallies {
			if t.calls.Whole != nil {
				byRequest[t.calls.Request] = append(byRequest[t.calls.Request], t.calls)
			}
		}
	}
	links := map[string]link{}
	for request, all := range byRequest {
		var idle, waits, bytes float64 // summed over the operations
		for _, c := range all {
			idle, waits = idle+float64(median(c.idle)), waits+float64(median(c.Waits))
			bytes += float64(c.Bytes) / float64(len(c.Waits))
		}
		links[request] = link{min(idle, waits) / float64(len(all)), max(waits-idle, 0) / max(bytes, 1)}
	}
	return links
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
