package timer

import (
	"syscall"
	"time"
	"unsafe"
)

// On Windows, time.Since moves in steps of up to 15 ms, and a sample takes 0.2 ms. Package testing uses
// the performance counter for the same reason.
var (
	kernel         = syscall.NewLazyDLL("kernel32.dll")
	counter        = kernel.NewProc("QueryPerformanceCounter")
	ticksPerSecond = query(kernel.NewProc("QueryPerformanceFrequency"))
)

func query(p *syscall.LazyProc) (n int64) {
	_, _, _ = syscall.SyscallN(p.Addr(), uintptr(unsafe.Pointer(&n))) // neither can fail since Windows XP
	return n
}

// Now returns the time since some fixed moment.
func Now() time.Duration {
	ticks := query(counter)
	return time.Duration(ticks/ticksPerSecond)*time.Second + time.Duration(ticks%ticksPerSecond*int64(time.Second)/ticksPerSecond)
}
