package gotool

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// Save writes into dir what the go command needs to build a copy of the module's packages
// there, given where the worker packages will be. If any file is overlaid, that includes overlay.json.
func (s *Scratch) Save(dir, runtime string) error {
	mod, err := readModFile(filepath.Join(s.Dir, "go.mod"))
	if err != nil {
		return err
	}
	for _, r := range mod.Replace {
		if r.New.Path == s.Runtime {
			err = mod.AddReplace(r.Old.Path, r.Old.Version, runtime, "")
		}
	}
	err = errors.Join(err, os.WriteFile(filepath.Join(dir, "go.mod"), modfile.Format(mod.Syntax), 0o600))
	for _, name := range []string{"go.sum", "go.work", "go.work.sum"} {
		if data, readErr := os.ReadFile(filepath.Join(s.Dir, name)); readErr == nil {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o600))
		}
	}
	if err != nil || len(s.overlay) == 0 {
		return err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	return WriteOverlay(dir, s.overlay)
}
