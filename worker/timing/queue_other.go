//go:build !linux

package timing

func threadQueue() Queue { return Queue{} }
