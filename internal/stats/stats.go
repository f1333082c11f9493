// Package stats summarizes one value per round. It assumes no distribution:
// timings have long tails.
//
// Rows are compared round by round. Both were timed in the same process within
// the same second or two, so the ratio cancels most of what the machine was doing.
package stats

import (
	"cmp"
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

// Spread returns the wider side of a Bounded estimate's interval, as a fraction of its median.
func (e Estimate) Spread() float64 { return max(e.Median-e.Low, e.High-e.Median) / e.Median }

// Median estimates the median of what values, which must not be empty, sample.
func Median(values []float64) Estimate { return Within(values, 0.95) }

// Mean returns the mean of values, which must not be empty.
func Mean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// Ratio estimates a/b from the rounds that both have, which are the first ones.
func Ratio(a, b []float64) Estimate { return Median(Ratios(a, b)) }

// Ratios returns a/b in each of the rounds that both have.
func Ratios(a, b []float64) []float64 {
	ratios := make([]float64, min(len(a), len(b)))
	for i := range ratios {
		ratios[i] = a[i] / b[i]
	}
	return ratios
}

// slight is a difference that the placing of code in memory is enough to make.
const slight = 0.01

// Tie reports whether the interval of a/b comes within 1% of 1. With too few rounds for
// an interval, nothing is called a tie.
func Tie(a, b []float64) bool { return TieWithin(a, b, slight) }

// TieWithin is [Tie] with another margin.
func TieWithin(a, b []float64, margin float64) bool {
	r := Ratio(a, b)
	return r.Bounded && r.Low <= 1+margin && 1/(1+margin) <= r.High
}

// Drift returns what series of one length have in common: for each round their geometric mean,
// over the median of those means.
func Drift(series [][]float64) []float64 {
	levels := make([]float64, len(series[0]))
	for round := range levels {
		for _, s := range series {
			levels[round] += math.Log(s[round])
		}
		levels[round] = math.Exp(levels[round] / float64(len(series)))
	}
	typical := Median(levels).Median
	for round := range levels {
		levels[round] /= typical
	}
	return levels
}

// Quantile returns the value that a fraction q of values, which must be sorted and
// not empty, are no greater than.
func Quantile[T cmp.Ordered](values []T, q float64) T {
	return values[max(0, int(math.Ceil(q*float64(len(values))))-1)]
}

// Differ reports whether two sets of values, from different runs, are unlikely to be
// of the same thing: p ≤ alpha by the Mann-Whitney U test.
func Differ(a, b []float64, alpha float64) bool {
	sample := func(values []float64) *benchmath.Sample {
		return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
	}
	return benchmath.AssumeNothing.Compare(sample(a), sample(b)).P <= alpha
}

// Within returns the interval that holds the median of what values sample, with the given
// confidence. It is not Bounded if there are too few for that.
func Within(values []float64, confidence float64) Estimate {
	sample := benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds) // it sorts in place
	s := benchmath.AssumeNothing.Summary(sample, confidence)
	if math.IsInf(s.Lo, 0) || math.IsInf(s.Hi, 0) {
		return Estimate{Median: s.Center}
	}
	return Estimate{Median: s.Center, Low: s.Lo, High: s.Hi, Bounded: true}
}

// CanDiffer reports whether sets of these sizes could ever pass [Differ].
func CanDiffer(a, b int, alpha float64) bool {
	values := make([]float64, a+b)
	for i := range values {
		values[i] = float64(i)
	}
	return Differ(values[:a], values[a:], alpha)
}
