// Package cache keeps folders between runs, by the hash of what made them.
//
// An entry is written aside and renamed into place, so runs can share the cache.
// It carries a checksum of its content, so a damaged one is made again.
package cache

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// EnvVar names the variable that moves the cache.
const EnvVar = "SERBENCH_CACHE"

const (
	// maxBytes is the size above which the longest unused entries are removed.
	maxBytes = 1 << 30
	// inUse is how long after its last use an entry may still be needed by a run.
	inUse = 6 * time.Hour

	sumFile = "checksum"
)

// A Cache is a folder of entries.
type Cache struct {
	Dir string
}

// Open returns the user's cache.
func Open() (Cache, error) {
	dir := os.Getenv(EnvVar)
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return Cache{}, fmt.Errorf("no folder for the cache: %w; set %s", err, EnvVar)
		}
		dir = filepath.Join(base, "serbench")
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return Cache{}, fmt.Errorf("cannot use the cache: %w; set %s to a writable folder", err, EnvVar)
	}
	return Cache{dir}, nil
}

// Key returns the name of the entry for some content, all of which counts.
func Key[T string | []byte](content T) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:16])
}

// ours matches entries and unfinished ones. Nothing else is ever removed, in case
// the cache was pointed at a folder that has other things in it.
var ours = regexp.MustCompile(`^(serbench-[0-9a-f]{32}|serbench-unfinished-\d+)$`)

func (c Cache) path(key string) string { return filepath.Join(c.Dir, "serbench-"+key) }

// Get returns the folder of an entry, if there is one and it is sound.
func (c Cache) Get(key string) (dir string, ok bool) {
	dir = c.path(key)
	want, err := os.ReadFile(filepath.Join(dir, sumFile))
	if err != nil {
		return "", false
	}
	if got, err := Sum(os.DirFS(dir)); err != nil || Key(got) != string(want) {
		return "", false
	}
	_ = os.Chtimes(dir, time.Time{}, time.Now()) // failing only makes it look older
	return dir, true
}

// Put makes an entry by letting fill write into an empty folder.
func (c Cache) Put(key string, fill func(dir string) error) (string, error) {
	temp, err := os.MkdirTemp(c.Dir, "serbench-unfinished-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(temp)
	if err := fill(temp); err != nil {
		return "", err
	}
	sum, err := Sum(os.DirFS(temp))
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(temp, sumFile), []byte(Key(sum)), 0o600); err != nil {
		return "", err
	}

	c.trim(maxBytes, time.Now().Add(-inUse))
	dir := c.path(key)
	if os.Rename(temp, dir) == nil {
		return dir, nil
	}
	if _, ok := c.Get(key); ok {
		return dir, nil // another run was first
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	return dir, os.Rename(temp, dir)
}

// Sum hashes the names and contents of the files in a folder.
func Sum(dir fs.FS) ([]byte, error) {
	h := sha256.New()
	err := fs.WalkDir(dir, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || name == sumFile {
			return err
		}
		if d.Type()&fs.ModeSymlink != 0 {
			target, err := fs.ReadLink(dir, name)
			fmt.Fprintln(h, name, target)
			return err
		}
		f, err := dir.Open(name)
		if err != nil {
			return err
		}
		n, err := io.Copy(h, f)
		fmt.Fprintln(h, name, n)
		return errors.Join(err, f.Close())
	})
	return h.Sum(nil), err
}

// Clean removes every entry, and returns how many bytes that freed.
func (c Cache) Clean() (freed int64, err error) {
	for _, e := range c.entries() {
		freed += e.size
		err = errors.Join(err, os.RemoveAll(e.dir))
	}
	return freed, err
}

// trim removes entries last used before cutoff, oldest first, until the rest fit.
func (c Cache) trim(limit int64, cutoff time.Time) {
	for _, e := range c.entries() {
		if limit -= e.size; limit < 0 && e.used.Before(cutoff) {
			_ = os.RemoveAll(e.dir) // the next run tries again
		}
	}
}

type entry struct {
	dir  string
	used time.Time
	size int64
}

// entries returns what can be read of the cache, the last used first.
func (c Cache) entries() []entry {
	var entries []entry
	found, _ := os.ReadDir(c.Dir)
	for _, d := range found {
		info, err := d.Info()
		if err != nil || !ours.MatchString(d.Name()) {
			continue
		}
		e := entry{dir: filepath.Join(c.Dir, d.Name()), used: info.ModTime()}
		_ = filepath.Walk(e.dir, func(_ string, info fs.FileInfo, err error) error {
			if err == nil {
				e.size += info.Size()
			}
			return nil
		})
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(b.used.Compare(a.used), cmp.Compare(a.dir, b.dir)) })
	return entries
}
