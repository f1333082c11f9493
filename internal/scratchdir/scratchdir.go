// Package scratchdir makes folders that last for one run. Each is locked while its run lives,
// so the next can tell which were left by one that was killed, and remove those.
package scratchdir

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
)

// A Dir is a private folder. Its Path is absolute and has no links, as the go command compares
// paths as text.
type Dir struct {
	Path string
	// Inherited holds what the killed runs whose folders were removed had passed to [Dir.Bequeath].
	Inherited []string
	lock      *os.File
}

const lockName, willName = "serbench.lock", "serbench.will"

var ours = regexp.MustCompile(`^serbench-\d+$`)

// Make makes a folder in parent, or for "" in the system's temporary folder.
func Make(parent string) (*Dir, error) {
	path, err := os.MkdirTemp(parent, "serbench-")
	if err != nil {
		return nil, err
	}
	d := &Dir{Path: path}
	if path, err = filepath.Abs(path); err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err == nil {
		d.Path = path
		d.lock, err = hold(filepath.Join(path, lockName))
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(d.Path))
	}

	others, _ := os.ReadDir(filepath.Dir(path)) // sweeping is a courtesy
	for _, other := range others {
		dir := filepath.Join(filepath.Dir(path), other.Name())
		if dir != path && other.IsDir() && ours.MatchString(other.Name()) && isAbandoned(filepath.Join(dir, lockName)) {
			if will, err := os.ReadFile(filepath.Join(dir, willName)); err == nil {
				d.Inherited = append(d.Inherited, string(will))
			}
			_ = os.RemoveAll(dir)
		}
	}
	return d, nil
}

// LeaveNote leaves a note for the run that sweeps up, should this one be killed.
func (d *Dir) LeaveNote(note string) error {
	return os.WriteFile(filepath.Join(d.Path, willName), []byte(note), 0o600)
}

// Remove removes the folder. Nothing more could be done about a failure.
func (d *Dir) Remove() {
	_ = d.lock.Close()
	_ = os.RemoveAll(d.Path)
}
