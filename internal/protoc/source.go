package protoc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/bufbuild/protocompile"
	"github.com/bufbuild/protocompile/reporter"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

// A Source is a .proto file of the user's, compiled.
type Source struct {
	File protoreflect.FileDescriptor
	// All holds it and its imports, as from [WithImports].
	All []*descriptorpb.FileDescriptorProto
}

// Compile compiles the file at path. Its imports are looked for in dirs, then in the file's own
// folder and those above it, and last among the common files that are built in.
func Compile(ctx context.Context, path string, dirs []string) (*Source, error) {
	for _, dir := range dirs {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("-proto-path %s is not a folder", dir)
		}
	}
	path, err := Find(path, dirs)
	if err != nil {
		return nil, err
	}
	r := newResolver(path, dirs, foldersAbove(path))
	source, err := r.compile(ctx)
	if r.doubt != "" {
		if source, err := compileFromOneRoot(ctx, path, dirs, r.doubt); source != nil || err != nil {
			return source, err
		}
		if err == nil {
			err = fmt.Errorf("%s: %s; name the folders that you give to protoc -I with -proto-path", path, r.doubt)
		}
	}
	return source, err
}

// A resolver finds the imports of one file.
type resolver struct {
	name          string   // of that file
	roots, nearby []string // the folders that are known to hold imports, and those that may

	mu    sync.Mutex
	paths map[string]string // by the name that a file is imported under
	newer map[string]bool   // the files in edition 2024
	done  bool
	doubt string // set if an import is in more than one of the nearby folders
}

func newResolver(path string, roots, nearby []string) *resolver {
	r := &resolver{name: filepath.Base(path), roots: roots, nearby: nearby, newer: map[string]bool{}}
	full, _ := filepath.Abs(path) // it has been found
	for _, dir := range roots {
		dir, _ = filepath.Abs(dir)
		if below, err := filepath.Rel(dir, full); err == nil && filepath.IsLocal(below) {
			r.name = filepath.ToSlash(below)
			break
		}
	}
	r.paths = map[string]string{r.name: path}
	return r
}

func (r *resolver) compile(ctx context.Context) (*Source, error) {
	compiled, err := (&protocompile.Compiler{Resolver: protocompile.WithStandardImports(r)}).Compile(ctx, r.name)
	r.mu.Lock() // after an error, the compiler may still be looking for files
	defer r.mu.Unlock()
	r.done = true
	if located, ok := errors.AsType[reporter.ErrorWithPos](err); ok {
		at := located.GetPosition()
		return nil, fmt.Errorf("%s:%d:%d: %w", cmp.Or(r.paths[at.Filename], at.Filename), at.Line, at.Col, located.Unwrap())
	} else if err != nil {
		return nil, err
	}
	s := &Source{File: compiled[0], All: WithImports(compiled[0])}
	for _, f := range s.All {
		if r.newer[f.GetName()] {
			f.Edition = descriptorpb.Edition_EDITION_2024.Enum()
		}
	}
	return s, nil
}

// Find returns the path of a file, which may be named as one of dirs sees it.
func Find(name string, dirs []string) (string, error) {
	for _, dir := range append([]string{""}, dirs...) {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return filepath.Join(dir, name), nil
		}
	}
	return "", fmt.Errorf("%s: %w", name, fs.ErrNotExist)
}

// locate returns the path of an import, or "".
func (r *resolver) locate(name string) string {
	in := func(dirs []string) (paths []string) {
		for _, dir := range dirs {
			if path, err := Find(filepath.Join(dir, name), nil); err == nil {
				paths = append(paths, path)
			}
		}
		return paths
	}
	if known := in(r.roots); len(known) > 0 {
		return known[0]
	}
	guesses := in(r.nearby)
	if len(guesses) > 1 {
		r.doubt = fmt.Sprintf("the import %q could be %s or %s", name, guesses[0], guesses[1])
	}
	return append(guesses, "")[0]
}

func (r *resolver) FindFileByPath(name string) (protocompile.SearchResult, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.done {
		return protocompile.SearchResult{}, context.Canceled
	}
	if r.paths[name] == "" {
		path := ""
		if !IsStandard(name) { // a copy of the user's would have no Go code
			path = r.locate(name)
		}
		if found, ok := builtIn(name); ok && path == "" {
			return found, nil
		} else if path == "" {
			return found, fmt.Errorf("cannot find %q; name the folder that it is below with -proto-path (for a buf dependency, `buf export` writes one)", name)
		}
		r.paths[name] = path
	}
	text, err := os.ReadFile(r.paths[name])
	if edition2024.Match(text) {
		text, r.newer[name] = asEdition2023(text), true
	}
	return protocompile.SearchResult{Source: bytes.NewReader(text)}, err
}

// newFeature matches the setting of a feature that the compiler cannot be made to accept.
const newFeature = `features\.(?:enforce_naming_style|default_symbol_visibility|\(\s*pb\.(?:cpp|java)\s*\)\.\w+)\s*=\s*\w+`

var (
	edition2024 = regexp.MustCompile(`(?m)^(\s*edition\s*=\s*["']202)4`)
	// since2024 matches the syntax that edition added, and those features. None of it bears on the bytes.
	since2024 = regexp.MustCompile(`\b(export|local)\s+(?:message|enum)\s+\w+\s*\{|\bimport\s+(option)\s*["']|` +
		`(\boption\s+` + newFeature + `\s*;)|(\[\s*` + newFeature + `\s*\])|\[\s*(` + newFeature + `\s*,)|(,\s*` + newFeature + `)`)
)

// asEdition2023 rewrites a file for the compiler, which knows no later edition. Every other
// word keeps its line and column.
func asEdition2023(text []byte) []byte {
	text = edition2024.ReplaceAll(text, []byte("${1}3"))
	for _, match := range since2024.FindAllSubmatchIndex(text, -1) {
		for group := 2; group < len(match); group += 2 {
			for i := match[group]; i < match[group+1]; i++ {
				if text[i] != '\n' {
					text[i] = ' '
				}
			}
		}
	}
	return text
}
