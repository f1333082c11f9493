package timer

import (
	"fmt"
	"os"
	"syscall"
)

// threadQueue returns the zero Queue on a kernel that keeps no such count.
func threadQueue() Queue {
	q := Queue{Thread: syscall.Gettid()}
	var ran int64
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/self/task/%d/schedstat", q.Thread))
	if _, err := fmt.Sscan(string(stat), &ran, &q.Time); err != nil {
		return Queue{}
	}
	return q
}
