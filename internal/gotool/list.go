package gotool

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Package is what `go list` says of a package.
type Package struct {
	Name        string
	ImportPath  string
	Dir         string
	Standard    bool
	Stale       bool // only set by [Scratch.Stale]
	StaleReason string
	Module      *Module
	Imports     []string
	Error       *struct{ Err string } // only set by [Scratch.ListAvailable]

	GoFiles, CgoFiles, CFiles, HFiles, SFiles, EmbedFiles []string
}

// A Module is the one that a package is in.
type Module struct{ Path, Version, GoVersion, Dir string }

// Files returns the paths of the files that the package is compiled from.
func (p Package) Files() []string {
	files := slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.HFiles, p.SFiles, p.EmbedFiles)
	for i, name := range files {
		files[i] = filepath.Join(p.Dir, name)
	}
	return files
}

// List returns the given packages and all that they import. Unless offline is
// set, it downloads the modules that are missing.
func (s *Scratch) List(ctx context.Context, offline bool, packages ...string) ([]Package, error) {
	return s.list(ctx, listCommand(offline), sourceFields, packages)
}

// ListAvailable is [Scratch.List], except that a package which its module lacks is no error. An
// old version of a library may lack one that only some codecs import.
func (s *Scratch) ListAvailable(ctx context.Context, offline bool, packages ...string) ([]Package, error) {
	all, err := s.list(ctx, listCommand(offline, "-e"), sourceFields+",Error", packages)
	for _, p := range all {
		if p.Error != nil && (&Error{p.Error.Err}).Offline() {
			return nil, &Error{p.Error.Err}
		}
	}
	return all, err
}

const sourceFields = "Name,ImportPath,Dir,Standard,Module,Imports,GoFiles,CgoFiles,CFiles,HFiles,SFiles,EmbedFiles"

func listCommand(offline bool, flags ...string) Command {
	if offline {
		return Command{Args: flags, Env: []string{"GOPROXY=off", "GONOPROXY=none"}}
	}
	return Command{Args: flags}
}

// Modules returns the paths of the modules that some of the listed packages are built from.
func Modules(listed []Package, roots ...string) map[string]bool {
	imported, modules := map[string]bool{}, map[string]bool{}
	for _, path := range roots {
		imported[path] = true
	}
	for _, p := range slices.Backward(listed) { // a package is listed after all that it imports
		if !imported[p.ImportPath] {
			continue
		}
		if p.Module != nil {
			modules[p.Module.Path] = true
		}
		for _, path := range p.Imports {
			imported[path] = true
		}
	}
	return modules
}

// Stale returns the libraries that building the given ones would compile.
func (s *Scratch) Stale(ctx context.Context, packages ...string) ([]Package, error) {
	all, err := s.list(ctx, listCommand(false, "-e"), "Name,ImportPath,Dir,GoFiles,Stale,StaleReason", packages)
	return slices.DeleteFunc(all, func(p Package) bool {
		return !p.Stale || p.Name == "main" || strings.Contains(p.StaleReason, "available in build cache")
	}), err
}

func (s *Scratch) list(ctx context.Context, c Command, fields string, packages []string) ([]Package, error) {
	c.Args = slices.Concat([]string{"list"}, c.Args, []string{"-deps", "-json=" + fields, "--"}, packages)
	out, err := s.Go(ctx, c)
	var all []Package
	for d := json.NewDecoder(bytes.NewReader(out)); err == nil && d.More(); {
		all = append(all, Package{})
		err = d.Decode(&all[len(all)-1])
	}
	return all, err
}

// Fingerprint writes to w all that decides what the packages compile to: the
// toolchain's settings, the modules' versions, and any source that can be edited.
func (s *Scratch) Fingerprint(w io.Writer, packages []Package) error {
	e := s.Env
	fmt.Fprintln(w, e.GOVERSION, e.GOEXPERIMENT, e.GOAMD64, e.GOARM64, e.CGO, e.Godebug, e.Tags(), hostPlatform(), s.Module)
	for _, p := range packages {
		fmt.Fprintln(w, p.ImportPath, p.Dir)
		if p.Standard || !s.Editable(p.Dir) {
			continue // the folder's name holds a hash or a version
		}
		if p.Module != nil {
			fmt.Fprintln(w, p.Module.GoVersion)
		}
		for _, path := range p.Files() {
			data, overlaid := s.overlay[path]
			if !overlaid {
				var err error
				if data, err = os.ReadFile(path); err != nil {
					return err
				}
			}
			fmt.Fprintf(w, "%s %d\n%s", path, len(data), data)
		}
	}
	return nil
}

// Editable reports whether a folder is the user's, and not a read-only copy.
func (s *Scratch) Editable(dir string) bool {
	return !slices.ContainsFunc([]string{s.Env.GOMODCACHE, s.Runtime}, func(root string) bool {
		return strings.HasPrefix(dir, root+string(filepath.Separator))
	})
}

// IsAdded reports whether a file exists only in the overlay.
func (s *Scratch) IsAdded(path string) bool {
	_, err := os.Lstat(path)
	return s.overlay[path] != nil && err != nil
}
