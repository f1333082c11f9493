//go:build !linux

package timer

func threadQueue() Queue { return Queue{} }
