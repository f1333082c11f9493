//go:build unix

package scratchdir

import (
	"os"
	"syscall"
)

// hold makes a locked file. It gets its name only once it is locked, and on a file system
// without locks it never does.
func hold(path string) (*os.File, error) {
	f, err := os.Create(path + ".new")
	if err == nil && tryLock(f) {
		err = os.Rename(f.Name(), path)
	}
	return f, err
}

func tryLock(f *os.File) bool {
	return syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

func isAbandoned(path string) bool {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return false
	}
	defer f.Close()
	return tryLock(f)
}
