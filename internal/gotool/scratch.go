package gotool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"serbench/internal/proc"
)

// ScratchName is the last element of the scratch module's path.
const ScratchName = "serbenchworker"

// A Scratch is a temporary module that requires serbench's worker packages, and
// through them every library.
type Scratch struct {
	Toolchain
	Dir     string // the module's folder
	Module  string // its path
	Runtime string // the folder of the module with the worker packages

	temp    string
	overlay map[string][]byte // by absolute path

	// These describe the module in Runtime: its path, its go line, the versions that it pins,
	// and every module that those lead to.
	runtimeModule, language string
	pins, graph             map[string]string

	user     *userBuild // set by [Scratch.Join]
	upgrades []Upgrade  // see [Scratch.SetUpgrades]
}

// NewScratch makes a scratch module in the folder temp, which the caller removes.
func NewScratch(t Toolchain, temp, runtime string) (*Scratch, error) {
	s := &Scratch{Toolchain: t, Dir: filepath.Join(temp, "module"), Runtime: runtime, temp: temp, overlay: map[string][]byte{}}
	sum, err := os.ReadFile(filepath.Join(runtime, "go.sum"))
	if err != nil {
		return nil, err
	}
	mod, err := readModFile(filepath.Join(runtime, "go.mod"))
	if err != nil {
		return nil, err
	}
	s.runtimeModule, s.language, s.pins = mod.Module.Mod.Path, mod.Go.Version, map[string]string{}
	for _, r := range mod.Require {
		s.pins[r.Mod.Path] = r.Mod.Version
	}
	return s, errors.Join(s.Write(map[string][]byte{"go.sum": sum}), s.NestUnder(""), s.Overlay(nil))
}

// NestUnder moves the module's path below that of a package, or to the top for
// "". Its code may then import every internal package that that package may.
func (s *Scratch) NestUnder(pkg string) error {
	s.Module = strings.TrimPrefix(pkg+"/"+ScratchName, "/")
	// It repeats the worker packages' requirements, so that go needn't load the rest of the graph.
	mod, err := readModFile(filepath.Join(s.Runtime, "go.mod"))
	if err != nil {
		return err
	}
	err = errors.Join(mod.AddModuleStmt(s.Module), mod.AddRequire(s.runtimeModule, "v0.0.0"), mod.AddReplace(s.runtimeModule, "v0.0.0", s.Runtime, ""))
	if name := s.toolchainLine(s.language); name != "" {
		err = errors.Join(err, mod.AddToolchainStmt(name))
	}
	return errors.Join(err, s.Write(map[string][]byte{"go.mod": modfile.Format(mod.Syntax)}))
}

// toolchainLine returns the toolchain that a file with the given go line has to name, for the
// go command to select the same Go there as in the user's folder. It is "" if none is needed.
func (s *Scratch) toolchainLine(goLine string) string {
	if name := s.Env.Release(); version.Compare(name, "go"+goLine) > 0 {
		return name
	}
	return ""
}

func readModFile(path string) (*modfile.File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return modfile.Parse(path, data, nil)
}

// Write adds files to the module, by slash-separated path.
func (s *Scratch) Write(files map[string][]byte) error { return writeFiles(s.Dir, files) }

func writeFiles(dir string, files map[string][]byte) error {
	for name, data := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// Overlay makes the go command see files, by absolute path, in place of what is
// on disk. It is how the user's packages are adjusted without being written to.
func (s *Scratch) Overlay(files map[string][]byte) error {
	maps.Copy(s.overlay, files)
	return WriteOverlay(s.temp, s.overlay)
}

// WriteOverlay writes overlay.json into a folder, with the files that it names.
func WriteOverlay(dir string, files map[string][]byte) error {
	replace := map[string]string{}
	for i, path := range slices.Sorted(maps.Keys(files)) {
		replace[path] = filepath.Join(dir, fmt.Sprint("overlay", i))
		if err := os.WriteFile(replace[path], files[path], 0o600); err != nil {
			return err
		}
	}
	index, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "overlay.json"), index, 0o600)
}

// Replace makes the go command take a module from a folder.
func (s *Scratch) Replace(ctx context.Context, module, dir string) error {
	file := "mod"
	if s.Joined() {
		file = "work"
	}
	_, err := s.Go(ctx, Command{Args: []string{file, "edit", "-replace=" + module + "=" + dir}})
	return err
}

// Checkpoint returns a function that undoes all later calls of [Scratch.Overlay],
// [Scratch.Replace] and [Scratch.SetUpgrades].
func (s *Scratch) Checkpoint() (undo func() error) {
	overlay, upgrades, files := maps.Clone(s.overlay), s.upgrades, map[string][]byte{}
	for _, name := range []string{"go.mod", "go.work"} {
		if data, err := os.ReadFile(filepath.Join(s.Dir, name)); err == nil {
			files[name] = data
		}
	}
	return func() error {
		s.overlay, s.upgrades = maps.Clone(overlay), upgrades
		return errors.Join(s.Write(files), s.Overlay(nil))
	}
}

// Environ returns the environment in which the go command works on the module.
func (s *Scratch) Environ() []string {
	work := "off"
	if s.Joined() {
		work = filepath.Join(s.Dir, "go.work")
	}
	overlay := "'-overlay=" + filepath.Join(s.temp, "overlay.json") + "'"
	if strings.Contains(s.temp, "'") {
		overlay = `"` + overlay[1:len(overlay)-1] + `"`
	}
	return slices.Concat(os.Environ(), hostPlatform(), []string{
		"GO111MODULE=on",
		"GOWORK=" + work,
		"GOTOOLCHAIN=" + s.Env.GOTOOLCHAIN,
		"GOFLAGS=-mod=readonly -buildvcs=false " + overlay + " " + s.Env.Tags(),
		"GOTMPDIR=" + s.temp, // so that a killed build leaves nothing behind
	})
}

// A Command is a run of the go command.
type Command struct {
	Args  []string
	Dir   string // below the module's folder
	Stdin []byte
	Env   []string
	Watch func(line string) // is given each line of standard error
}

// Runner returns a function that runs a Go program in a folder below the module's.
func (s *Scratch) Runner(ctx context.Context, dir string) func(stdin []byte, pkg string, args ...string) ([]byte, error) {
	return func(stdin []byte, pkg string, args ...string) ([]byte, error) {
		return s.Go(ctx, Command{Args: append([]string{"run", pkg}, args...), Dir: dir, Stdin: stdin})
	}
}

// Go runs the go command, and returns its standard output. If it fails, the
// error is an [*Error].
func (s *Scratch) Go(ctx context.Context, c Command) ([]byte, error) {
	cmd := proc.Command(ctx, s.Path, c.Args...)
	cmd.Dir = filepath.Join(s.Dir, filepath.FromSlash(c.Dir))
	cmd.Env = slices.Concat(s.Environ(), c.Env, []string{"PWD=" + cmd.Dir})
	cmd.Stdin = bytes.NewReader(c.Stdin)
	out, err := output(ctx, cmd, c.Watch)
	if failure, ok := errors.AsType[*Error](err); ok {
		const separator = string(filepath.Separator)
		failure.Output = strings.NewReplacer(s.Dir+separator, "", s.Runtime+separator, "", s.Env.GOMODCACHE+separator, "").Replace(failure.Output)
	}
	return out, err
}

// Supports reports whether a release of Go is recent enough to build a worker.
func (s *Scratch) Supports(release string) bool {
	return version.Compare(release, "go"+s.language) >= 0
}
