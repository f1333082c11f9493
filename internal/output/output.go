// Package output saves a run's files. Each appears whole or not at all, and none
// replaces a file of an earlier or a simultaneous run.
package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A File is saved as Prefix, then the run's time as 20060102_150405, then Suffix.
type File struct {
	Prefix, Suffix string
	Data           []byte
}

// Check makes the folder, and finds out whether files can be saved in it.
func Check(dir string) error {
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		var f *os.File
		if f, err = os.CreateTemp(dir, ".serbench-"); err == nil {
			return errors.Join(f.Close(), os.Remove(f.Name()))
		}
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write to %s: %w", dir, err)
}

// Save writes the files under the first second, from at on, that no other run has
// used, and returns their paths. After an error, those are the ones it did save.
func Save(dir string, at time.Time, files []File) ([]string, error) {
	for ; ; at = at.Add(time.Second) {
		paths, err := saveAs(dir, at.Format("20060102_150405"), files)
		if !errors.Is(err, fs.ErrExist) {
			return paths, err
		}
	}
}

func saveAs(dir, stamp string, files []File) ([]string, error) {
	// Making this folder claims the second. Hard links would do without a claim,
	// but not every file system has them.
	claim := filepath.Join(dir, ".serbench-"+stamp)
	if err := os.Mkdir(claim, 0o700); err != nil {
		return nil, err
	}
	defer os.RemoveAll(claim)

	var paths []string
	for _, f := range files {
		paths = append(paths, filepath.Join(dir, f.Prefix+stamp+f.Suffix))
	}
	if slices.ContainsFunc(paths, func(path string) bool { _, err := os.Lstat(path); return err == nil }) {
		return nil, fs.ErrExist
	}
	for i, f := range files {
		temp := filepath.Join(claim, filepath.Base(paths[i]))
		if err := write(temp, f.Data); err != nil {
			return paths[:i], err
		}
		if err := os.Rename(temp, paths[i]); err != nil {
			return paths[:i], err
		}
	}
	return paths, nil
}

// Replace writes one file whole, in place of any that is there.
func Replace(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temp := filepath.Join(filepath.Dir(path), ".serbench-"+rand.Text())
	defer os.Remove(temp)
	if err := write(temp, data); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

func write(path string, data []byte) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Sync(), f.Close())
}
