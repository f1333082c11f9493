package protoc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/bufbuild/protocompile"
	"github.com/bufbuild/protocompile/reporter"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	_ "google.golang.org/protobuf/types/gofeaturespb" // go_features.proto is a standard import too
)

// A Source is a .proto file of the user's, compiled.
type Source struct {
	File protoreflect.FileDescriptor
	// All holds it and its imports, as from [WithImports].
	All []*descriptorpb.FileDescriptorProto
}

// IsStandard reports whether a file is one that protobuf comes with, and has Go code for.
func IsStandard(name string) bool {
	_, err := protoregistry.GlobalFiles.FindFileByPath(name)
	return err == nil && strings.HasPrefix(name, "google/protobuf/")
}

// Compile compiles the file at path. Its imports are looked for in dirs, and then in the
// file's own folder and those above it.
func Compile(ctx context.Context, path string, dirs []string) (*Source, error) {
	r := &resolver{paths: map[string]string{}, newer: map[string]bool{}}
	name, err := r.start(path, dirs)
	if err != nil {
		return nil, err
	}
	compiled, err := (&protocompile.Compiler{Resolver: protocompile.WithStandardImports(r)}).Compile(ctx, name)
	if located, ok := errors.AsType[reporter.ErrorWithPos](err); ok {
		at := located.GetPosition()
		return nil, fmt.Errorf("%s:%d:%d: %w", r.paths[at.Filename], at.Line, at.Col, located.Unwrap())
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

type resolver struct {
	dirs []string

	mu    sync.Mutex
	paths map[string]string // by the name that a file is imported under
	newer map[string]bool   // the files in edition 2024
}

// start settles where to look, and returns the name of the first file.
func (r *resolver) start(path string, dirs []string) (name string, err error) {
	for _, dir := range dirs {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return "", fmt.Errorf("-proto-path %s is not a folder", dir)
		}
	}
	if path, err = Find(path, dirs); err != nil {
		return "", err
	}
	name, r.dirs = filepath.Base(path), dirs
	full, _ := filepath.Abs(path) // it has been found
	for _, dir := range dirs {
		dir, _ = filepath.Abs(dir)
		if below, err := filepath.Rel(dir, full); err == nil && filepath.IsLocal(below) {
			name = filepath.ToSlash(below)
			break
		}
	}
	for dir, n := filepath.Dir(path), strings.Count(filepath.ToSlash(full), "/"); n > 1; dir, n = filepath.Join(dir, ".."), n-1 {
		r.dirs = append(r.dirs, dir)
	}
	r.paths[name] = path
	return name, nil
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

func (r *resolver) FindFileByPath(name string) (protocompile.SearchResult, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.paths[name] == "" && IsStandard(name) { // a copy of the user's would have no Go code
		file, err := protoregistry.GlobalFiles.FindFileByPath(name)
		return protocompile.SearchResult{Desc: file}, err
	}
	for i := 0; r.paths[name] == "" && i < len(r.dirs); i++ {
		r.paths[name], _ = Find(filepath.Join(r.dirs[i], name), nil)
	}
	if r.paths[name] == "" {
		return protocompile.SearchResult{}, fmt.Errorf("cannot find %q; name the folder that it is below with -proto-path", name)
	}
	text, err := os.ReadFile(r.paths[name])
	if edition2024.Match(text) {
		text, r.newer[name] = asEdition2023(text), true
	}
	return protocompile.SearchResult{Source: bytes.NewReader(text)}, err
}

var (
	edition2024 = regexp.MustCompile(`(?m)^(\s*edition\s*=\s*["']202)4`)
	// since2024 matches what that edition added. None of it bears on the bytes.
	since2024 = regexp.MustCompile(`\b(export|local)\s+(?:message|enum)\s+\w+\s*\{|\bimport\s+(option)\s*["']|` +
		`(\boption\s+features\.(?:enforce_naming_style|default_symbol_visibility)\s*=\s*\w+\s*;)`)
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
