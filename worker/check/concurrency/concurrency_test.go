package concurrency

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestACollectionFollowsItsStart(t *testing.T) {
	cycles := func() uint64 {
		s := []metrics.Sample{{Name: "/gc/cycles/total:gc-cycles"}}
		metrics.Read(s)
		return s[0].Value.Uint64()
	}
	runtime.GC()
	before := cycles()
	startCollection()
	for deadline := time.Now().Add(time.Minute); cycles() == before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("no cycle ran")
		}
	}
}
