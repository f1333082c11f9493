package timer

import (
	"math"
	"slices"
	"strconv"
	"time"
)

// A core that is shared with another machine runs at little over half its speed while that one
// works, which changes many times in a round. So a speed probe, a few microseconds of fixed work, is read
// on either side of a sample, and the sample is scaled by the two readings. So that a benchmark's garbage
// can't move a reading, the speed probe allocates nothing and is read only while the collector rests.

// probeSpeed returns the best of a few tries, as the first finds the caches cold.
func probeSpeed() time.Duration {
	var text [128]byte
	best := time.Hour
	for range probeTries {
		start := Now()
		for i := range int64(8) { // like a codec's work, it keeps the whole core busy
			_ = strconv.AppendQuote(text[:0], `{"name":"a little text","sizes":[1,2,3]}`)
			_ = time.Unix(i, 0).UTC().AppendFormat(text[:0], time.RFC1123Z)
		}
		best = min(best, Now()-start)
	}
	return best
}

// slowness returns how slow the core was between each reading and the next, against the
// round's mean.
func slowness(readings []time.Duration) []float64 {
	sorted := slices.Sorted(slices.Values(readings))
	// A reading beyond these was interrupted, or too brief a lull to say much of a sample.
	low, high := sorted[len(sorted)/outlierShare], sorted[(len(sorted)-1)*highestReading/100]
	between := slices.Repeat([]float64{1}, len(readings)-1)
	if low == 0 || float64(high) <= steadyProbe*float64(low) { // 0 on a coarse clock
		return between
	}
	clamp := func(reading time.Duration) float64 { return float64(min(max(reading, low), high)) }
	sum := 0.0
	for i := range between {
		between[i] = math.Pow(clamp(readings[i])+clamp(readings[i+1]), probePower)
		sum += between[i]
	}
	for i := range between {
		between[i] *= float64(len(between)) / sum
	}
	return between
}
