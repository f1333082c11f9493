package timing

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// Pin keeps the calling goroutine on the nth core that it may use, counting round and round.
// Cores that are shared with other machines differ in speed, so two processes that are
// compared have to use the same one. The collector's threads stay free.
func Pin(n int) {
	var allowed, one unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return
	}
	var cores []int
	for core := 0; len(cores) < allowed.Count(); core++ {
		if allowed.IsSet(core) {
			cores = append(cores, core)
		}
	}
	runtime.LockOSThread()
	one.Set(cores[n%len(cores)])
	_ = unix.SchedSetaffinity(0, &one) // without it, the times are only noisier
}
