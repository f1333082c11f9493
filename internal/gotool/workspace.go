package gotool

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// Join puts the scratch module in a workspace with the user's current module, or with all the
// modules of their own workspace. Outside a module, and in serbench's own, it does nothing.
//
// A workspace selects the highest version that any of its modules requires, so serbench's pins
// would silently upgrade the user's dependencies. To prevent that, the workspace has a replace
// line for every module that the user's build uses, which holds it at the user's version.
func (s *Scratch) Join(ctx context.Context) error {
	if s.user != nil || !s.Env.InModule() {
		return nil
	}
	u, err := s.readUserBuild()
	if err != nil || u.mains[s.runtimeModule] != "" {
		return err
	}
	if err := s.selectVersions(ctx, u); err != nil {
		return fmt.Errorf("cannot find the versions that the current module uses: %w", err)
	}
	if len(u.versions) > 0 {
		mod, modErr := os.ReadFile(filepath.Join(s.Runtime, "go.mod"))
		if s.graph, err = s.moduleGraph(ctx, map[string][]byte{"go.mod": mod}); err != nil || modErr != nil {
			return errors.Join(modErr, err)
		}
	}

	// The workspace's go line is serbench's at least, which would change the program's defaults.
	isDefault := func(setting *modfile.Godebug) bool { return setting.Key == "default" }
	if lang := version.Lang("go" + laterGo(u.defaults, "1.20")); version.Compare(lang, version.Lang("go"+laterGo(s.language, u.language))) < 0 &&
		!slices.ContainsFunc(u.godebug, isDefault) {
		u.godebug = append(u.godebug, &modfile.Godebug{Key: "default", Value: lang})
	}
	var settings []string
	for _, setting := range u.godebug {
		settings = append(settings, setting.Key+"="+setting.Value)
	}
	s.user, s.Env.Godebug = u, strings.Join(settings, ",")
	return errors.Join(s.Write(map[string][]byte{"go.work.sum": u.sums}), s.SetUpgrades(nil))
}

// Joined reports whether the scratch module is in a workspace with the user's.
func (s *Scratch) Joined() bool { return s.user != nil }

// SetUpgrades makes the go command use the user's versions, except for the given upgrades.
func (s *Scratch) SetUpgrades(upgrades []Upgrade) error {
	if s.user == nil {
		return nil
	}
	s.upgrades = upgrades
	held, overlay := s.holds()
	work, err := s.user.workFile(s.language, append(held, s.user.replacements...))
	if err != nil {
		return err
	}
	work.AddNewUse(".", "")
	for _, setting := range s.user.godebug {
		err = errors.Join(err, work.AddGodebug(setting.Key, setting.Value))
	}
	if name := s.toolchainLine(work.Go.Version); name != "" {
		err = errors.Join(err, work.AddToolchainStmt(name))
	}
	return errors.Join(err, s.Write(map[string][]byte{"go.work": modfile.Format(work.Syntax)}), s.Overlay(overlay))
}

// holds returns the replace lines that fix the versions, and the go.mod files that they need.
func (s *Scratch) holds() (held []replacement, overlay map[string][]byte) {
	u, overlay := s.user, map[string][]byte{}
	hold := func(path string, at module.Version) {
		held = append(held, replacement{old: module.Version{Path: path}, new: at})
	}
	for _, path := range slices.Sorted(maps.Keys(u.versions)) {
		m := module.Version{Path: path, Version: s.selected(path)}
		vendored, isVendored := u.vendored[path]
		// A vendored module has only the packages that the user imports. Those that serbench
		// needs too are downloaded whole, at the same version.
		if isVendored && s.pins[path] == "" && m.Version == vendored.version {
			overlay[filepath.Join(vendored.dir, "go.mod")] = vendored.goMod(path)
			m = module.Version{Path: vendored.dir}
		} else if r, replaced := u.replacementOf(m); replaced {
			m = r.new
		}
		hold(path, m)
	}
	// A module that only serbench's libraries require may have packages that one of the user's
	// has too. An empty one takes its place, or the import would be ambiguous.
	for _, path := range slices.Sorted(maps.Keys(s.graph)) {
		other := overlapping(path, u.versions)
		isSplit := s.pins[path] != "" && len(other) > len(path) // a version that serbench pins no longer has the inner module's folder
		if other != "" && !isSplit && u.graph[path] == "" && u.mains[path] == "" && s.selected(other) == u.versions[other] {
			dir := filepath.Join(s.Runtime, "empty", filepath.FromSlash(path))
			overlay[filepath.Join(dir, "go.mod")] = vendoredModule{}.goMod(path)
			hold(path, module.Version{Path: dir})
		}
	}
	return held, overlay
}

// workFile returns a workspace of the user's modules, whose go line is at least language. Of two
// replacements for one module, the first counts.
func (u *userBuild) workFile(language string, replacements []replacement) (*modfile.WorkFile, error) {
	work := &modfile.WorkFile{Syntax: new(modfile.FileSyntax)}
	err := work.AddGoStmt(laterGo(language, u.language))
	for _, path := range slices.Sorted(maps.Keys(u.mains)) {
		work.AddNewUse(u.mains[path], "")
	}
	done := map[module.Version]bool{}
	for _, r := range replacements {
		// The go command refuses a line that replaces every version of a main module.
		if done[r.old] || done[module.Version{Path: r.old.Path}] || u.mains[r.old.Path] != "" && r.old.Version == "" {
			continue
		}
		done[r.old] = true
		line := []string{"replace", modfile.AutoQuote(r.old.Path), r.old.Version, "=>", modfile.AutoQuote(r.new.Path), r.new.Version}
		// AddReplace would let a line for all versions remove those for one version.
		work.Syntax.Stmt = append(work.Syntax.Stmt, &modfile.Line{Token: slices.DeleteFunc(line, func(word string) bool { return word == "" })})
	}
	return work, err
}
