package revision

import (
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// CheckAdded is given the files that the work tree is built from. It returns an [*Error] if one
// is missing from the checkout for another reason than that it has been added since.
func (c *Checkout) CheckAdded(ctx context.Context, files []string) error {
	added := slices.DeleteFunc(slices.Clone(files), func(path string) bool {
		own, inRepository := c.Counterpart(path)
		return !inRepository || exists(own) || IsVendored(c.Shown(path)) // without a vendor folder, go.mod says what to build
	})
	if len(added) == 0 {
		return nil
	}
	tracked, err := c.tracked(ctx)
	if err != nil {
		return err
	}
	untracked, err := c.paths(ctx, "ls-files", "--others", "--exclude-standard")
	if err != nil {
		return err
	}
	for _, path := range added {
		name := c.Shown(path)
		switch path = realPath(path); {
		case slices.ContainsFunc(c.absent, func(submodule string) bool { return strings.HasPrefix(name, submodule+"/") }):
			return Errorf("cannot build %s as it was: %s", c.Name, c.absentHint())
		case tracked[path]:
		case !untracked[path]:
			return Errorf("cannot build %s as it was: the build needs %s, which git ignores or does not track, so nothing says what it held then; "+
				"commit that file (git add -f), and it can be compared from that commit on", c.Name, name)
		case isGenerated(path):
			return Errorf("cannot build %s as it was: the build needs the generated file %s, which git does not track; "+
				"commit it (git add), and it can be compared from that commit on", c.Name, name)
		}
	}
	return nil
}

// CheckInside is given the editable files that the checkout is built from. It returns an [*Error]
// if one is not the checkout's own, since that file is as it is now, and not as it was.
func (c *Checkout) CheckInside(files []string) error {
	for _, path := range files {
		if _, inside := within(c.root, realPath(path)); !inside {
			return Errorf("cannot build %s as it was: a replace line, a go.work or a symbolic link leads to %s, which is no part of the commit; "+
				"require a version of that module, or move it into the repository", c.Name, c.Shown(path))
		}
	}
	return nil
}

func (c *Checkout) tracked(ctx context.Context) (map[string]bool, error) {
	return c.paths(ctx, "ls-files", "--cached", "--recurse-submodules")
}

// IsVendored reports whether a slash-separated path of the repository is in a vendor folder.
func IsVendored(path string) bool { return strings.Contains("/"+path, "/vendor/") }

func isGenerated(path string) bool {
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly|parser.ParseComments)
	return err == nil && ast.IsGenerated(file)
}
