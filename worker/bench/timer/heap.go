package timer

import (
	"os"
	"runtime"
)

// WarmHeap takes the page faults that a program has only at its start. In a long loop they come to
// nothing. Here they could double the time of whichever benchmark first used a page. peak is an earlier
// round's [PeakHeap], or 0; it counts only up to most.
func (r Round) WarmHeap(peak, most uint64) {
	runtime.GC()
	stats := memStats()
	if peak == 0 && !r.PerRecord { // a guess: room for a batch's bytes, buffers and copies, unless that is much
		peak = stats.HeapSys + min(batchHeaps*stats.NextGC, mostGuessedHeap)
	}
	peak = min(peak, most)
	runtime.KeepAlive(touched(max(stats.NextGC, peak-min(peak, stats.HeapSys))))
	if !r.PerRecord {
		runtime.GC()
		return
	}
	// The runtime makes its tables for each size of object over the first few collections, which a
	// short sample would notice.
	for range 3 {
		runtime.GC()
		makeEverySize()
	}
}

// touched returns so many bytes, each of whose pages has been written to.
func touched(size uint64) []byte {
	room := make([]byte, size)
	for i := 0; i < len(room); i += os.Getpagesize() {
		room[i] = 1
	}
	return room
}

// makeEverySize makes garbage in each of the runtime's size classes, with pointers and without.
func makeEverySize() {
	const largestSmall, each = 32 << 10, 16 << 10
	for size := 8; size <= largestSmall; size += max(8, size/16) {
		for made := 0; made < each; made += size {
			runtime.KeepAlive(make([]byte, size))
			runtime.KeepAlive(make([]*byte, size/8))
		}
	}
}

// PeakHeap returns the most bytes that the heap has spanned.
func PeakHeap() uint64 { return memStats().HeapSys }

func memStats() (stats runtime.MemStats) {
	runtime.ReadMemStats(&stats)
	return stats
}
