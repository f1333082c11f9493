package timer

import (
	"math"
	"slices"
	"time"
)

const (
	// longLap is the time from which cold caches make no difference to a lap.
	longLap = 10 * time.Millisecond
	// gaugeReach is about how long a shared core keeps its speed. The readings at the ends of so long
	// a slice count half.
	gaugeReach = 50 * time.Millisecond
	// usualExcess is how many times a typical lap's time another may take by itself.
	usualExcess = 1.1
	// longestInterruption is the most that an interrupt or a switch of threads takes. A longer
	// stall may be the library's own.
	longestInterruption = time.Millisecond
)

// A slice is what some laps took.
type slice struct {
	wall, cpu time.Duration
	laps      float64
	reading   int // the index of the gauge's before it
	portion   int // the index of its first record
	// Of one lap. share is the part of the heap's room that its garbage took, which is still to be
	// paid for. If a collection ran and left the heap emptier than it was, that is a refund.
	allocs, allocBytes, share float64
	// mayStall is set if it has a reason of its own to be slow: it waited, or a collection ran in
	// it, or it allocated more than its warm-up.
	mayStall bool
}

// lap returns the cost of one, with the slice's time scaled by a factor.
func (s slice) lap(factor float64) cost {
	return cost{factor * float64(s.wall) / s.laps, factor * float64(s.cpu) / s.laps}
}

func (s slice) isLong() bool { return s.lap(1).wall >= float64(longLap) }

// toMeanSpeed returns the factor that undoes the core's slowness. Time that was spent waiting stays
// as it was.
func (s slice) toMeanSpeed(slowness float64) float64 {
	busy := float64(min(s.wall, s.cpu)) / float64(max(s.wall, 1))
	trust := float64(gaugeReach) / float64(gaugeReach+s.wall)
	return 1 - busy + busy/math.Pow(slowness, trust)
}

// asRead returns the sum of a lap from each slice.
func asRead(all []slice) (sum cost) {
	for _, s := range all {
		sum = sum.plus(s.lap(1))
	}
	return sum
}

// undisturbed is [asRead] less what the machine did to them. slowness is by reading.
//
// An interrupt can add half to a short slice. Laps over the same records do the same work, so a
// slice that is briefly slower than the others, and than their warm-ups, is cut back.
func undisturbed(all, warmUps []slice, slowness []float64) (sum cost) {
	scale := func(s slice) float64 { return s.toMeanSpeed(slowness[s.reading]) }
	laps := map[int][]float64{}
	for _, s := range slices.Concat(all, warmUps) {
		laps[s.portion] = append(laps[s.portion], s.lap(scale(s)).wall)
	}
	for _, alike := range laps {
		slices.Sort(alike)
	}
	for _, s := range all {
		alike, factor := laps[s.portion], scale(s)
		typical, lap := alike[(len(alike)-1)/2], s.lap(factor).wall
		if !s.mayStall && lap > usualExcess*typical && (lap-typical)*s.laps < float64(longestInterruption) {
			factor *= usualExcess * typical / lap
		}
		sum = sum.plus(s.lap(factor))
	}
	return sum
}
