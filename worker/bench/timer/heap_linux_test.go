package timer

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
)

func TestAWarmHeapGrowsToItsPeakWithoutPageFaults(t *testing.T) {
	const asInAWorker = "madvdontneed=0" // which only the environment can set
	if os.Getenv("GODEBUG") != asInAWorker {
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name())
		again.Env = append(os.Environ(), "GODEBUG="+asInAWorker)
		if out, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return
	}

	const growth, piece = 64 << 20, 1 << 20
	if (Round{}).WarmHeap(1<<40, growth/4); PeakHeap() > growth/2 {
		t.Errorf("the heap grew past its limit, to %d", PeakHeap())
	}
	Round{}.WarmHeap(PeakHeap()+growth, 1<<40)
	var before, after syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &before); err != nil {
		t.Fatal(err)
	}
	var pieces [][]byte
	for range growth / piece {
		pieces = append(pieces, touched(piece))
	}
	runtime.KeepAlive(pieces)
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &after); err != nil {
		t.Fatal(err)
	}
	if faults, pages := int(after.Minflt-before.Minflt), growth/os.Getpagesize(); faults > pages/2 {
		t.Errorf("%d faults for %d pages", faults, pages)
	}
}
