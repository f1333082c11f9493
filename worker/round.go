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
	outcomes := timing.Round(timing.Host(), rows, w.job.Budget, order, begin)
	if i := slices.IndexFunc(outcomes, func(o timing.Outcome) bool { return protocol.Halted(o.Err) != nil }); i >= 0 {
		return outcomes[i].Err
	}
	for i, outcome := range outcomes {
		e := protocol.Event{Unit: w.job.Units[i], Timings: outcome.Timings, Spent: outcome.Spent}
		if outcome.Err != nil {
			e.Verdict = new(verify.Failure(outcome.Err))
		}
		w.send(e)
	}
	return nil
}

// timedRows returns a row for each of the job's units, which are all of one mode.
func (w worker[T]) timedRows(records []T) ([]timing.Row, error) {
	mode := w.job.Units[0].Case
	if mode == protocol.Message || mode == protocol.RedisKey {
		sizes, err := footprints(records)
		if err != nil {
			return nil, err
		}
		most := len(records)
		if mode == protocol.RedisKey {
			most = protocol.RedisKeys / 4 // a round trip is slow, and turns must stay short
		}
		var picked []T
		for _, i := range workingSet(sizes, most, rand.New(rand.NewPCG(w.job.Input.Seed, uint64(w.job.Round)))) {
			picked = append(picked, values.Clone(records[i])) // side by side, not strewn among garbage
		}
		records = picked
	}
	var store Store
	if protocol.UsesRedis(mode) {
		var err error
		if store, err = w.store(); err != nil {
			return nil, err
		}
	}

	each := load[T]{records, records[:min(len(records), 4)]}
	whole := load[[]T]{[][]T{each.values}, [][]T{each.primer}}
	rows := make([]timing.Row, len(w.job.Units))
	for i, u := range w.job.Units {
		row, known := w.rows[u.Codec], w.job.Known[u.String()]
		rows[i] = timing.Row{Records: len(records), Steady: known.Steady, Turn: func() []timing.Op {
			switch mode {
			case protocol.File:
				return fileOps(w.file(u, known.NeedsCopy), each)
			case protocol.Batch, protocol.RedisBatch:
				return valueOps(row.Batch, whole, w.Compressors[u.Compression], store, known)
			}
			return valueOps(row.Message, each, w.Compressors[u.Compression], store, known)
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
// so many in order of size, and more of them until the mean size is right
// or there would be more than most.
func workingSet(sizes []int, most int, rng *rand.Rand) []int {
	bySize := rng.Perm(len(sizes))
	slices.SortStableFunc(bySize, func(a, b int) int { return cmp.Compare(sizes[a], sizes[b]) })
	total := 0
	for _, size := range sizes {
		total += size
	}
	mean := float64(total) / float64(len(sizes))

	least := (len(sizes) + most - 1) / most
	for stride := max(least, min(total/workingSetBytes, len(sizes))); ; stride = max(least, stride/2) {
		var picked []int
		sum := 0
		for i := rng.IntN(stride); i < len(sizes); i += stride {
			picked = append(picked, bySize[i])
			sum += sizes[bySize[i]]
		}
		if stride == least || math.Abs(float64(sum)/float64(len(picked))-mean) <= workingSetSkew*mean {
			slices.Sort(picked)
			return picked
		}
	}
}
