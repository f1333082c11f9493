package stats

import (
	"math"
	"slices"
	"testing"
)

func TestMedian(t *testing.T) {
	values := []float64{9, 1, 8, 2, 7, 3, 6, 4, 5, 100}
	// Of ten values, the second and the ninth bound the median with 97.9% confidence.
	if got := Median(values); got != (Estimate{Median: 5.5, Low: 2, High: 9, Bounded: true}) {
		t.Errorf("got %+v", got)
	}
	if values[0] != 9 {
		t.Error("the values were reordered, which would unpair the rounds")
	}
	if Median(values[:MinRounds-1]).Bounded || !Median(values[:MinRounds]).Bounded {
		t.Errorf("an interval needs exactly %d values", MinRounds)
	}
}

func TestRoundsArePaired(t *testing.T) {
	machine := []float64{100, 210, 95, 180, 105, 240}
	times := func(factors ...float64) []float64 {
		out := slices.Clone(machine)
		for i := range out {
			out[i] *= factors[i%len(factors)]
		}
		return out
	}
	if Tie(times(1.1, 1.08), machine) {
		t.Error("a row that is slower in every round is no tie, however the machine drifts")
	}
	if !Tie(times(1.02, 0.99), machine) {
		t.Error("rows that trade places are a tie")
	}
	if r := Drift([][]float64{{4, 8, 4}, {1, 2, 1}}); r[0] != 1 || math.Abs(r[1]-2) > 1e-9 {
		t.Errorf("Drift = %v", r)
	}
}
