//go:build !linux

package timing

// Pin does nothing but on Linux.
func Pin(int) {}
