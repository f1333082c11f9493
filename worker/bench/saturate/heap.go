package saturate

import (
	"runtime"
	"unsafe"
)

// A node stands for a service's own data: a small object, with some pointers to follow and some bytes without any.
type node struct {
	left, right *node
	text        *[64]byte
	_           [40]byte
}

const nodeBytes = int64(unsafe.Sizeof(node{})) + 64

// Hold builds a live heap of the given size, which lasts until release is called. It also has the heap grow
// once to its goal, as that of a service has long since, so that no codec pays for the first page faults.
func Hold(bytes int64) (release func()) {
	root := tree(bytes / nodeBytes)
	runtime.GC()
	const piece, page = 32 << 10, 4 << 10
	for cycle := read().cycles; read().cycles == cycle; {
		garbage = make([]byte, piece)
		for i := 0; i < piece; i += page {
			garbage[i] = 1
		}
	}
	return func() { runtime.KeepAlive(root) }
}

var garbage []byte

func tree(nodes int64) *node {
	if nodes <= 0 {
		return nil
	}
	return &node{left: tree(nodes / 2), right: tree((nodes - 1) / 2), text: new([64]byte)}
}

// Retained returns the bytes that each of n values keeps alive, when nothing else refers to what it was made from.
func Retained[T any](n int, fill func(i int, v *T) error) (float64, error) {
	if err := fill(0, new(T)); err != nil { // the library's one-time work is no part of a record
		return 0, err
	}
	before, kept := liveBytes(), make([]T, n)
	for i := range kept {
		if err := fill(i, &kept[i]); err != nil {
			return 0, err
		}
	}
	after := liveBytes()
	runtime.KeepAlive(kept)
	runtime.KeepAlive(fill) // and so its inputs, which were counted before
	return max(after-before, 0) / float64(n), nil
}

func liveBytes() float64 {
	runtime.GC()
	runtime.GC() // a sync.Pool keeps its contents through one
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
