package timer

import (
	"math"
	"slices"
	"time"
)

// A sample is what some iterations took.
type sample struct {
	wall, cpu  time.Duration
	iterations float64
	reading    int // the index of the speed probe's before it
	portion    int // the index of its first record
	// Of one iteration. share is the part of the heap's room that its garbage took, which is still to be
	// paid for. If a collection ran and left the heap emptier than it was, that is a refund.
	allocs, allocBytes, share float64
	// mayStall is set if it has a reason of its own to be slow: it waited, or a collection ran in
	// it, or it allocated more than its warm-up.
	mayStall bool
}

// iteration returns the cost of one, with the sample's time scaled by a factor.
func (s sample) iteration(factor float64) cost {
	return cost{factor * float64(s.wall) / s.iterations, factor * float64(s.cpu) / s.iterations}
}

func (s sample) isLong() bool { return s.iteration(1).wall >= float64(longIteration) }

// toMeanSpeed returns the factor that undoes the core's slowness. Time that was spent waiting stays
// as it was.
func (s sample) toMeanSpeed(slowness float64) float64 {
	busy := float64(min(s.wall, s.cpu)) / float64(max(s.wall, 1))
	trust := float64(probeReach) / float64(probeReach+s.wall)
	return 1 - busy + busy/math.Pow(slowness, trust)
}

// asRead returns the sum of an iteration from each sample.
func asRead(all []sample) (sum cost) {
	for _, s := range all {
		sum = sum.plus(s.iteration(1))
	}
	return sum
}

// undisturbed is [asRead] less what the machine did to them. slowness is by reading.
//
// An interrupt can add half to a short sample. Loop over the same records do the same work, so a
// sample that is briefly slower than the others, and than their warm-ups, is cut back.
func undisturbed(all, warmUps []sample, slowness []float64) (sum cost) {
	scale := func(s sample) float64 { return s.toMeanSpeed(slowness[s.reading]) }
	iterations := map[int][]float64{}
	for _, s := range slices.Concat(all, warmUps) {
		iterations[s.portion] = append(iterations[s.portion], s.iteration(scale(s)).wall)
	}
	for _, alike := range iterations {
		slices.Sort(alike)
	}
	for _, s := range all {
		alike, factor := iterations[s.portion], scale(s)
		typical, iteration := alike[(len(alike)-1)/2], s.iteration(factor).wall
		if !s.mayStall && iteration > usualExcess*typical && (iteration-typical)*s.iterations < float64(longestInterruption) {
			factor *= usualExcess * typical / iteration
		}
		sum = sum.plus(s.iteration(factor))
	}
	return sum
}
