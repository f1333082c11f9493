package worker

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/timing"
	"serbench/worker/verify"
)

// time runs one round. All the units of a job are of one mode.
func (w worker[T]) time(records []T) error {
	rng := rand.New(rand.NewPCG(w.job.Input.Seed, uint64(w.job.Round)))
	batch := w.job.Units[0].Case == protocol.Batch
	if !batch {
		sizes, err := footprints(records)
		if err != nil {
			return err
		}
		var picked []T
		for _, i := range workingSet(sizes, rng) {
			picked = append(picked, records[i])
		}
		records = picked
	}

	rows := make([]timing.Row, len(w.job.Units))
	for i, u := range w.job.Units {
		rows[i].Records = len(records)
		if batch {
			rows[i].Turn = turn(w.rows[u.Codec].Batch, [][]T{records})
		} else {
			rows[i].Turn = turn(w.rows[u.Codec].Message, records)
		}
	}

	begin := func(i int) { w.send(protocol.Event{Unit: w.job.Units[i]}) }
	for i, outcome := range timing.Round(timing.Host(), rows, w.job.Budget, rng, begin) {
		e := protocol.Event{Unit: w.job.Units[i], Timings: outcome.Timings}
		if outcome.Err != nil {
			e.Verdict = new(verify.Failure(outcome.Err))
		}
		w.send(e)
	}
	return nil
}

// turn returns the function that prepares c's operations on values.
func turn[T any](c codec.Codec[T], values []T) func() ([]timing.Op, error) {
	return func() ([]timing.Op, error) {
		encoded := make([][]byte, len(values))
		for i := range values {
			var err error
			if encoded[i], err = c.Marshal(&values[i]); err != nil {
				return nil, err
			}
		}
		return []timing.Op{
			{Name: "encode", Run: encodeLaps(c.Marshal, values)},
			{Name: "decode", Run: decodeLaps(c.Unmarshal, encoded)},
		}, nil
	}
}

func encodeLaps[T any](marshal func(*T) ([]byte, error), values []T) func(int) error {
	return func(laps int) error {
		for range laps {
			for i := range values {
				if _, err := marshal(&values[i]); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// decodeLaps zeroes one target for every decode. That is a fresh value to the
// library, without an allocation of the harness's in the count.
func decodeLaps[T any](unmarshal func([]byte, *T) error, encoded [][]byte) func(int) error {
	target := new(T)
	return func(laps int) error {
		for range laps {
			for _, data := range encoded {
				var zero T
				*target = zero
				if err := unmarshal(data, target); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

const (
	// workingSetBytes is about how much data a round of message mode cycles
	// through. Collections of a heap that small are short, and so are turns.
	workingSetBytes = 256 << 10
	// workingSetSkew is how far its mean record size may be from the input's.
	workingSetSkew = 0.01
)

// workingSet picks the records that stand for all of them in one round: every
// so many in order of size, and more of them until the mean size is right.
func workingSet(sizes []int, rng *rand.Rand) []int {
	bySize := rng.Perm(len(sizes))
	slices.SortStableFunc(bySize, func(a, b int) int { return cmp.Compare(sizes[a], sizes[b]) })
	total := 0
	for _, size := range sizes {
		total += size
	}
	mean := float64(total) / float64(len(sizes))

	for stride := max(1, min(total/workingSetBytes, len(sizes))); ; stride /= 2 {
		var picked []int
		sum := 0
		for i := rng.IntN(stride); i < len(sizes); i += stride {
			picked = append(picked, bySize[i])
			sum += sizes[bySize[i]]
		}
		if stride == 1 || math.Abs(float64(sum)/float64(len(picked))-mean) <= workingSetSkew*mean {
			slices.Sort(picked)
			return picked
		}
	}
}
