package gotool

import (
	"cmp"
	"context"
	"errors"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// InModule reports whether the current folder is in a module or a workspace.
func (e Env) InModule() bool { return e.hasWork() || e.hasMod() }

// Root returns the folder of the current module, or else of the workspace.
func (e Env) Root() string {
	if e.hasMod() {
		return filepath.Dir(e.GOMOD)
	}
	return filepath.Dir(e.GOWORK)
}

func (e Env) hasMod() bool { return e.GOMOD != "" && e.GOMOD != os.DevNull }

func (e Env) hasWork() bool { return e.GOWORK != "" && e.GOWORK != "off" }

// Workspace returns the path of the go.work file in use, or "".
func (e Env) Workspace() string {
	if !e.hasWork() {
		return ""
	}
	return e.GOWORK
}

// A userBuild is what the user's go.mod, go.work and vendor folder say about their build.
type userBuild struct {
	mains     map[string]string // the folder of each main module, by path
	goLine    string            // of the current module
	language  string            // the highest go line
	defaults  string            // the go line that decides the default GODEBUG settings
	toolchain string
	godebug   []*modfile.Godebug
	sums      []byte // their go.work.sum

	// versions holds the version of each module that their build uses.
	versions     map[string]string
	replacements []replacement // the one with precedence first
	vendored     map[string]vendoredModule
	// graph holds every module that their requirements lead to, used or not.
	graph map[string]string
}

// A replacement is a replace line.
type replacement struct {
	old, new module.Version // a folder in new is absolute
	written  string         // that folder, as the line has it
}

// readUserBuild reads the user's current module, or all the modules of their workspace.
func (t Toolchain) readUserBuild() (*userBuild, error) {
	work, root, err := t.userWorkspace()
	if err != nil {
		return nil, err
	}
	u := &userBuild{mains: map[string]string{}, versions: map[string]string{}, defaults: goLine(work.Go), godebug: work.Godebug}
	u.goLine, u.language = u.defaults, u.defaults
	if work.Toolchain != nil {
		u.toolchain = work.Toolchain.Name
	}
	t.addReplacements(u, root, work.Replace)
	for _, use := range work.Use {
		dir := t.folder(root, use.Path)
		mod, err := readModFile(filepath.Join(dir, "go.mod"))
		if errors.Is(err, fs.ErrNotExist) && t.Relocate != nil {
			continue // the workspace is of a later revision, which added the module
		} else if err != nil {
			return nil, err
		}
		if mod.Module == nil {
			return nil, errors.New(filepath.Join(dir, "go.mod") + " has no module line")
		}
		u.mains[mod.Module.Mod.Path], u.language = dir, laterGo(u.language, goLine(mod.Go))
		if dir == filepath.Dir(t.Env.GOMOD) {
			u.goLine = goLine(mod.Go)
		}
		if !t.Env.hasWork() { // in a workspace, only its own lines count
			u.defaults, u.godebug = goLine(mod.Go), mod.Godebug
			if mod.Toolchain != nil {
				u.toolchain = mod.Toolchain.Name
			}
		}
		for _, r := range mod.Require {
			u.versions[r.Mod.Path] = r.Mod.Version
		}
		t.addReplacements(u, dir, mod.Replace)
	}
	if t.Env.hasWork() {
		if u.sums, err = os.ReadFile(t.Env.GOWORK + ".sum"); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	byDefault := laterGo(u.defaults, "1.14") == u.defaults && !strings.Contains(t.Env.GOFLAGS, "-mod=")
	if byDefault || strings.Contains(t.Env.GOFLAGS, "-mod=vendor") {
		u.vendored, err = readVendor(t.folder(root, "vendor"), t.Env.hasWork())
	}
	return u, err
}

// userWorkspace returns the user's go.work, or one that holds just their module,
// and the folder that its paths are relative to.
func (t Toolchain) userWorkspace() (*modfile.WorkFile, string, error) {
	if !t.Env.hasWork() {
		return &modfile.WorkFile{Use: []*modfile.Use{{Path: "."}}}, filepath.Dir(t.Env.GOMOD), nil
	}
	data, err := os.ReadFile(t.Env.GOWORK)
	if err != nil {
		return nil, "", err
	}
	work, err := modfile.ParseWork(t.Env.GOWORK, data, nil)
	return work, filepath.Dir(t.Env.GOWORK), err
}

// folder returns the folder that a use or replace line in root means.
func (t Toolchain) folder(root, path string) string {
	switch {
	case t.Relocate != nil:
		return t.Relocate(root, path)
	case filepath.IsAbs(path):
		return path
	}
	return filepath.Join(root, path)
}

func (t Toolchain) addReplacements(u *userBuild, root string, lines []*modfile.Replace) {
	// Within one file, a line for one version comes before a line for all of them.
	for _, versioned := range []bool{true, false} {
		for _, line := range lines {
			if (line.Old.Version != "") != versioned {
				continue
			}
			r := replacement{old: line.Old, new: line.New}
			if r.new.Version == "" {
				r.written, r.new.Path = r.new.Path, t.folder(root, r.new.Path)
			}
			u.replacements = append(u.replacements, r)
		}
	}
}

// replacementOf returns the replace line that applies to a version of a module.
func (u *userBuild) replacementOf(m module.Version) (replacement, bool) {
	for _, r := range u.replacements {
		if r.old.Path == m.Path && cmp.Or(r.old.Version, m.Version) == m.Version {
			return r, true
		}
	}
	return replacement{}, false
}

// selectVersions settles which modules the user's build uses, and at which versions. A tidy
// go.mod lists them all. A workspace may select a higher version than any of its modules lists,
// and a go.mod from before Go 1.17 leaves indirect requirements out, so the go command is asked.
func (s *Scratch) selectVersions(ctx context.Context, u *userBuild) (err error) {
	u.graph = map[string]string{}
	for path, v := range u.vendored {
		u.graph[path] = v.version
	}
	if u.vendored == nil && len(u.versions) > 0 {
		work, err := u.workFile(s.language, u.replacements)
		if err != nil {
			return err
		}
		if u.graph, err = s.moduleGraph(ctx, map[string][]byte{"go.work": modfile.Format(work.Syntax), "go.work.sum": u.sums}); err != nil {
			return err
		}
	}
	listsAll := u.vendored == nil && version.Compare("go"+u.goLine, "go1.17") >= 0
	for path, selected := range u.graph {
		if path != GoLine && (!listsAll || u.versions[path] != "" || overlapping(path, u.versions) != "") {
			u.versions[path] = selected
		}
	}
	for path := range u.mains {
		delete(u.versions, path)
	}
	return nil
}

// overlapping returns one of modules that could hold the same packages as the module at path.
// That happens when a folder of a module has become a module of its own, as in genproto.
func overlapping(path string, modules map[string]string) string {
	within := func(inner, outer string) bool {
		prefix, _, _ := module.SplitPathVersion(inner) // another major version is no folder
		return strings.HasPrefix(prefix, outer+"/")
	}
	found := ""
	for other := range modules {
		if within(path, other) || within(other, path) {
			found = max(found, other)
		}
	}
	return found
}

func goLine(line *modfile.Go) string {
	if line == nil {
		return "1.16" // as the go command assumes
	}
	return line.Version
}

// laterGo returns the later of two versions, which are written as in a go line.
func laterGo(a, b string) string {
	if version.Compare("go"+b, "go"+a) > 0 {
		return b
	}
	return a
}

// DeclaredGo returns the Go version that the current module or workspace asks for, as in
// go1.27.3, or "" outside one.
func (t Toolchain) DeclaredGo() (string, error) {
	if !t.Env.InModule() {
		return "", nil
	}
	u, err := t.readUserBuild()
	if err != nil {
		return "", err
	}
	return "go" + laterGo(u.language, strings.TrimPrefix(u.toolchain, "go")), nil
}
