package concurrency

import (
	"runtime"
	"runtime/debug"
	"testing"
)

func TestCollectReturnsAfterACycle(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(25))
	for range 200 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		collect()
		if runtime.ReadMemStats(&after); after.NumGC == before.NumGC {
			t.Fatal("no cycle ran")
		}
	}
}
