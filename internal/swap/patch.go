package swap

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/mod/modfile"

	"serbench/internal/emit"
	"serbench/internal/gotool"
	"serbench/internal/module"
	"serbench/internal/proc"
	"serbench/internal/result"
)

// A goTree runs the go command on the user's module as they would, with some files replaced.
type goTree struct {
	*module.Module
	flags []string
	env   []string
}

// tree returns the module with some files replaced or added. The user's own are never written to.
func tree(m *module.Module, files map[string][]byte, env ...string) (goTree, error) {
	t := goTree{Module: m, env: env, flags: strings.Fields(m.Scratch.Env.Tags())}
	if len(files) == 0 {
		return t, nil
	}
	dir, err := os.MkdirTemp(m.Temp, "tree")
	if err != nil {
		return t, err
	}
	// A vendor folder lacks the new library until the user runs go mod vendor.
	t.flags = append(t.flags, "-mod=readonly", "-overlay="+filepath.Join(dir, "overlay.json"))
	return t, gotool.WriteOverlay(dir, files)
}

func (t goTree) command(ctx context.Context, verb string, args ...string) *exec.Cmd {
	cmd := proc.Command(ctx, t.Scratch.Path, slices.Concat(strings.Fields(verb), t.flags, args)...)
	cmd.Dir = t.Root
	cmd.Env = append(cmd.Environ(), t.env...)
	return cmd
}

func (t goTree) run(ctx context.Context, verb string, args ...string) error {
	out, err := t.command(ctx, verb, args...).CombinedOutput()
	if err != nil && ctx.Err() == nil {
		return &gotool.Error{Output: t.Shown(string(out)) + "\n" + err.Error()}
	}
	return ctx.Err()
}

// patchFiles returns all that the patch for a target changes or adds, by absolute path.
func (s *swapper) patchFiles(t *target) (map[string][]byte, error) {
	added, err := s.rewrite.addedPackage(t)
	files := maps.Clone(s.rewrite.edited)
	for name, text := range added {
		files[filepath.Join(s.rewrite.dir, name)] = text
	}
	maps.Copy(files, t.modFiles)
	for _, name := range t.oldLoops {
		source, isEdited := files[name]
		if !isEdited && err == nil {
			source, err = os.ReadFile(name)
		}
		files[name] = withOldLoops(source)
	}
	return files, err
}

// require has the go command add the target's library to a copy of go.mod and go.sum.
func (s *swapper) require(ctx context.Context, t *target) error {
	files, err := s.patchFiles(t)
	if err != nil {
		return err
	}
	patched, err := tree(s.Module, files, "GOWORK=off", "GOFLAGS=")
	if err != nil {
		return err
	}
	overlay := patched.flags[len(patched.flags)-1]
	dir := filepath.Dir(strings.TrimPrefix(overlay, "-overlay="))
	before := map[string][]byte{}
	for _, name := range []string{"go.mod", "go.sum"} {
		before[name], _ = os.ReadFile(filepath.Join(s.Root, name)) // a module without dependencies has no go.sum
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), before[name], 0o600))
	}
	patched.flags = []string{overlay, "-modfile=" + filepath.Join(dir, "go.mod")}
	wanted := []string{"./" + filepath.ToSlash(s.Shown(s.rewrite.dir))}
	if standard := t.entry.StandardIn(t.release); standard != nil {
		wanted = append(wanted, s.leastGo(standard.Since)...)
	} else if wanted = append(wanted, s.leastGo("1.18")...); !s.Scratch.Uses(t.entry.Module) {
		wanted = append(wanted, t.entry.Module+"@"+s.Scratch.Pinned(t.entry.Module))
	}
	if err = cmp.Or(err, patched.run(ctx, "get", wanted...)); err == nil && s.isTidy(ctx) {
		err = patched.run(ctx, "mod tidy") // which also adds the sums that only the library's tests need
	}
	t.modFiles = map[string][]byte{}
	for name := range before {
		after, readErr := os.ReadFile(filepath.Join(dir, name))
		if name == "go.mod" && err == nil && readErr == nil {
			after, readErr = withOldDefaults(before[name], after)
		}
		if err = errors.Join(err, readErr); !bytes.Equal(after, before[name]) {
			t.modFiles[filepath.Join(s.Root, name)] = after
		}
		if name == "go.mod" && err == nil {
			err = t.noteRequirements(before[name], after)
		}
	}
	return err
}

