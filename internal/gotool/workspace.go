package gotool

import (
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// InModule reports whether the current folder is in a module or a workspace.
func (e Env) InModule() bool { return e.hasWork() || e.GOMOD != "" && e.GOMOD != os.DevNull }

func (e Env) hasWork() bool { return e.GOWORK != "" && e.GOWORK != "off" }

// Join puts the scratch module in a workspace with the user's current module, or
// with all the modules of their own workspace. A workspace inherits their
// requirements, replacements and checksums as they are.
func (s *Scratch) Join() error {
	work, root, err := s.userWorkspace()
	if err != nil {
		return err
	}

	own, err := readModFile(filepath.Join(s.Runtime, "go.mod"))
	if err != nil {
		return err
	}
	language := own.Go.Version
	raise := func(to *modfile.Go) {
		if to != nil && version.Compare("go"+to.Version, "go"+language) > 0 {
			language = to.Version
		}
	}
	raise(work.Go)

	joined := &modfile.WorkFile{Syntax: new(modfile.FileSyntax)}
	joined.AddNewUse(".", "")
	mains := map[string]bool{}
	for _, use := range work.Use {
		dir := absolute(root, use.Path)
		mod, err := readModFile(filepath.Join(dir, "go.mod"))
		if err != nil {
			return err
		}
		raise(mod.Go)
		if !s.Env.hasWork() { // in a workspace, only its own lines count
			work.Toolchain, work.Godebug = mod.Toolchain, mod.Godebug
		}
		if mod.Module != nil {
			mains[mod.Module.Mod.Path] = true
		}
		joined.AddNewUse(dir, "")
	}
	vendored, err := s.vendored(root, own, mains)
	if err != nil {
		return err
	}
	for _, r := range work.Replace {
		if r.New.Version == "" {
			r.New.Path = absolute(root, r.New.Path)
		}
		if vendored[r.Old.Path] == "" {
			err = errors.Join(err, joined.AddReplace(r.Old.Path, r.Old.Version, r.New.Path, r.New.Version))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(vendored)) {
		err = errors.Join(err, joined.AddReplace(path, "", vendored[path], ""))
	}
	err = errors.Join(err, joined.AddGoStmt(language))
	if work.Toolchain != nil {
		err = errors.Join(err, joined.AddToolchainStmt(work.Toolchain.Name))
	}
	s.Env.Godebug = ""
	for _, setting := range work.Godebug {
		err = errors.Join(err, joined.AddGodebug(setting.Key, setting.Value))
		s.Env.Godebug = strings.TrimPrefix(s.Env.Godebug+","+setting.Key+"="+setting.Value, ",")
	}
	if err != nil {
		return err
	}

	s.joined = true
	files := map[string][]byte{"go.work": modfile.Format(joined.Syntax)}
	if sum, err := os.ReadFile(s.Env.GOWORK + ".sum"); err == nil && s.Env.hasWork() {
		files["go.work.sum"] = sum
	}
	return s.Write(files)
}

// userWorkspace returns the user's go.work, or one that holds just their module,
// and the folder that its paths are relative to.
func (s *Scratch) userWorkspace() (*modfile.WorkFile, string, error) {
	if !s.Env.hasWork() {
		return &modfile.WorkFile{Use: []*modfile.Use{{Path: "."}}}, filepath.Dir(s.Env.GOMOD), nil
	}
	data, err := os.ReadFile(s.Env.GOWORK)
	if err != nil {
		return nil, "", err
	}
	work, err := modfile.ParseWork(s.Env.GOWORK, data, nil)
	return work, filepath.Dir(s.Env.GOWORK), err
}

func absolute(root, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(root, path)
}

// vendored returns the folder of each module in root/vendor, which a workspace
// would otherwise ignore, and overlays a go.mod on each so that it can stand in
// for the module. A vendored module has only the packages that the user imports,
// so those that serbench needs too are left to be downloaded whole.
func (s *Scratch) vendored(root string, own *modfile.File, mains map[string]bool) (map[string]string, error) {
	list, err := os.ReadFile(filepath.Join(root, "vendor", "modules.txt"))
	ignored := strings.Contains(s.Env.GOFLAGS, "-mod=mod") || strings.Contains(s.Env.GOFLAGS, "-mod=readonly")
	if errors.Is(err, fs.ErrNotExist) || ignored {
		return nil, nil
	} else if err != nil {
		return nil, err
	}

	dirs, mods := map[string]string{}, map[string][]byte{}
	module := ""
	for line := range strings.Lines(string(list)) {
		words := strings.Fields(line)
		switch {
		case len(words) > 1 && words[0] == "#":
			module = words[1]
			if mains[module] || slices.ContainsFunc(own.Require, func(r *modfile.Require) bool { return r.Mod.Path == module }) {
				module = ""
			} else if dirs[module] == "" {
				dirs[module] = filepath.Join(root, "vendor", filepath.FromSlash(module))
				mods[filepath.Join(dirs[module], "go.mod")] = fmt.Appendf(nil, "module %s\n", modfile.AutoQuote(module))
			}
		case len(words) > 2 && words[0] == "##" && words[len(words)-2] == "go" && module != "":
			path := filepath.Join(dirs[module], "go.mod")
			mods[path] = fmt.Appendf(mods[path], "\ngo %s\n", words[len(words)-1])
		}
	}
	return dirs, s.Overlay(mods)
}
