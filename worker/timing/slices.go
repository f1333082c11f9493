package timing

import (
	"slices"
	"time"
)

const (
	// gaugeReach is how much of a slice two readings of the gauge can speak for.
	gaugeReach = 200 * time.Millisecond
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
	// warmUp is the nanoseconds of a lap just before it, or 0.
	warmUp float64
	// mayStall is set if it has a reason of its own to be slow: it waited, or a collection ran in
	// it, or it allocated more than its warm-up.
	mayStall bool
}

// lap returns the cost of one, with the slice's time scaled by a factor.
func (s slice) lap(factor float64) cost {
	return cost{factor * float64(s.wall) / s.laps, factor * float64(s.cpu) / s.laps}
}

// toMeanSpeed returns the factor that undoes the core's slowness. Time that was spent waiting, or
// too far from the readings, stays as it was.
func (s slice) toMeanSpeed(slowness float64) float64 {
	known := float64(min(s.wall, s.cpu, gaugeReach)) / float64(max(s.wall, 1))
	return 1 - known + known/slowness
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
func undisturbed(all []slice, slowness []float64) (sum cost) {
	factors, laps := make([]float64, len(all)), map[int][]float64{}
	for i, s := range all {
		factors[i] = s.toMeanSpeed(slowness[s.reading])
		laps[s.portion] = append(laps[s.portion], s.lap(factors[i]).wall)
		if s.warmUp > 0 {
			laps[s.portion] = append(laps[s.portion], factors[i]*s.warmUp)
		}
	}
	for _, alike := range laps {
		slices.Sort(alike)
	}
	for i, s := range all {
		alike := laps[s.portion]
		typical, lap := alike[(len(alike)-1)/2], s.lap(factors[i]).wall
		if !s.mayStall && lap > usualExcess*typical && (lap-typical)*s.laps < float64(longestInterruption) {
			factors[i] *= usualExcess * typical / lap
		}
		sum = sum.plus(s.lap(factors[i]))
	}
	return sum
}