// leastGo returns the argument with which go get raises the module's go line to a version, if it is lower.
func (s *swapper) leastGo(line string) []string {
	if s.Scratch.RaiseGoLine(line) == nil {
		return nil
	}
	return []string{"go@" + line}
}

// isTidy reports whether go mod tidy would leave the user's module as it is. If not, the patch must not run it.
func (s *swapper) isTidy(ctx context.Context) bool {
	if s.tidy == nil {
		s.tidy = new(goTree{Module: s.Module, env: []string{"GOWORK=off", "GOFLAGS="}}.run(ctx, "mod tidy", "-diff") == nil)
	}
	return *s.tidy
}

func (t *target) noteRequirements(before, after []byte) error {
	versions := func(text []byte) (map[string]string, error) {
		file, err := modfile.ParseLax("go.mod", text, nil)
		if err != nil {
			return nil, err
		}
		all := map[string]string{}
		for _, r := range file.Require {
			all[r.Mod.Path] = r.Mod.Version
		}
		if file.Go != nil {
			all[gotool.GoLine] = file.Go.Version
		}
		return all, nil
	}
	was, wasErr := versions(before)
	is, err := versions(after)
	for _, path := range slices.Sorted(maps.Keys(is)) {
		if was[path] == "" && path != gotool.GoLine {
			t.Modules = append(t.Modules, path+" "+is[path])
		} else if was[path] != is[path] {
			t.Upgrades = append(t.Upgrades, result.Upgrade{Module: path, From: was[path], To: is[path]})
		}
	}
	return errors.Join(wasErr, err)
}

// unified returns a patch that git apply takes in the module's folder.
func (s *swapper) unified(ctx context.Context, files map[string][]byte) ([]byte, error) {
	// git takes the paths in a patch from the top of the repository, wherever it runs.
	cmd := proc.Command(ctx, "git", "rev-parse", "--show-prefix")
	cmd.Dir = s.Root
	prefix, _ := cmd.Output() // outside a repository, they are from the current folder
	var patch bytes.Buffer
	for _, path := range slices.Sorted(maps.Keys(files)) {
		name := strings.TrimSpace(string(prefix)) + filepath.ToSlash(s.Shown(path))
		oldName := "a/" + name
		fmt.Fprintf(&patch, "diff --git a/%s b/%[1]s\n", name)
		old, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			oldName = "/dev/null"
			patch.WriteString("new file mode 100644\n")
		} else if err != nil {
			return nil, err
		}
		_, hunks, _ := bytes.Cut(diff.Diff(oldName, old, "b/"+name, files[path]), []byte("\n"))
		patch.Write(hunks)
	}
	return patch.Bytes(), nil
}

// addedBytes returns how much larger the library makes a program.
func (s *swapper) addedBytes(ctx context.Context, t *target) (int64, error) {
	f := emit.NewFile(s.Scratch.Module+"/size", "os", "patched="+s.Scratch.Module+"/"+targetsDir+"/"+t.name+"/json")
	f.Package = "main"
	f.P("func main() {\ndata, _ := patched.Marshal(os.Args)\n_ = patched.Unmarshal(data, &os.Args)\n}")
	main, err := f.Source()
	files, filesErr := boardFiles(s.Scratch.Module, []*target{t})
	if err := errors.Join(err, filesErr, s.Scratch.Write(files), s.Scratch.Write(emit.Files{"size/main.go": main})); err != nil {
		return 0, err
	}
	var sizes [2]int64
	for i, tags := range []string{"-tags=stdjson", "-tags="} {
		out := filepath.Join(s.Temp, "size.exe")
		if _, err := s.Scratch.Go(ctx, gotool.Command{Args: []string{"build", tags, "-o", out, "./size"}}); err != nil {
			return 0, err
		}
		info, err := os.Stat(out)
		if err != nil {
			return 0, err
		}
		sizes[i] = info.Size()
	}
	return sizes[1] - sizes[0], nil
}
