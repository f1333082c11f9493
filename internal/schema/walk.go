package schema

import (
	"cmp"
	"slices"
	"strings"
)

// Walk calls visit once for root and for each type inside it, with the first
// path that leads there, such as Profile.Links[].URL. It goes into a type only
// if visit returns true. It leaves out fields that any of the given struct tags
// marks with "-"; with "json" among them, that is all but the data.
func Walk(root *Type, tags []string, visit func(path string, t *Type) bool) {
	seen := map[string]bool{}
	var walk func(path string, t *Type)
	walk = func(path string, t *Type) {
		if seen[t.Go] {
			return
		}
		seen[t.Go] = true
		if !visit(cmp.Or(strings.TrimPrefix(path, "."), "(record)"), t) {
			return
		}
		switch t.Kind {
		case Map:
			walk(path+"[]", t.Key)
			walk(path+"[]", t.Elem)
		case List, Array:
			walk(path+"[]", t.Elem)
		case Optional:
			walk(path, t.Elem)
		case Unsupported:
			for _, c := range t.Cases {
				walk(path+"."+c.Name, c.Type)
			}
		case Struct:
			for _, f := range slices.Concat(t.Fields, t.Ignored) {
				if !slices.ContainsFunc(tags, func(tag string) bool { return f.Tag.Get(tag) == "-" }) {
					walk(path+"."+f.Name, f.Type)
				}
			}
		}
	}
	walk("", root)
}

// Reachable returns root and every type of data inside it, outermost first.
func Reachable(root *Type) []*Type {
	var types []*Type
	Walk(root, []string{"json"}, func(_ string, t *Type) bool {
		types = append(types, t)
		return true
	})
	return types
}

// IsRecursive reports whether a declared type holds values of its own.
func (t *Type) IsRecursive() bool {
	parts := []*Type{t.Elem}
	for _, f := range t.Fields {
		parts = append(parts, f.Type)
	}
	return t.Declared != "" && slices.ContainsFunc(parts, func(part *Type) bool {
		return part != nil && slices.ContainsFunc(Reachable(part), func(inner *Type) bool { return inner.Go == t.Go })
	})
}
