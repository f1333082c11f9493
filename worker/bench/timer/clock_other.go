//go:build !windows

package timer

import "time"

var epoch = time.Now()

// Now returns the time since some fixed moment.
func Now() time.Duration { return time.Since(epoch) }
