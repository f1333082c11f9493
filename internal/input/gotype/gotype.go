// Package gotype reads a Go type from source into the model.
//
// The type stays where it is: generated code imports it. What that code couldn't
// otherwise reach, such as an unexported type or package main, is opened up with
// an overlay, so the user's files are never written to.
package gotype

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"go/token"
	"go/types"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"serbench/internal/enums"
	"serbench/internal/gotool"
	"serbench/internal/schema"
)

// A Ref names something in a package, as in ./order.Order or
// k8s.io/api/core/v1.Pod. A generic type is given with its arguments.
type Ref struct {
	Package string // an import path or a folder
	Name    string
}

// ParseRef reports whether text has the form of a [Ref].
func ParseRef(text string) (Ref, bool) {
	head, args, generic := strings.Cut(text, "[")
	dot := strings.LastIndex(head, ".")
	if dot < 0 || !token.IsIdentifier(head[dot+1:]) {
		return Ref{}, false
	}
	r := Ref{Package: head[:dot], Name: head[dot+1:]}
	if r.Package == "" {
		r.Package = "."
	}
	if generic {
		r.Name += "[" + args
	}
	return r, true
}

func (r Ref) String() string {
	if r.Package == "." {
		return "." + r.Name
	}
	return r.Package + "." + r.Name
}

// IsFolder reports whether the package is given by its folder.
func (r Ref) IsFolder() bool {
	return build.IsLocalImport(filepath.ToSlash(r.Package)) || filepath.IsAbs(r.Package)
}

// A Loader reads packages as the scratch module sees them.
type Loader struct {
	scratch *gotool.Scratch
	dirs    map[string]string            // by import path, for all but the standard library
	listed  map[string]gotool.Package    // likewise
	loaded  map[string]*packages.Package // by Ref.Package
	aliases aliases
	types   map[string]*schema.Type
	owners  []*types.Package // of the named types being converted, outermost first

	// Conventions are the libraries' own marshaling methods to look for. Set it before
	// asking for a type.
	Conventions []schema.Convention

	// AsStruct takes a protobuf message for a struct like any other.
	AsStruct  bool
	inMessage bool

	// Constants holds the declared values of each named scalar type that was
	// read, by import path and name, as text.
	Constants enums.Constants
	// Delegating names, for each package that a marshaling method of those types calls, one such method.
	Delegating map[string]string
	functions  map[string]functions // by import path
}

// Load type-checks the packages of refs. If nest is set, the scratch module moves
// below one of them, so that it may import the internal packages that they are and use.
func Load(ctx context.Context, s *gotool.Scratch, nest bool, refs ...Ref) (*Loader, error) {
	if err := CheckGoVersion(runtime.Version(), s.Env.Release()); err != nil {
		return nil, err
	}
	l := &Loader{
		scratch: s, dirs: map[string]string{}, listed: map[string]gotool.Package{}, loaded: map[string]*packages.Package{},
		types: map[string]*schema.Type{}, Constants: enums.Constants{}, Delegating: map[string]string{}, functions: map[string]functions{},
	}
	var paths []string
	for _, ref := range refs {
		path, err := l.resolve(ctx, ref)
		if err != nil {
			return nil, &LoadError{ref, err}
		}
		paths = append(paths, path)
	}
	if under := l.nest(paths); nest && under != "" {
		if err := s.NestUnder(under); err != nil {
			return nil, err
		}
	}

	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: s.Dir, Env: s.Environ(),
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedTypes | packages.NeedSyntax,
	}, paths...)
	if err := errors.Join(ctx.Err(), err); err != nil {
		return nil, err
	}
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			cause := &gotool.Error{Output: p.Errors[len(p.Errors)-1].Error()}
			return nil, &LoadError{refs[max(0, slices.Index(paths, p.PkgPath))], &CompileError{p.PkgPath, cause}}
		}
		for i, ref := range refs {
			if paths[i] == p.PkgPath {
				l.loaded[ref.Package] = p
			}
		}
	}
	return l, nil
}

// Sources returns the files that the loaded packages are built from, and that the user can edit.
func (l *Loader) Sources() []string {
	var files []string
	for _, p := range l.listed {
		if l.scratch.Editable(p.Dir) {
			files = append(files, p.Files()...)
		}
	}
	slices.Sort(files)
	return files
}

// Aliased returns the folder, import path and name of the type that an alias stands for. All are
// "" if ref is no alias of a named type.
func (l *Loader) Aliased(ref Ref) (dir, path, name string) {
	t, _ := l.goType(ref)
	named, ok := types.Unalias(t).(*types.Named)
	if _, isAlias := t.(*types.Alias); !isAlias || !ok || named.Obj().Pkg() == nil || named.TypeArgs().Len() > 0 {
		return "", "", ""
	}
	path = named.Obj().Pkg().Path()
	return l.dirs[path], path, named.Obj().Name()
}

