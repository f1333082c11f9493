package timer

import (
	"slices"
	"time"
)

// A cost is in nanoseconds.
type cost struct {
	wall, cpu float64
}

func (c cost) plus(d cost) cost { return cost{c.wall + d.wall, c.cpu + d.cpu} }

// A collector keeps garbage collections out of the samples, and times them.
type collector struct {
	Machine
	bare      uint64 // the live heap while no benchmark holds anything
	wall, cpu []time.Duration
}

func newCollector(m Machine) *collector {
	c := &collector{Machine: m}
	c.collect()
	c.settle()
	return c
}

func (c *collector) collect() {
	wall, cpu := c.Collect()
	c.wall, c.cpu = append(c.wall, wall), append(c.cpu, cpu)
}

// makeRoom collects, unless so many more bytes would not set the collector off.
func (c *collector) makeRoom(bytes float64) {
	if h := c.Heap(); h.Filled() > nearlyEmpty && h.Filled()+bytes/h.Room() > earliestTrigger-triggerMargin {
		c.collect()
	}
}

// emptyPools returns the bytes that they held. It takes two collections, as a sync.Pool outlives one.
func (c *collector) emptyPools() float64 {
	c.collect()
	full := c.Heap().Live
	c.collect()
	return float64(full) - float64(c.Heap().Live)
}

// dropLeftovers frees what the last benchmark held, if that has raised the heap's goal: the
// next benchmark would have more room than it would alone.
func (c *collector) dropLeftovers() {
	for range 2 {
		if c.Heap().Live <= c.bare+c.bare/leftoverShare {
			return
		}
		c.collect()
	}
	c.settle() // what is still there, the libraries keep for good
}

// settle takes the live heap for what it will be from now on.
func (c *collector) settle() {
	c.bare = c.Heap().Live
	c.SetGCPercent(gcPercent(c.bare))
}

// gcPercent returns the default, 100, or as much more as gives a heap the room that a
// program with one library has. Other codecs' tables share this heap, and take up to half of the
// runtime's smallest one. Raising GOGC keeps them from making collections more frequent.
func gcPercent(live uint64) int {
	// The heap's goal is the larger of so many percent of the smallest, and so many more than is live.
	return int(max(100, min(100*(live+usualRoom)/smallestHeap, 100*usualRoom/max(live, 1))))
}

// typical returns what it costs to fill the heap's room once. It is the same for every benchmark, as it
// goes by the live heap and not by what the garbage was.
func (c *collector) typical(perRecord bool) cost {
	// The runtime starts early. With a batch or a larger heap, what is allocated meanwhile
	// raises the next goal, which makes up for that.
	if !perRecord || c.bare >= smallestHeap {
		return cost{float64(median(c.wall)), float64(median(c.cpu))}
	}
	return cost{float64(median(unqueued(c.wall))) / usualTrigger, float64(median(unqueued(c.cpu))) / usualTrigger}
}

// unqueued leaves out the collections of a small heap that waited for a core. One takes under a
// millisecond and another program's time slot takes several, so on a busy machine they can be the majority.
func unqueued(times []time.Duration) []time.Duration {
	sorted := slices.Sorted(slices.Values(times))
	quick := sorted[len(sorted)/outlierShare]
	limit := quick + max(quick, longestInterruption)
	return slices.DeleteFunc(sorted, func(t time.Duration) bool { return t > limit })
}
