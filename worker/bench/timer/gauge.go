package timer

import (
	"math"
	"slices"
	"strconv"
	"time"
)

// A core that is shared with another machine runs at little over half its speed while that one
// works, which changes many times in a round. So a gauge, a few microseconds of fixed work, is read
// on either side of a slice, and the slice is scaled by the two readings. So that a row's garbage
// can't move a reading, the gauge allocates nothing and is read only while the collector rests.

const (
	// steadyGauge is how far apart a round's readings may be for its slices to stand as they are.
	steadyGauge = 1.1
	// gaugePower tempers the readings. Sharing a core makes them 1.8 times as long, and most
	// codecs 1.6 to 2 times as slow.
	gaugePower = 0.85
)

// readGauge returns the best of a few tries, as the first finds the caches cold.
func readGauge() time.Duration {
	var text [128]byte
	best := time.Hour
	for range 3 {
		start := time.Now()
		for i := range int64(8) { // like a codec's work, it keeps the whole core busy
			_ = strconv.AppendQuote(text[:0], `{"name":"a little text","sizes":[1,2,3]}`)
			_ = time.Unix(i, 0).UTC().AppendFormat(text[:0], time.RFC1123Z)
		}
		best = min(best, time.Since(start))
	}
	return best
}

// slowness returns how slow the core was between each reading and the next, against the
// round's mean.
func slowness(readings []time.Duration) []float64 {
	sorted := slices.Sorted(slices.Values(readings))
	// A reading beyond these was interrupted, or too brief a lull to say much of a slice.
	low, high := sorted[len(sorted)/20], sorted[(len(sorted)-1)*9/10]
	between := slices.Repeat([]float64{1}, len(readings)-1)
	if low == 0 || float64(high) <= steadyGauge*float64(low) { // 0 on a coarse clock
		return between
	}
	clamp := func(reading time.Duration) float64 { return float64(min(max(reading, low), high)) }
	sum := 0.0
	for i := range between {
		between[i] = math.Pow(clamp(readings[i])+clamp(readings[i+1]), gaugePower)
		sum += between[i]
	}
	for i := range between {
		between[i] *= float64(len(between)) / sum
	}
	return between
}
