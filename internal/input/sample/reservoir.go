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
}

type lot[T any] struct {
	item        T
	draw        uint64
	index, size int
}

func newReservoir[T any](o Options) *reservoir[T] {
	return &reservoir[T]{maxCount: o.Count, maxBytes: o.Bytes, rng: rand.New(rand.NewPCG(o.Seed, 0)), cutoff: math.MaxUint64}
}

// offer counts an item. Only if it may be kept is it made, with its size, by get.
func (r *reservoir[T]) offer(get func() (T, int)) {
	r.seen++
	l := lot[T]{draw: r.rng.Uint64(), index: r.seen}
	if l.draw >= r.cutoff {
		return
	}
	l.item, l.size = get()
	r.bytes += l.size
	heap.Push(&r.kept, l)
	for len(r.kept) > r.maxCount || r.bytes > r.maxBytes && len(r.kept) > 1 {
		highest := heap.Pop(&r.kept).(lot[T])
		r.bytes, r.cutoff = r.bytes-highest.size, highest.draw
	}
}

// items ends the sampling, and returns the sample in the stream's order.
func (r *reservoir[T]) items() []T {
	slices.SortFunc(r.kept, func(a, b lot[T]) int { return cmp.Compare(a.index, b.index) })
	items := make([]T, len(r.kept))
	for i, l := range r.kept {
		items[i] = l.item
	}
	return items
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
