// Package revision lays out a commit of the user's repository in a folder of serbench's own.
// It writes nothing to their tree, index or refs.
//
// A gate that compares with a wrong picture of the past passes what it should stop. So the
// package also finds where a declaration was before it moved, and refuses a build that depends
// on files which git has no record of.
package revision

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"serbench/internal/cache"
)

// An Error says that a revision can't be had, or can't be built as it really was.
type Error struct{ Err error }

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an [*Error].
func Errorf(format string, args ...any) error { return &Error{fmt.Errorf(format, args...)} }

// A Checkout is the files of one commit.
type Checkout struct {
	Name, Commit string

	repository
	root string // the counterpart of the work tree's top folder
	// absent lists the submodules whose files could not be had.
	absent []string
	// lost lists those of them that the work tree has files for, or no longer has at all.
	lost []string
}

// A tree is a commit of the repository or of a submodule, and where its files belong.
type tree struct {
	repository
	path, commit string
}

// Open checks out a revision of the repository that the current folder is in. The files
// stay in the cache, where Go's own cache can find them again.
func Open(ctx context.Context, name, temp string) (*Checkout, error) {
	repo, err := findRepository(ctx)
	if err != nil {
		return nil, err
	}
	c := &Checkout{Name: name, repository: repo}
	if c.Commit, err = repo.git(ctx, nil, "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}"); err != nil {
		if shallow, _ := repo.git(ctx, nil, "rev-parse", "--is-shallow-repository"); shallow == "true" {
			return nil, Errorf("this shallow clone lacks the revision %s; fetch it, or check out with fetch-depth: 0", name)
		}
		return nil, Errorf("git knows no revision %s", name)
	}
	trees, err := c.withSubmodules(ctx, tree{repo, "", c.Commit})
	if err != nil {
		return nil, Errorf("cannot check out %s: %w", name, err)
	}

	store, err := cache.Open()
	if err != nil {
		return nil, err
	}
	content := "revision"
	for _, t := range trees {
		content += fmt.Sprintf(" %q %s", t.path, t.commit)
	}
	dir, ok := store.Get(cache.Key(content))
	if !ok {
		dir, err = store.Put(cache.Key(content), func(dir string) error {
			return extract(ctx, trees, filepath.Join(dir, "tree"), filepath.Join(temp, "index"))
		})
		if err != nil {
			return nil, Errorf("cannot check out %s: %w", name, err)
		}
	}
	c.root = filepath.Join(realPath(dir), "tree")
	return c, nil
}

// withSubmodules returns t and the submodules below it that are checked out and have their commit.
func (c *Checkout) withSubmodules(ctx context.Context, t tree) ([]tree, error) {
	entries, err := t.git(ctx, nil, "ls-tree", "-rz", t.commit)
	if err != nil {
		return nil, err
	}
	trees := []tree{t}
	for entry := range strings.SplitSeq(entries, "\x00") {
		link, isSubmodule := strings.CutPrefix(entry, "160000 commit ")
		if !isSubmodule {
			continue
		}
		commit, below, _ := strings.Cut(link, "\t")
		dir := filepath.Join(t.top, filepath.FromSlash(below))
		repo, err := repositoryAt(ctx, dir)
		var inner []tree
		if err == nil && repo.top == dir { // in an empty folder, git finds the outer repository
			inner, _ = c.withSubmodules(ctx, tree{repo, path.Join(t.path, below), commit})
		}
		if trees = append(trees, inner...); inner == nil {
			c.absent = append(c.absent, path.Join(t.path, below))
			if files, err := os.ReadDir(dir); err != nil || len(files) > 0 {
				c.lost = append(c.lost, path.Join(t.path, below))
			}
		}
	}
	return trees, ctx.Err()
}

// extract writes the trees' files below dir. It goes through an index of its own, since git
// archive would leave some files out.
func extract(ctx context.Context, trees []tree, dir, index string) error {
	env := []string{"GIT_INDEX_FILE=" + index}
	defer os.Remove(index)
	for _, t := range trees {
		if _, err := t.git(ctx, env, "read-tree", t.commit); err != nil {
			return err
		}
		if _, err := t.git(ctx, env, "checkout-index", "--all", "--prefix="+path.Join(filepath.ToSlash(dir), t.path)+"/"); err != nil {
			return err
		}
	}
	return os.MkdirAll(dir, 0o750) // a commit may be empty
}

// Counterpart returns where a path of the work tree is in the checkout, if it is in that tree.
func (c *Checkout) Counterpart(path string) (string, bool) {
	below, ok := within(c.top, realPath(path))
	return filepath.Join(c.root, below), ok
}

// Shown returns a path of the checkout or the work tree as it is from the top of the repository.
func (c *Checkout) Shown(path string) string {
	for _, top := range []string{c.root, c.top} {
		if below, ok := within(top, realPath(path)); ok {
			return filepath.ToSlash(below)
		}
	}
	return path
}

// Explain returns the error for a checkout that can't be built, with what may be the cause.
func (c *Checkout) Explain(err error) error {
	text := strings.ReplaceAll(err.Error(), c.root+string(filepath.Separator), "")
	if len(c.absent) > 0 {
		return Errorf("cannot build %s as it was: %s; %s", c.Name, text, c.absentHint())
	}
	return Errorf("cannot build %s as it was: %s; compare with a revision that builds from its committed files alone", c.Name, text)
}

func (c *Checkout) absentHint() string {
	return fmt.Sprintf("its submodule %s is not checked out, or lacks the commit that %s needs, so run `git submodule update --init --recursive` and fetch that commit", append(c.lost, c.absent...)[0], c.Name)
}

// within returns the way from a folder to a path, and whether the path is inside it.
func within(dir, path string) (string, bool) {
	below, err := filepath.Rel(dir, path)
	return below, err == nil && filepath.IsLocal(below)
}

// realPath returns an absolute path without symbolic links, as far as the path exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path) // it fails only if the current folder is gone
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
