package scratchdir

import "os"

// hold makes a file that can't be removed for as long as it is open.
func hold(path string) (*os.File, error) { return os.Create(path) }

func isAbandoned(path string) bool { return os.Remove(path) == nil }
