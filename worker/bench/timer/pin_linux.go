package timer

import (
	"math/bits"
	"runtime"
	"syscall"
	"unsafe"
)

// Pin keeps the calling goroutine on the nth core that it may use, counting round and round.
// Cores that are shared with other machines differ in speed, so two processes that are
// compared have to use the same one. The collector's threads stay free.
func Pin(n int) {
	var allowed, one coreSet
	if allowed.call(syscall.SYS_SCHED_GETAFFINITY) != 0 {
		return
	}
	var cores []int
	for core := range len(allowed) * bits.UintSize {
		if allowed[core/bits.UintSize]>>(core%bits.UintSize)&1 == 1 {
			cores = append(cores, core)
		}
	}
	core := cores[n%len(cores)]
	one[core/bits.UintSize] = 1 << (core % bits.UintSize)
	runtime.LockOSThread()
	_ = one.call(syscall.SYS_SCHED_SETAFFINITY) // without it, the times are only noisier
}

// A coreSet is the kernel's mask of cores. x/sys has one, but every worker would download it.
type coreSet [32]uint

func (s *coreSet) call(trap uintptr) syscall.Errno {
	_, _, errno := syscall.RawSyscall(trap, 0, unsafe.Sizeof(*s), uintptr(unsafe.Pointer(s)))
	return errno
}
