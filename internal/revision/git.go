package revision

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"serbench/internal/proc"
)

// A repository is a work tree and the git folder that belongs to it.
type repository struct{ top, gitDir string }

// findRepository returns the one that the current folder is in.
func findRepository(ctx context.Context) (repository, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return repository{}, Errorf("-rev needs git, which is not on PATH")
	}
	r, err := repositoryAt(ctx, "")
	if tree := os.Getenv("GIT_WORK_TREE"); err != nil && tree != "" { // its git folder is kept elsewhere
		r, err = repositoryAt(ctx, "", "GIT_DIR="+os.Getenv("GIT_DIR"), "GIT_WORK_TREE="+tree)
	}
	if err != nil {
		return r, Errorf("-rev needs a git repository: %v", err)
	}
	return r, nil
}

func repositoryAt(ctx context.Context, dir string, env ...string) (repository, error) {
	out, err := git(ctx, dir, env, "rev-parse", "--show-toplevel", "--absolute-git-dir")
	top, gitDir, _ := strings.Cut(out, "\n")
	return repository{filepath.FromSlash(top), filepath.FromSlash(gitDir)}, err
}

func (r repository) git(ctx context.Context, env []string, args ...string) (string, error) {
	return git(ctx, r.top, append([]string{"GIT_DIR=" + r.gitDir, "GIT_WORK_TREE=" + r.top}, env...), args...)
}

// paths runs a command that lists files, and returns them as absolute paths.
func (r repository) paths(ctx context.Context, args ...string) (map[string]bool, error) {
	out, err := r.git(ctx, nil, append(args, "-z")...)
	found := map[string]bool{}
	for name := range strings.SplitSeq(out, "\x00") {
		found[filepath.Join(r.top, filepath.FromSlash(name))] = true
	}
	return found, err
}

// setByHooks reports whether a setting is one that git gives its hooks. Those are meant for the
// top of the work tree: with GIT_DIR set, git takes any other folder for the top too.
func setByHooks(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"}, name)
}

func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	// Each of these would write into the repository, run the user's code, or leave files out.
	var off []string
	for _, setting := range []string{"splitIndex=false", "fsmonitor=false", "sparseCheckout=false", "hooksPath=" + os.DevNull} {
		off = append(off, "-c", "core."+setting)
	}
	cmd := proc.Command(ctx, "git", append(off, args...)...)
	var stderr proc.Head
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), setByHooks), env...)
	out, err := cmd.Output()
	if err != nil {
		line, _, _ := strings.Cut(stderr.String(), "\n")
		return "", errors.New(strings.TrimPrefix(line, "fatal: "))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}
