package module

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"serbench/internal/calls"
	"serbench/internal/emit"
	"serbench/internal/input/gotype"
	"serbench/internal/schema"
)

// An exposure is the overlay by which a worker gets at the types. A main function can name neither a private
// type nor one that is declared in a function, but a file that is added to their package can.
type exposure struct {
	*Module
	files    map[*packages.Package]*emit.File
	declared typeutil.Map // the spelling of each type that has been given a name
	failed   bool

	// types and implementers hold the entries of each package's maps. nil stands for the main function.
	types, implementers map[*packages.Package][]string
	homes               map[*Type]*packages.Package
}

// expose returns the overlay for the module's types. It gives a reason to each that no code can name.
func (m *Module) expose() *exposure {
	e := &exposure{
		Module: m, files: map[*packages.Package]*emit.File{}, homes: map[*Type]*packages.Package{},
		types: map[*packages.Package][]string{}, implementers: map[*packages.Package][]string{},
	}
	for _, t := range m.Checked() {
		home := e.home(t)
		if entry, ok := e.entry(t.Name, t.Go, home); ok {
			e.types[home], e.homes[t] = append(e.types[home], entry), home
		} else {
			t.Unchecked = "is private to a package that is not among those checked"
		}
	}
	for _, t := range m.implementers {
		home := m.packageOf(t.Obj().Pkg())
		if entry, ok := e.entry(t.String(), t, home); ok {
			e.implementers[home] = append(e.implementers[home], entry)
		}
	}
	return e
}

// home returns the package that is to export a type. That is the type's own if possible, so that a program
// which only uses another package's type need not be linked.
func (e *exposure) home(t *Type) *packages.Package {
	var own []*packages.Package
	needsCaller := false
	for part := range calls.Parts(t.Go) {
		switch part := part.(type) {
		case *types.Named:
			if p := e.packageOf(part.Obj().Pkg()); p != nil && !slices.Contains(own, p) {
				own = append(own, p)
			} else if p == nil && part.Obj().Pkg() != nil {
				needsCaller = needsCaller || part != t.Go || !gotype.CanImport("", part.Obj().Pkg().Path())
			}
		case *types.Struct:
			needsCaller = needsCaller || slices.ContainsFunc(slices.Collect(part.Fields()), func(f *types.Var) bool { return !f.Exported() })
		}
	}
	switch {
	case needsCaller || len(own) > 1:
		return e.packageOf(t.Calls[0].Package)
	case len(own) == 1:
		return own[0]
	}
	return nil
}

func (e *exposure) entry(name string, t types.Type, home *packages.Package) (string, bool) {
	e.failed = false
	if home != nil {
		e.file(home)
	}
	text := fmt.Sprintf("%q: (*%s)(nil),", name, e.spell(t, home))
	return text, !e.failed
}

func (e *exposure) file(p *packages.Package) *emit.File {
	if e.files[p] == nil {
		f := emit.NewFile(p.PkgPath)
		if f.Package, f.Taken = p.Name, p.Types.Scope().Names(); p.Name == "main" {
			f.Package = gotype.LibraryName
			// Two programs may declare the same flag. This file is initialized before their own.
			flag := func(name string) string { return schema.Qualify("flag", name) }
			f.P("var _ = func() bool { %s = %s(\"\", %s); return true }()", flag("CommandLine"), flag("NewFlagSet"), flag("ContinueOnError"))
		}
		e.files[p] = f
	}
	return e.files[p]
}

// spell returns a type as the code of a package spells it. The module's go line may be older than any.
func (e *exposure) spell(t types.Type, home *packages.Package) string {
	t = types.Unalias(t)
	part := func(t types.Type) string { return e.spell(t, home) }
	if text, ok := gotype.Render(t, "interface{}", part); ok {
		return text
	}
	switch t := t.(type) {
	case *types.Named:
		pkg := t.Obj().Pkg()
		switch owner := e.packageOf(pkg); {
		case pkg == nil:
			return t.Obj().Name()
		case isLocal(t): // it has no methods of its own, so a copy does as well
			return e.declare(t, owner, t.Obj().Name(), "", t.Underlying())
		case !t.Obj().Exported() && (owner != home || owner == nil):
			return e.declare(t, owner, t.Obj().Name(), "=", t)
		case home != nil && !gotype.CanImport(home.PkgPath, pkg.Path()):
			e.failed = true
		}
		var arguments []string
		for argument := range t.TypeArgs().Types() {
			arguments = append(arguments, part(argument))
		}
		return strings.TrimSuffix(schema.Qualify(pkg.Path(), t.Obj().Name())+"["+strings.Join(arguments, ", ")+"]", "[]")
	case *types.Struct:
		var fields []string
		for i := range t.NumFields() {
			f := t.Field(i)
			if owner := e.packageOf(f.Pkg()); !f.Exported() && (owner != home || owner == nil) {
				return e.declare(t, owner, "struct", "=", t)
			}
			text := part(f.Type())
			if !f.Embedded() {
				text = f.Name() + " " + text
			}
			fields = append(fields, text+" "+strconv.Quote(t.Tag(i)))
		}
		return "struct{" + strings.Join(fields, "; ") + "}"
	}
	return gotype.Qualified(t)
}

