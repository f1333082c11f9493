// Package stats summarizes one value per round. It assumes no distribution:
// timings have long tails.
//
// Rows are compared round by round. Both were timed in the same process within
// the same second or two, so the ratio cancels most of what the machine was doing.
package stats

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"
)

// MinRounds is the fewest values that give a 95% interval for a median.
const MinRounds = 6

// An Estimate is a median, and if Bounded its 95% confidence interval.
type Estimate struct {
	Median    float64
	Low, High float64
	Bounded   bool
}

// Median estimates the median of what values, which must not be empty, sample.
func Median(values []float64) Estimate {
	sample := benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds) // it sorts in place
	s := benchmath.AssumeNothing.Summary(sample, 0.95)
	if math.IsInf(s.Lo, 0) || math.IsInf(s.Hi, 0) {
		return Estimate{Median: s.Center}
	}
	return Estimate{Median: s.Center, Low: s.Lo, High: s.Hi, Bounded: true}
}

// Mean returns the mean of values, which must not be empty.
func Mean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// Ratio estimates a/b from values of the same rounds.
func Ratio(a, b []float64) Estimate {
	ratios := make([]float64, len(a))
	for i := range ratios {
		ratios[i] = a[i] / b[i]
	}
	return Median(ratios)
}

// Tie reports whether the interval of a/b includes 1. With too few rounds for an
// interval, nothing is called a tie.
func Tie(a, b []float64) bool {
	r := Ratio(a, b)
	return r.Bounded && r.Low <= 1 && 1 <= r.High
}

// Relative returns for each series its typical size among all of them: the
// median over rounds of its ratio to that round's geometric mean.
func Relative(series [][]float64) []float64 {
	if len(series) == 0 {
		return nil
	}
	level := make([]float64, len(series[0]))
	for round := range level {
		for _, s := range series {
			level[round] += math.Log(s[round])
		}
		level[round] = math.Exp(level[round] / float64(len(series)))
	}
	relative := make([]float64, len(series))
	for i, s := range series {
		relative[i] = Ratio(s, level).Median
	}
	return relative
}
