package worker

import (
	"cmp"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"

	"serbench/worker/protocol"
	"serbench/worker/timing"
	"serbench/worker/values"
	"serbench/worker/verify"
)

// time runs one round.
func (w worker[T]) time(records []T) error {
	rows, err := w.timedRows(records)
	if err != nil {
		return err
	}
	touchHeap()
	order := rand.New(rand.NewPCG(w.job.Input.Seed, uint64(w.job.Round)))
	begin := func(i int) { w.send(protocol.Event{Unit: w.job.Units[i]}) }
	for i, outcome := range timing.Round(timing.Host(), rows, w.job.Budget, order, begin) {
		e := protocol.Event{Unit: w.job.Units[i], Timings: outcome.Timings}
		if outcome.Err != nil {
			e.Verdict = new(verify.Failure(outcome.Err))
		}
		w.send(e)
	}
	return nil
}

// timedRows returns a row for each of the job's units, which are all of one mode.
func (w worker[T]) timedRows(records []T) ([]timing.Row, error) {
	batch := w.job.Units[0].Case == protocol.Batch
	if !batch {
		sizes, err := footprints(records)
		if err != nil {
			return nil, err
		}
		var picked []T
		for _, i := range workingSet(sizes, rand.New(rand.NewPCG(w.job.Input.Seed, uint64(w.job.Round)))) {
			picked = append(picked, values.Clone(records[i])) // side by side, not strewn among garbage
		}
		records = picked
	}

	primer := records[:min(len(records), 4)]
	rows := make([]timing.Row, len(w.job.Units))
	for i, u := range w.job.Units {
		row := w.rows[u.Codec]
		if slices.Contains(w.job.Copy, u.Codec) {
			row.Message, row.Batch = row.Message.Copying(), row.Batch.Copying()
		}
		rows[i] = timing.Row{Records: len(records), Steady: w.job.Steady[u.Codec], Turn: func() []timing.Op {
			if batch {
				return memoryOps(row.Batch, load[[]T]{[][]T{records}, [][]T{primer}})
			}
			return memoryOps(row.Message, load[T]{records, primer})
		}}
	}
	return rows, nil
}

// touchHeap makes the system hand over the memory that the heap is about to grow
// into. Otherwise the first row of a round would pay for that.
func touchHeap() {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	room := make([]byte, stats.NextGC)
	for i := 0; i < len(room); i += os.Getpagesize() {
		room[i] = 1
	}
	runtime.KeepAlive(room)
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
