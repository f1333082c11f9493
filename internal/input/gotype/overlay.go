package gotype

import (
	"fmt"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// LibraryName is what package main is called once it has to be imported.
const LibraryName = "serbenchmain"

var aliasName = regexp.MustCompile(`^Serbench\d+_(.+)$`)

// Aliased returns the name of the private type that an overlay's name stands for, if it is one.
func Aliased(name string) (string, bool) {
	m := aliasName.FindStringSubmatch(name)
	if m == nil {
		return "", false
	}
	return m[1], true
}

// IsProgram reports whether a package that was loaded is package main.
func (l *Loader) IsProgram(pkg string) bool { return l.loaded[pkg].Name == "main" }

// ImportPath returns that of a package that was loaded.
func (l *Loader) ImportPath(pkg string) string { return l.loaded[pkg].PkgPath }

// aliases are the exported names to be added to the user's packages.
type aliases struct {
	byType map[string]string     // the spelling of each aliased type
	files  map[string]*emit.File // by import path
}

// file returns the file of additions to pkg, if it can have one.
func (l *Loader) file(pkg *types.Package) (*emit.File, bool) {
	a, dir := &l.aliases, l.dirs[pkg.Path()]
	if dir == "" || !l.scratch.Editable(dir) || !CanImport(l.scratch.Module, pkg.Path()) {
		return nil, false
	}
	if a.files == nil {
		a.files, a.byType = map[string]*emit.File{}, map[string]string{}
	}
	if a.files[pkg.Path()] == nil {
		f := emit.NewFile(pkg.Path())
		f.Package = pkg.Name()
		if f.Package == "main" {
			f.Package = LibraryName
		}
		f.Taken = pkg.Scope().Names()
		a.files[pkg.Path()] = f
	}
	return a.files[pkg.Path()], true
}

// alias gives t an exported name in the nearest package that mentions it.
func (l *Loader) alias(t types.Type) (string, bool) {
	id := reflected(t)
	if spelling, ok := l.aliases.byType[id]; ok {
		return spelling, true
	}
	owners, hint := slices.Clone(l.owners), "Struct"
	if named, ok := t.(*types.Named); ok {
		owners, hint = append(owners, named.Obj().Pkg()), declared(named)
	}
	for _, pkg := range slices.Backward(owners) {
		if !canSpell(pkg, t) {
			continue
		}
		if f, ok := l.file(pkg); ok {
			name := fmt.Sprintf("Serbench%d_%s", len(l.aliases.byType)+1, hint)
			f.P("type %s = %s", name, Qualified(t))
			l.aliases.byType[id] = schema.Qualify(pkg.Path(), name)
			return l.aliases.byType[id], true
		}
	}
	return "", false
}

// Expose overlays the user's packages with what generated code needs to reach the
// types and functions that have been read.
func (l *Loader) Expose() error {
	overlay := map[string][]byte{}
	for path, f := range l.aliases.files {
		source, err := f.Source()
		if err != nil {
			return err
		}
		overlay[filepath.Join(l.dirs[path], "serbench_overlay.go")] = source
	}
	for _, p := range l.loaded {
		if p.Name != "main" {
			continue
		}
		if !l.scratch.Editable(l.dirs[p.PkgPath]) {
			return fmt.Errorf("%s is a program in a dependency, and cannot be imported", p.PkgPath)
		}
		for _, name := range p.GoFiles {
			source, err := os.ReadFile(name)
			if err != nil {
				return err
			}
			if overlay[name], err = AsLibrary(name, source); err != nil {
				return err
			}
		}
	}
	return l.scratch.Overlay(overlay)
}

// AsLibrary returns a file of package main with its package called [LibraryName].
func AsLibrary(name string, source []byte) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, source, parser.PackageClauseOnly)
	if err != nil {
		return nil, err
	}
	at := fset.Position(file.Name.Pos()).Offset
	return slices.Concat(source[:at], []byte(LibraryName), source[at+len(file.Name.Name):]), nil
}
