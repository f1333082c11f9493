package bench

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"serbench/support/values"
	"serbench/worker/records"
)

const (
	// workingSetBytes is about how much data a round of message mode cycles
	// through. Collections of a heap that small are short.
	workingSetBytes = 256 << 10
	// workingSetSkew is how far its mean record size may be from the input's.
	workingSetSkew = 0.01
	// mostPortions is how many time slots it takes to get through a working set of the full size.
	mostPortions = 4
)

// representatives returns copies of at most so many records that stand for all of them, and their
// size in memory. The copies lie side by side, and are not strewn among garbage.
func representatives[T any](all []T, most int, rng *rand.Rand) (set []T, bytes int, err error) {
	sizes, err := records.Footprints(all)
	if err != nil {
		return nil, 0, err
	}
	picked, bytes := workingSet(sizes, most, rng)
	for _, i := range picked {
		set = append(set, values.Clone(all[i]))
	}
	return set, bytes, nil
}

// portionsFor returns how many time slots to spread some records over, so that each has about
// perSlot of a total. It is a power of two.
func portionsFor(records, total, perSlot int) int {
	portions, wanted := 1, min((total+perSlot-1)/perSlot, mostPortions)
	for portions < wanted && 2*portions <= records {
		portions *= 2
	}
	return portions
}

// workingSet picks the records that stand for all of them in one round: every
// so many in order of size, and more of them until the mean size is right
// or there would be more than most. It also returns the sum of their sizes.
func workingSet(sizes []int, most int, rng *rand.Rand) (picked []int, sum int) {
	bySize := rng.Perm(len(sizes))
	slices.SortStableFunc(bySize, func(a, b int) int { return cmp.Compare(sizes[a], sizes[b]) })
	total := 0
	for _, size := range sizes {
		total += size
	}
	mean := float64(total) / float64(len(sizes))

	least := (len(sizes) + most - 1) / most
	for stride := max(least, min(total/workingSetBytes, len(sizes))); ; stride = max(least, stride/2) {
		picked, sum = nil, 0
		for i := rng.IntN(stride); i < len(sizes); i += stride {
			picked = append(picked, bySize[i])
			sum += sizes[bySize[i]]
		}
		if stride == least || math.Abs(float64(sum)/float64(len(picked))-mean) <= workingSetSkew*mean {
			slices.Sort(picked)
			return picked, sum
		}
	}
}
