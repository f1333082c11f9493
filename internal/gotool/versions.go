package gotool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// GoLine stands for the go line where a module's path is expected, as it does for go get.
const GoLine = "go"

// An Upgrade is a line of the user's go.mod that would have to go up.
type Upgrade struct{ Module, From, To string }

// MergeUpgrades returns the highest upgrade of each module in the lists, sorted by module.
func MergeUpgrades(lists ...[]Upgrade) []Upgrade {
	all := slices.Concat(lists...)
	slices.SortFunc(all, func(a, b Upgrade) int {
		return cmp.Or(cmp.Compare(a.Module, b.Module), compareVersions(a.Module, b.To, a.To))
	})
	return slices.CompactFunc(all, func(a, b Upgrade) bool { return a.Module == b.Module })
}

func compareVersions(path, a, b string) int {
	switch {
	case path != GoLine:
		return semver.Compare(a, b)
	case a == b:
		return 0
	case laterGo(a, b) == a:
		return 1
	}
	return -1
}

// Uses reports whether the user's build has a module.
func (s *Scratch) Uses(path string) bool {
	return s.user != nil && (s.user.versions[path] != "" || s.user.mains[path] != "")
}

// Older returns the user's version of a module, if that is lower than the one that serbench pins.
func (s *Scratch) Older(path string) (version string, isOlder bool) {
	if s.user == nil || s.user.versions[path] == "" {
		return "", false
	}
	return s.user.versions[path], semver.Compare(s.user.versions[path], s.pins[path]) < 0
}

// Pinned returns the version of a module that serbench's go.mod has.
func (s *Scratch) Pinned(path string) string { return s.pins[path] }

// PinnedModule returns the module of serbench's go.mod that has a package, or "".
func (s *Scratch) PinnedModule(pkg string) string {
	for path := pkg; strings.Contains(path, "/"); path = path[:strings.LastIndex(path, "/")] {
		if s.pins[path] != "" {
			return path
		}
	}
	return ""
}

// RaiseGoLine returns the upgrade of the user's go line to a version, unless it is that high already.
func (s *Scratch) RaiseGoLine(to string) []Upgrade {
	if s.user == nil || laterGo(s.user.goLine, to) == s.user.goLine {
		return nil
	}
	return []Upgrade{{GoLine, s.user.goLine, to}}
}

// UpgradesFor returns what would go up in the user's go.mod if they ran go get for some
// modules, at the versions that serbench pins. It may be called concurrently.
func (s *Scratch) UpgradesFor(ctx context.Context, modules []string) ([]Upgrade, error) {
	u, roots := s.user, map[string]string{}
	for _, path := range modules {
		if u.mains[path] == "" && semver.Compare(s.pins[path], u.versions[path]) > 0 && !u.replacesAll(path) {
			roots[path] = s.pins[path]
			if semver.Compare(u.graph[path], s.pins[path]) > 0 { // one of their dependencies asks for more
				roots[path] = u.graph[path]
			}
		}
	}
	if len(roots) == 0 {
		return nil, nil
	}
	// An upgraded module brings its own requirements, which may upgrade others in turn.
	for {
		mod := fmt.Appendf(nil, "module %s\n\ngo %s\n", ScratchName, s.language)
		for _, path := range slices.Sorted(maps.Keys(roots)) {
			mod = fmt.Appendf(mod, "require %s %s\n", path, roots[path])
		}
		graph, err := s.moduleGraph(ctx, map[string][]byte{"go.mod": mod})
		if err != nil {
			return nil, err
		}
		upgrades, settled := s.RaiseGoLine(graph[GoLine]), true
		for path, from := range u.versions {
			if to := graph[path]; semver.Compare(to, from) > 0 && !u.replacesAll(path) {
				upgrades = append(upgrades, Upgrade{path, from, to})
				settled, roots[path] = settled && roots[path] == to, to
			}
		}
		if settled {
			return MergeUpgrades(upgrades), nil
		}
	}
}

// replacesAll reports whether a module is replaced whatever its version, so that no upgrade changes it.
func (u *userBuild) replacesAll(path string) bool {
	_, replaced := u.replacementOf(module.Version{Path: path})
	return replaced
}

// moduleGraph returns the version that the go command selects of each module, given a go.mod or
// a go.work. [GoLine] has the highest go line among the dependencies. No source is downloaded.
func (s *Scratch) moduleGraph(ctx context.Context, files map[string][]byte) (map[string]string, error) {
	dir, err := os.MkdirTemp(s.temp, "graph")
	if err != nil {
		return nil, err
	}
	env := []string{"GOWORK=off", "GOFLAGS=-mod=mod"}
	if files["go.work"] != nil {
		env = []string{"GOWORK=" + filepath.Join(dir, "go.work"), "GOFLAGS="}
	}
	sums, err := os.ReadFile(filepath.Join(s.Runtime, "go.sum"))
	if err := errors.Join(err, writeFiles(dir, files), writeFiles(dir, map[string][]byte{"go.sum": sums})); err != nil {
		return nil, err
	}
	out, err := s.Go(ctx, Command{Args: []string{"mod", "graph"}, Dir: "../" + filepath.Base(dir), Env: env})
	selected := map[string]string{}
	for line := range strings.Lines(string(out)) {
		from, to, _ := strings.Cut(strings.TrimSpace(line), " ")
		path, v, _ := strings.Cut(to, "@")
		isOwnGoLine := path == GoLine && !strings.Contains(from, "@")
		if path != "toolchain" && !isOwnGoLine && (selected[path] == "" || compareVersions(path, v, selected[path]) > 0) {
			selected[path] = v
		}
	}
	return selected, err
}

// selected returns the version of one of the user's modules, after the current upgrades.
func (s *Scratch) selected(path string) string {
	if i := slices.IndexFunc(s.upgrades, func(u Upgrade) bool { return u.Module == path }); i >= 0 {
		return s.upgrades[i].To
	}
	return s.user.versions[path]
}

// Required returns the version of a module that a go.mod has to require for what is built now.
func (s *Scratch) Required(m *Module) string {
	if s.user != nil && s.user.versions[m.Path] != "" {
		return s.selected(m.Path)
	}
	return m.Version
}

// Built names what is really built for a module: its version, or what a replace line of the
// user's puts in its place. It is "" for a main module.
func (s *Scratch) Built(m *Module) string {
	required := module.Version{Path: m.Path, Version: s.Required(m)}
	if s.user == nil || required.Version == "" {
		return required.Version
	}
	switch r, replaced := s.user.replacementOf(required); {
	case !replaced:
		return required.Version
	case r.new.Path == m.Path:
		return r.new.Version
	case r.written == "":
		return fmt.Sprintf("%s (replaced by %s)", r.new.Version, r.new.Path)
	case filepath.IsAbs(r.written): // results get shared
		return fmt.Sprintf("(replaced by the folder %s)", filepath.Base(r.written))
	default:
		return fmt.Sprintf("(replaced by the folder %s)", r.written)
	}
}
