//go:build !linux

package timer

// Pin does nothing but on Linux.
func Pin(int) {}
