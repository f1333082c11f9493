package schema

import (
	"cmp"
	"reflect"
	"regexp"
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

var hidingTag = regexp.MustCompile(`\bjson:"-"`)

// Keeping returns root with those of its ignored fields as data that keep chooses. They follow
// each struct's other fields, and lose their json tag.
func Keeping(root *Type, keep func(Field) bool) *Type {
	copies, changed := map[*Type]*Type{}, false
	var copyOf func(t *Type) *Type
	copyOf = func(t *Type) *Type {
		if t == nil || copies[t] != nil {
			return copies[t]
		}
		c := new(*t)
		copies[t] = c
		c.Key, c.Elem, c.Fields, c.Ignored = copyOf(t.Key), copyOf(t.Elem), slices.Clone(t.Fields), nil
		for _, f := range t.Ignored {
			if !keep(f) {
				c.Ignored = append(c.Ignored, f)
				continue
			}
			f.Tag = reflect.StructTag(hidingTag.ReplaceAllString(string(f.Tag), ""))
			c.Fields, changed = append(c.Fields, f), true
		}
		for i, f := range c.Fields {
			c.Fields[i].Type = copyOf(f.Type)
		}
		return c
	}
	if kept := copyOf(root); changed {
		return kept
	}
	return root
}

// Names returns how the types in root are spelled, and the names and tags of their fields.
func Names(root *Type) (names []string) {
	Walk(root, nil, func(_ string, t *Type) bool {
		names = append(names, t.String())
		for _, f := range slices.Concat(t.Fields, t.Ignored) {
			names = append(names, f.Name, string(f.Tag))
		}
		return true
	})
	return names
}
