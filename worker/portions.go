package worker

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"serbench/support/values"
	"serbench/worker/codec"
	"serbench/worker/unit"
)

const (
	// workingSetBytes is about how much data a round of message mode cycles
	// through. Collections of a heap that small are short.
	workingSetBytes = 256 << 10
	// workingSetSkew is how far its mean record size may be from the input's.
	workingSetSkew = 0.01
	// mostPortions is how many turns it takes to get through a working set of the full size.
	mostPortions = 4
	// keysInTurn is small because a round trip is slow, and turns must stay short.
	keysInTurn = 16
)

// portionsFor returns the records for a round, and the most turns to spread them over.
func portionsFor[T any](mode unit.Mode, records []T, rng *rand.Rand) (set []T, portions int, err error) {
	if !mode.PerRecord() {
		return records, 1, nil
	}
	sizes, err := footprints(records)
	if err != nil {
		return nil, 0, err
	}
	most := len(records)
	if mode == unit.Redis {
		most = mostPortions * keysInTurn
	}
	picked, bytes := workingSet(sizes, most, rng)
	for _, i := range picked {
		set = append(set, values.Clone(records[i])) // side by side, not strewn among garbage
	}
	wanted := (mostPortions*bytes + workingSetBytes - 1) / workingSetBytes
	if mode == unit.Redis {
		wanted = (len(set) + keysInTurn - 1) / keysInTurn
	}
	for portions = 1; portions < min(wanted, mostPortions) && 2*portions <= len(set); {
		portions *= 2
	}
	return set, portions, nil
}

// orders returns what gives the order of a turn's n records in message mode. If they stand for
// more, it changes from lap to lap, or the processor would learn them better than it could the whole.
func orders(mode unit.Mode, standForMore bool, rng *rand.Rand) func(n int) codec.Order {
	made := map[int]codec.Order{}
	return func(n int) codec.Order {
		switch {
		case made[n] != nil || mode != unit.Message:
		case standForMore:
			made[n] = codec.Shuffled(n, rng)
		default:
			made[n] = codec.InOrder(n)
		}
		return made[n]
	}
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
