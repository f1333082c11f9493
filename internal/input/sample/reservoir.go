package sample

import (
	"cmp"
	"container/heap"
	"math"
	"math/rand/v2"
	"slices"
)

// A reservoir keeps a uniform sample of a stream, bounded in count and in size.
// Each item draws a lot, and the sample is the items with the lowest lots that
// fit. A large item is thus as likely to be kept as a small one.
type reservoir[T any] struct {
	maxCount, maxBytes int
	rng                *rand.Rand

	seen   int
	bytes  int
	cutoff uint64 // the lowest lot that was turned away
	kept   lots[T]

	witnesses    []lot[T] // the items that were the first to show something
	witnessBytes int
}

const mostWitnessBytes = 32_000_000

type lot[T any] struct {
	item        T
	draw        uint64
	index, size int
}

func newReservoir[T any](o Options) *reservoir[T] {
	return &reservoir[T]{maxCount: o.Count, maxBytes: o.Bytes, rng: rand.New(rand.NewPCG(o.Seed, 0)), cutoff: math.MaxUint64}
}

// offer counts an item. Only if it may be kept is it made, with its size, by get.
func (r *reservoir[T]) offer(isNovel bool, get func() (T, int)) {
	r.seen++
	l := lot[T]{draw: r.rng.Uint64(), index: r.seen}
	isNovel = isNovel && !r.overflowed()
	if l.draw >= r.cutoff && !isNovel {
		return
	}
	if l.item, l.size = get(); isNovel {
		const overhead = 100
		r.witnesses, r.witnessBytes = append(r.witnesses, l), r.witnessBytes+l.size+overhead
	}
	if l.draw >= r.cutoff {
		return
	}
	r.bytes += l.size
	heap.Push(&r.kept, l)
	for len(r.kept) > r.maxCount || r.bytes > r.maxBytes && len(r.kept) > 1 {
		highest := heap.Pop(&r.kept).(lot[T])
		r.bytes, r.cutoff = r.bytes-highest.size, highest.draw
	}
}

func (r *reservoir[T]) overflowed() bool { return r.witnessBytes > mostWitnessBytes }

// items ends the sampling. It returns the sample in the stream's order, and the other items
// that a type has to fit. isNovel must have seen no item yet.
func (r *reservoir[T]) items(isNovel func(T) bool) (sample, others []T) {
	var rare []lot[T]
	if r.seen > len(r.kept) {
		for _, l := range r.kept {
			isNovel(l.item)
		}
		rare = slices.DeleteFunc(r.witnesses, func(l lot[T]) bool { return !isNovel(l.item) })
	}
	// Rare items take the place of others, but few enough to leave the sample typical.
	var chosen []lot[T]
	places, room := (len(r.kept)+8)/10, r.maxBytes/10
	for _, l := range rare {
		if len(chosen) < places && l.size <= room {
			chosen, room = append(chosen, l), room-l.size
			l = heap.Pop(&r.kept).(lot[T])
		}
		others = append(others, l.item)
	}
	chosen = append(chosen, r.kept...)
	slices.SortFunc(chosen, func(a, b lot[T]) int { return cmp.Compare(a.index, b.index) })
	for _, l := range chosen {
		sample = append(sample, l.item)
	}
	return sample, others
}

// lots is a heap with the highest draw on top.
type lots[T any] []lot[T]

func (h *lots[T]) Len() int           { return len(*h) }
func (h *lots[T]) Less(i, j int) bool { return (*h)[i].draw > (*h)[j].draw }
func (h *lots[T]) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *lots[T]) Push(x any)         { *h = append(*h, x.(lot[T])) }

func (h *lots[T]) Pop() any {
	last := len(*h) - 1
	top := (*h)[last]
	*h = slices.Delete(*h, last, last+1)
	return top
}
