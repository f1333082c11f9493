package protoc

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Imports are named from a root folder, which protoc is told with -I. Without -proto-path, that
// could be the file's own folder or any above it. Mostly, each import is in only one of those.

// foldersAbove returns a file's folder, and those above it but for the topmost.
func foldersAbove(path string) (dirs []string) {
	full, _ := filepath.Abs(path) // it has been found
	for dir, n := filepath.Dir(path), strings.Count(filepath.ToSlash(full), "/"); n > 1; dir, n = filepath.Join(dir, ".."), n-1 {
		dirs = append(dirs, dir)
	}
	return dirs
}

// A candidate is a file as it compiles from one root.
type candidate struct {
	root   string
	source *Source
	files  []string
}

// compileFromOneRoot is for a file with an import that several of the folders have. It tries each
// as the only root, and returns nil if the file compiles from none.
func compileFromOneRoot(ctx context.Context, path string, dirs []string, doubt string) (*Source, error) {
	var found []candidate
	for _, root := range foldersAbove(path) {
		r := newResolver(path, append(slices.Clip(dirs), root), nil)
		if source, err := r.compile(ctx); err == nil {
			found = append(found, candidate{root, source, slices.Sorted(maps.Values(r.paths))})
		}
	}
	for _, isLikely := range []func(candidate) bool{candidate.hasBufConfig, candidate.matchesPackage} {
		if likely := slices.DeleteFunc(slices.Clone(found), func(c candidate) bool { return !isLikely(c) }); len(likely) > 0 {
			found = likely
		}
	}
	switch {
	case len(found) == 0:
		return nil, nil
	case slices.ContainsFunc(found, func(c candidate) bool { return !slices.Equal(c.files, found[0].files) }):
		return nil, fmt.Errorf("%s: %s; name the folder that you give to protoc -I with -proto-path", path, doubt)
	}
	return found[0].source, nil
}

func (c candidate) hasBufConfig() bool {
	_, err := os.Stat(filepath.Join(c.root, "buf.yaml"))
	return err == nil
}

// matchesPackage reports whether the file is where its package says, as shop/v1/order.proto is for shop.v1.
func (c candidate) matchesPackage() bool {
	pkg := string(c.source.File.Package())
	return pkg != "" && filepath.ToSlash(filepath.Dir(c.source.File.Path())) == strings.ReplaceAll(pkg, ".", "/")
}