// declare gives a type an exported name in a package, as an alias or as a new type, and returns that name.
func (e *exposure) declare(t types.Type, p *packages.Package, hint, operator string, as types.Type) string {
	if name, known := e.declared.At(t).(string); known || p == nil {
		e.failed = e.failed || name == ""
		return cmp.Or(name, "struct{}")
	}
	name, failedBefore := fmt.Sprintf("Serbench%d_%s", e.declared.Len(), hint), e.failed
	e.declared.Set(t, schema.Qualify(p.PkgPath, name)) // it may be recursive
	e.failed = false
	text := e.spell(as, p)
	if e.failed {
		e.declared.Set(t, "")
		text = "struct{}"
	}
	e.file(p).P("type %s %s %s", name, operator, text)
	e.failed = e.failed || failedBefore
	return schema.Qualify(p.PkgPath, name)
}

// overlay returns the files to add or replace. edited holds any that have been changed already.
func (e *exposure) overlay(edited map[string][]byte) (files map[string][]byte, err error) {
	files = map[string][]byte{}
	maps.Copy(files, edited)
	for p, f := range e.files {
		f.P("var SerbenchTypes = map[string]interface{}{\n%s\n}", strings.Join(e.types[p], "\n"))
		f.P("var SerbenchImplementers = map[string]interface{}{\n%s\n}", strings.Join(e.implementers[p], "\n"))
		if files[filepath.Join(p.Dir, "0serbench.go")], err = f.Source(); err != nil {
			return nil, err
		}
		for _, name := range p.GoFiles {
			if p.Name == "main" {
				source, err := sourceOf(name, edited)
				if err == nil {
					files[name], err = gotype.AsLibrary(name, source)
				}
				if err != nil {
					return nil, err
				}
			}
		}
		for _, b := range bridges(p) {
			f := emit.NewFile(b.path)
			f.P("var SerbenchTypes, SerbenchImplementers = %s, %s", schema.Qualify(b.to, "SerbenchTypes"), schema.Qualify(b.to, "SerbenchImplementers"))
			if files[filepath.Join(b.dir, "bridge.go")], err = f.Source(); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func sourceOf(name string, edited map[string][]byte) ([]byte, error) {
	if source, ok := edited[name]; ok {
		return source, nil
	}
	return os.ReadFile(name)
}

// A bridge is a package that passes on the types of one that is internal.
type bridge struct{ path, dir, to string }

// bridges returns one for each folder called internal that a package is in, the innermost first.
func bridges(p *packages.Package) (all []bridge) {
	name := fmt.Sprintf("serbench%.4x", sha256.Sum256([]byte(p.PkgPath)))
	for to := p.PkgPath; ; {
		at := strings.LastIndex(to+"/", "/internal/")
		if at < len(p.Module.Path) {
			return all
		}
		b := bridge{path: to[:at] + "/" + name, to: to}
		b.dir = filepath.Join(p.Module.Dir, filepath.FromSlash(strings.TrimPrefix(b.path, p.Module.Path)))
		all, to = append(all, b), b.path
	}
}

// writeFields writes those of a module.Program that has the types of some packages.
func (e *exposure) writeFields(f *emit.File, homes []*packages.Package) {
	from := func(p *packages.Package, name string) string {
		path := p.PkgPath
		for _, b := range bridges(p) {
			path = b.path
		}
		return schema.Qualify(path, name) + ","
	}
	f.P("Types: []map[string]any{")
	for _, p := range homes {
		if p == nil {
			f.P("{\n%s\n},", strings.Join(e.types[nil], "\n"))
		} else {
			f.P("%s", from(p, "SerbenchTypes"))
		}
	}
	f.P("},\nImplementers: []map[string]any{")
	for _, p := range e.Packages {
		if len(e.implementers[p]) > 0 && (slices.Contains(homes, p) || p.Name != "main" && len(homes) > 1) {
			f.P("%s", from(p, "SerbenchImplementers"))
		}
	}
	f.P("},\nConstants: %#v,", e.constants.Values())
}