// nest returns the first of the user's packages that may import all of paths, or else the first.
func (l *Loader) nest(paths []string) string {
	theirs := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return l.dirs[path] == "" || strings.HasPrefix(l.dirs[path], l.scratch.Runtime)
	})
	for _, from := range theirs {
		if !slices.ContainsFunc(paths, func(path string) bool { return !CanImport(from, path) }) {
			return from
		}
	}
	return append(theirs, "")[0]
}

// resolve returns the import path of a package, and downloads what it needs.
func (l *Loader) resolve(ctx context.Context, ref Ref) (string, error) {
	pattern := ref.Package
	if strings.Contains(pattern, "...") || slices.Contains([]string{"all", "std", "cmd", "tool", "work"}, pattern) {
		return "", fmt.Errorf("%s is a pattern; name one package", pattern)
	}
	if ref.IsFolder() {
		var err error
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(l.scratch.Home, pattern)
		}
		if pattern, err = filepath.Abs(pattern); err != nil {
			return "", err
		}
	}
	listed, err := l.scratch.List(ctx, false, pattern)
	if err != nil && isUnknownPackage(err.Error(), pattern) {
		return "", fmt.Errorf("cannot load package %s: %w; try `go get %[1]s`", pattern, ErrNoPackage)
	} else if err != nil {
		return "", fmt.Errorf("cannot load package %s: %w", ref.Package, err)
	}
	for _, p := range listed {
		if !p.Standard {
			l.dirs[p.ImportPath], l.listed[p.ImportPath] = p.Dir, p
		}
	}
	return listed[len(listed)-1].ImportPath, nil
}

// Dir returns the folder of a package that has been loaded, unless it is a standard one.
func (l *Loader) Dir(pkg string) string { return l.dirs[l.ImportPath(pkg)] }

// lookup finds the object, of the kind O, that a Ref starts with.
func lookup[O types.Object](l *Loader, ref Ref, what string) (O, error) {
	scope := l.loaded[ref.Package].Types.Scope()
	name, _, _ := strings.Cut(ref.Name, "[")
	obj, ok := scope.Lookup(name).(O)
	if ok {
		return obj, nil
	}
	others := slices.DeleteFunc(scope.Names(), func(name string) bool {
		_, ok := scope.Lookup(name).(O)
		return !ok
	})
	return obj, &NotFoundError{Ref{ref.Package, name}, what, others}
}

func (l *Loader) goType(ref Ref) (types.Type, error) {
	obj, err := lookup[*types.TypeName](l, ref, "type")
	if err != nil {
		return nil, err
	}
	p := l.loaded[ref.Package]
	if !strings.Contains(ref.Name, "[") {
		if generic, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList }); ok && generic.TypeParams().Len() > 0 {
			return nil, fmt.Errorf("%s is generic; give its arguments, for example '%[1]s[string]'", ref)
		}
		return obj.Type(), nil
	}
	// The arguments may name what any file of the package imports.
	for _, file := range p.Syntax {
		var tv types.TypeAndValue
		if tv, err = types.Eval(p.Fset, p.Types, file.Name.Pos(), ref.Name); err == nil && tv.IsType() {
			return tv.Type, nil
		}
	}
	if mistake, ok := errors.AsType[types.Error](err); ok {
		return nil, fmt.Errorf("%s: %s", ref, mistake.Msg)
	}
	return nil, fmt.Errorf("%s is not a type", ref)
}

// Type returns the model of a type.
func (l *Loader) Type(ref Ref) (*schema.Type, error) {
	t, err := l.goType(ref)
	if err != nil {
		return nil, err
	}
	l.owners = []*types.Package{l.loaded[ref.Package].Types}
	l.inMessage = !l.AsStruct && isMessage(t)
	model := l.convert(t)
	if l.inMessage {
		if model.Message, err = l.message(types.Unalias(t).(*types.Named)); err != nil {
			return nil, err
		}
	}
	if model.Sealed {
		return nil, fmt.Errorf("%s is private to a dependency, so no program can name it", ref)
	}
	locateInterfaces(model)
	return model, nil
}

// locateInterfaces fills in [schema.Type.Where].
func locateInterfaces(root *schema.Type) {
	places := map[*schema.Type][]string{}
	schema.Walk(root, []string{"json"}, func(path string, t *schema.Type) bool {
		for _, f := range t.Fields {
			at, inner := strings.TrimPrefix(path+"."+f.Name, "(record)."), f.Type
			for inner.Elem != nil && !inner.HoldsItself() {
				if inner.Kind != schema.Optional {
					at += "[]"
				}
				inner = inner.Elem
			}
			if inner.Is == schema.Interface {
				places[inner] = append(places[inner], at)
			}
		}
		return true
	})
	for t, paths := range places {
		t.Where = strings.Join(paths[:min(len(paths), 4)], " or ")
	}
}

// Structs returns the models of all the exported struct types in a package.
func (l *Loader) Structs(pkg string) []*schema.Type {
	var models []*schema.Type
	for _, name := range l.loaded[pkg].Types.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		if t, err := l.Type(Ref{pkg, name}); err == nil && t.Kind == schema.Struct {
			models = append(models, t)
		}
	}
	return models
}
