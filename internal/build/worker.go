package build

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"serbench/internal/gotool"
	"serbench/worker/unit"
)

// A Worker is a built program.
type Worker struct {
	// Paths has its executable in each of its layouts.
	Paths []string
	// Env holds the settings that it was built with.
	Env gotool.Env
	// Missing says why a row is not in the program.
	Missing map[unit.Codec]Failure
	// Versions names what was built of each module in it, as [gotool.Scratch.Built] does.
	Versions map[string]string
	// UserModules lists the modules in it that the user's build uses too.
	UserModules []string
	// Files lists its source files that are the user's to edit.
	Files []string

	// Upgrades holds what adopting a row would raise in the user's go.mod, if anything.
	Upgrades map[unit.Choice][]gotool.Upgrade
	// separate holds the programs of the rows that could not be built at the user's versions.
	separate map[unit.Choice]*Worker
	upgrades []gotool.Upgrade // that this program was built with

	key     string // of all that went into it
	sources string // the folder of its generated code
	rows    []linked
}

// A Failure is why a row could not be built.
type Failure struct {
	Unsupported bool // the library can't express the type, so nothing was tried
	Reason      string
}

// For returns the program that runs a row: w, or one that was built with upgrades.
func (w *Worker) For(row unit.Choice) *Worker {
	if !row.Compressed() {
		row.Compression = unit.None
	}
	if other := w.separate[row]; other != nil {
		return other
	}
	return w
}

// Failure returns why a row could not be built, if it could not.
func (w *Worker) Failure(row unit.Choice) (Failure, bool) {
	failure, missing := w.For(row).Missing[row.Codec]
	return failure, missing
}

// Parts returns w and the programs that were built with upgrades, always in the same order.
func (w *Worker) Parts() []*Worker {
	others := slices.SortedFunc(maps.Values(w.separate), func(a, b *Worker) int { return strings.Compare(a.key, b.key) })
	return append([]*Worker{w}, slices.Compact(others)...)
}

// describe notes where the program's packages come from.
func (w *Worker) describe(s *gotool.Scratch, packages []gotool.Package) {
	w.Versions = map[string]string{}
	for _, p := range packages {
		if p.Module == nil {
			continue
		}
		if _, known := w.Versions[p.Module.Path]; !known {
			w.Versions[p.Module.Path] = s.Built(p.Module)
			if s.Uses(p.Module.Path) && w.Versions[p.Module.Path] != "" {
				w.UserModules = append(w.UserModules, p.Module.Path)
			}
		}
		if s.Editable(p.Dir) && !s.IsVendored(p.Module.Path) {
			w.Files = append(w.Files, slices.DeleteFunc(p.Files(), s.IsAdded)...)
		}
	}
}

// compilerError matches a message of the compiler's, which the same source always gets.
var compilerError = regexp.MustCompile(`\.go:\d+:\d+: `)

// hasPassingFailure reports whether a row is missing for a reason that may be gone in the next
// run, such as a full disk. Such a worker is not cached.
func (w *Worker) hasPassingFailure() bool {
	return slices.ContainsFunc(w.rows, func(r linked) bool {
		failure, missing := w.Missing[r.Codec]
		return missing && !compilerError.MatchString(failure.Reason)
	})
}

const missingFile = "missing.json"

// save fills a cache entry with the program, its generated code and its failures.
func (w *Worker) save(dir string, p Program) error {
	for i, to := range p.executables(dir) {
		program, err := os.ReadFile(w.Paths[i])
		if err != nil {
			return err
		}
		if err := os.WriteFile(to, program, 0o700); err != nil {
			return err
		}
	}
	missing, err := json.Marshal(w.Missing)
	return errors.Join(err, os.WriteFile(filepath.Join(dir, missingFile), missing, 0o600), os.CopyFS(filepath.Join(dir, "src"), os.DirFS(w.sources)))
}

// open makes w the program that [Worker.save] put in a folder.
func (w *Worker) open(dir string, p Program) error {
	w.Paths, w.sources = p.executables(dir), filepath.Join(dir, "src")
	missing, err := os.ReadFile(filepath.Join(dir, missingFile))
	if err != nil {
		return err
	}
	var failures map[unit.Codec]Failure
	err = json.Unmarshal(missing, &failures)
	for _, r := range w.rows { // the other codecs were refused before building, and are no part of the key
		if failure, failed := failures[r.Codec]; failed {
			w.Missing[r.Codec] = failure
		}
	}
	return err
}
