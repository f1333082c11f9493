package timing

import (
	"slices"
	"time"
)

// earliestTrigger is how full the heap is, at the least, when the runtime starts to collect.
const earliestTrigger = 0.7

// A cost is in nanoseconds.
type cost struct {
	wall, cpu float64
}

// A collector keeps garbage collections out of the slices, and times them.
type collector struct {
	Machine
	bare      uint64 // the live heap while no row holds anything
	wall, cpu []time.Duration
}

func newCollector(m Machine) *collector {
	c := &collector{Machine: m}
	c.collect()
	c.bare = m.Heap().Live
	return c
}

func (c *collector) collect() {
	cpu, start := c.CPU(), c.Now()
	c.Collect()
	c.wall, c.cpu = append(c.wall, c.Now()-start), append(c.cpu, c.CPU()-cpu)
}

// makeRoom collects, unless so many more bytes would not set the collector off.
func (c *collector) makeRoom(bytes float64) {
	if h := c.Heap(); h.Filled() > 0.02 && h.Filled()+bytes/h.Room() > earliestTrigger {
		c.collect()
	}
}

// emptyPools takes two collections, as a sync.Pool outlives one.
func (c *collector) emptyPools() {
	c.collect()
	c.collect()
}

// dropLeftovers frees what the last row held, if that has raised the heap's goal: the
// next row would have more room than it would alone.
func (c *collector) dropLeftovers() {
	for range 2 {
		if c.Heap().Live <= c.bare+c.bare/8 {
			return
		}
		c.collect()
	}
	c.bare = c.Heap().Live // what is still there, the libraries keep for good
}

// typical returns the cost of a collection. It is the same for every row, as it goes by
// the live heap and not by what the garbage was.
func (c *collector) typical() cost {
	median := func(times []time.Duration) float64 { return float64(slices.Sorted(slices.Values(times))[len(times)/2]) }
	return cost{median(c.wall), median(c.cpu)}
}
