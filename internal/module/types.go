package module

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"serbench/internal/calls"
	"serbench/internal/input/gotype"
)

// A field is one of a struct's, as far as it decides the bytes.
type field struct {
	tag reflect.StructTag
	typ string
}

// collectTypes groups the calls by their type and library.
func (m *Module) collectTypes() {
	var byType typeutil.Map
	names := map[string]int{}
	for _, call := range m.Found.Calls {
		for _, use := range call.Uses {
			same, _ := byType.At(use.Type).([]*Type)
			i := slices.IndexFunc(same, func(t *Type) bool { return t.Baseline == use.Codec })
			if i < 0 {
				t := &Type{Name: nameOf(use.Type, call), Go: use.Type, Baseline: use.Codec}
				if len(same) > 0 {
					t.Name += "#" + use.Codec.String()
				}
				if names[t.Name]++; names[t.Name] > 1 {
					t.Name += fmt.Sprint("#", names[t.Name])
				}
				i, same, m.Types = len(same), append(same, t), append(m.Types, t)
				byType.Set(use.Type, same)
			}
			same[i].Calls, same[i].Uses = append(same[i].Calls, call), append(same[i].Uses, use)
		}
	}
	implementers := map[*types.Named][]*types.Named{}
	for _, t := range m.Types {
		m.explore(t, implementers)
	}
	slices.SortFunc(m.Types, func(a, b *Type) int { return strings.Compare(a.Name, b.Name) })
}

// nameOf names a type. One that is declared in a function, or has no name, is named after the function of its
// first call, as in example.com/shop.Client.Post.struct. No name has a space in it.
func nameOf(t types.Type, call *calls.Call) string {
	function := call.Package.Path() + "." + call.Function + "."
	var spell func(t types.Type) string
	spell = func(t types.Type) string {
		t = types.Unalias(t)
		if text, ok := gotype.Render(t, "any", spell); ok {
			return text
		}
		switch t := t.(type) {
		case *types.Struct:
			return function + "struct"
		case *types.Named:
			if isLocal(t) {
				return function + t.Obj().Name()
			}
		}
		return strings.ReplaceAll(types.TypeString(t, nil), " ", "")
	}
	return spell(t)
}

func isLocal(t *types.Named) bool {
	pkg := t.Obj().Pkg()
	return pkg != nil && pkg.Scope().Lookup(t.Obj().Name()) != t.Origin().Obj()
}

func (m *Module) packageOf(pkg *types.Package) *packages.Package {
	if i := slices.IndexFunc(m.Packages, func(p *packages.Package) bool { return p.Types == pkg }); i >= 0 {
		return m.Packages[i]
	}
	return nil
}

// explore goes through all that a value of a type can hold, and notes the fields, the constants and the
// types that its interfaces may be given. implementers caches those.
func (m *Module) explore(root *Type, implementers map[*types.Named][]*types.Named) {
	root.fields = map[string]field{}
	seen := map[string]bool{}
	var visit func(t types.Type, owner string)
	visit = func(t types.Type, owner string) {
		switch t := types.Unalias(t).(type) {
		case *types.Named:
			id := fmt.Sprint(t, t.Obj().Pos())
			if seen[id] || t.Obj().Pkg() == nil {
				return
			}
			seen[id] = true
			first, _, _ := strings.Cut(t.Obj().Pkg().Path(), "/")
			if texts := gotype.ConstantsOf(t); texts != nil && (strings.Contains(first, ".") || m.packageOf(t.Obj().Pkg()) != nil) {
				m.constants[t.Obj().Pkg().Path()+"."+t.Obj().Name()] = texts
				for name, value := range texts {
					root.fields[t.Obj().Name()+"="+name] = field{typ: value}
				}
			}
			if m.Found.Delegating[t.Origin().Obj()] && root.delegating == "" {
				root.delegating = t.Obj().Name()
			}
			for _, implementer := range m.implementersOf(t, implementers) {
				visit(implementer, "")
			}
			if _, isStruct := t.Underlying().(*types.Struct); !isStruct {
				root.fields[t.Obj().Name()] = field{typ: t.Underlying().String()}
			}
			visit(t.Underlying(), t.Obj().Name())
		case *types.Struct:
			for i := range t.NumFields() {
				f := t.Field(i)
				if f.Exported() || f.Embedded() {
					root.fields[owner+"."+f.Name()] = field{reflect.StructTag(t.Tag(i)), f.Type().String()}
				}
				if gotype.IsData(t, i) {
					visit(f.Type(), owner+"."+f.Name())
				}
			}
		case *types.Map:
			visit(t.Key(), owner)
			visit(t.Elem(), owner)
		case interface{ Elem() types.Type }:
			visit(t.Elem(), owner)
		}
	}
	visit(root.Go, "")
}

// implementersOf returns the module's types that have the methods of one of its interfaces.
func (m *Module) implementersOf(t *types.Named, known map[*types.Named][]*types.Named) []*types.Named {
	wanted, isInterface := t.Underlying().(*types.Interface)
	if _, isKnown := known[t]; !isKnown && isInterface && wanted.NumMethods() > 0 && m.packageOf(t.Obj().Pkg()) != nil {
		// Another program's types are no part of this one.
		linkable := slices.DeleteFunc(slices.Clone(m.Packages), func(p *packages.Package) bool { return p.Name == "main" && p.Types != t.Obj().Pkg() })
		known[t] = calls.Implementers(linkable, wanted)
		for _, implementer := range known[t] {
			if !slices.Contains(m.implementers, implementer) {
				m.implementers = append(m.implementers, implementer)
			}
		}
	}
	return known[t]
}
