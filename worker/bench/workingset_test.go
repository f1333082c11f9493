package bench

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestWorkingSetStandsForAllRecords(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	even := make([]int, 20_000)
	for i := range even {
		even[i] = 500 + rng.IntN(1000)
	}
	skewed := append([]int{30_000_000}, even...)
	mean := func(sizes []int, picked []int) (sum float64) {
		for _, i := range picked {
			sum += float64(sizes[i])
		}
		return sum / float64(len(picked))
	}

	if picked, _ := workingSet(even, len(even), rng); len(picked) > 300 || math.Abs(mean(even, picked)/1000-1) > 0.02 {
		t.Errorf("even sizes: %d records of mean size %.0f", len(picked), mean(even, picked))
	}
	if picked, _ := workingSet(skewed, len(skewed), rng); math.Abs(mean(skewed, picked)/2500-1) > 0.02 {
		t.Errorf("one giant record: mean size %.0f, want 2500", mean(skewed, picked))
	}
	if picked, _ := workingSet(skewed, 256, rng); len(picked) > 256 {
		t.Errorf("%d records for 256 keys", len(picked))
	}
	if picked, _ := workingSet([]int{0}, 1, rng); len(picked) != 1 {
		t.Errorf("one empty record: picked %v", picked)
	}
}
