// Package revision lays out a commit of the user's repository in a folder of serbench's own.
// It writes nothing to their tree, index or refs.
package revision

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"serbench/internal/cache"
	"serbench/internal/proc"
)

// An Error says that there is no such revision to be had.
type Error struct{ Reason string }

func (e *Error) Error() string { return e.Reason }

// A Checkout is the files of one commit.
type Checkout struct {
	Name, Commit string
	Home         string // the counterpart of the current folder

	root, original string // its top folder, and that of the work tree
}

// Open checks out a revision of the repository that the current folder is in. The files
// stay in the cache, where Go's own cache can find them again.
func Open(ctx context.Context, name, temp string) (*Checkout, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return nil, &Error{"-rev needs git, which is not on PATH"}
	}
	top, err := git(ctx, "", nil, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, &Error{"-rev needs a git repository: " + err.Error()}
	}
	c := &Checkout{Name: name, original: filepath.FromSlash(top)}
	if c.Commit, err = git(ctx, "", nil, "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}"); err != nil {
		if shallow, _ := git(ctx, "", nil, "rev-parse", "--is-shallow-repository"); shallow == "true" {
			return nil, &Error{fmt.Sprintf("this shallow clone lacks the revision %s; fetch it, or check out with fetch-depth: 0", name)}
		}
		return nil, &Error{"git knows no revision " + name}
	}

	store, err := cache.Open()
	if err != nil {
		return nil, err
	}
	key := cache.Key([]byte("revision " + c.Commit))
	dir, ok := store.Get(key)
	if !ok {
		index := filepath.Join(temp, "index")
		dir, err = store.Put(key, func(dir string) error { return extract(ctx, c.original, c.Commit, filepath.Join(dir, "tree"), index) })
		if err != nil {
			return nil, fmt.Errorf("cannot check out %s: %w", name, err)
		}
	}
	c.root = filepath.Join(dir, "tree")
	c.Home, _ = c.Counterpart(".")
	return c, os.MkdirAll(c.Home, 0o750)
}

// extract writes a commit's files to dir, with those of the submodules that are checked out.
// It goes through an index of its own, since git archive would leave some files out.
func extract(ctx context.Context, repository, commit, dir, index string) error {
	env := []string{"GIT_INDEX_FILE=" + index}
	defer os.Remove(index)
	if _, err := git(ctx, repository, env, "read-tree", commit); err != nil {
		return err
	}
	if _, err := git(ctx, repository, env, "checkout-index", "--all", "--prefix="+filepath.ToSlash(dir)+"/"); err != nil {
		return err
	}
	entries, err := git(ctx, repository, nil, "ls-tree", "-rz", commit)
	for entry := range strings.SplitSeq(entries, "\x00") {
		link, isSubmodule := strings.CutPrefix(entry, "160000 commit ")
		inner, path, _ := strings.Cut(link, "\t")
		if _, missing := os.Stat(filepath.Join(repository, path, ".git")); isSubmodule && missing == nil {
			err = errors.Join(err, extract(ctx, filepath.Join(repository, path), inner, filepath.Join(dir, path), index+"-"))
		}
	}
	return err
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
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		line, _, _ := strings.Cut(stderr.String(), "\n")
		return "", errors.New(strings.TrimPrefix(line, "fatal: "))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

// Counterpart returns where a path of the work tree is in the checkout, if it is in that tree.
func (c *Checkout) Counterpart(path string) (string, bool) {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	below, err := filepath.Rel(c.original, path)
	return filepath.Join(c.root, below), err == nil && filepath.IsLocal(below)
}

// GoEnv returns the settings that keep the go command within the checkout. A GOWORK that
// named the work tree's file would build today's code in its place.
func (c *Checkout) GoEnv() []string {
	work := os.Getenv("GOWORK")
	if work == "" || work == "off" {
		return nil
	}
	if own, ok := c.Counterpart(work); ok {
		if _, err := os.Stat(own); err == nil {
			return []string{"GOWORK=" + own}
		}
	}
	return []string{"GOWORK=off"}
}

// Lacks reports whether a folder of the work tree has no Go files in the checkout.
func (c *Checkout) Lacks(dir string) bool {
	own, ok := c.Counterpart(dir)
	entries, _ := os.ReadDir(own) // there may be no such folder
	return dir != "" && ok && !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), ".go") })
}
