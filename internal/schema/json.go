package schema

import (
	"cmp"
	"slices"
)

// A JSONField is a member of the object that encoding/json makes of a struct.
type JSONField struct {
	Key string
	// Path leads to the field, through the structs that it is promoted from.
	Path []Field

	OmitEmpty, OmitZero bool
	Quoted              bool // the ",string" option

	tagged bool
}

// Type returns the field's type.
func (f JSONField) Type() *Type { return f.Path[len(f.Path)-1].Type }

// JSONFields returns the members of a struct's object, by encoding/json's rules:
// embedded structs are flattened, and of fields with one key the shallowest wins,
// then the tagged one, or else none.
func JSONFields(t *Type) []JSONField {
	var all []JSONField
	var collect func(t *Type, path []Field, open []string)
	collect = func(t *Type, path []Field, open []string) {
		for _, f := range t.Fields {
			key, options := f.Key("json")
			path, inner := append(slices.Clip(path), f), f.Type
			if inner.Kind == Optional {
				inner = inner.Elem
			}
			if f.Embedded && key == "" && inner.Kind == Struct {
				if !slices.Contains(open, inner.Go) {
					collect(inner, path, append(open, inner.Go))
				}
				continue
			}
			all = append(all, JSONField{
				Key: cmp.Or(key, f.Name), Path: path, tagged: key != "",
				OmitEmpty: slices.Contains(options, "omitempty"), OmitZero: slices.Contains(options, "omitzero"),
				Quoted: slices.Contains(options, "string") && inner.IsNumeric() && !inner.Methods.Has(JSONMethods|TextMethods),
			})
		}
	}
	collect(t, nil, []string{t.Go})

	byKey := map[string][]int{}
	for i, f := range all {
		byKey[f.Key] = append(byKey[f.Key], i)
	}
	var fields []JSONField
	for i, f := range all {
		if !slices.ContainsFunc(byKey[f.Key], func(j int) bool {
			rival := all[j]
			return j != i && (len(rival.Path) < len(f.Path) || len(rival.Path) == len(f.Path) && (rival.tagged || !f.tagged))
		}) {
			fields = append(fields, f)
		}
	}
	return fields
}

// AccessPath returns the field that the "access" operation reads in records of
// type t: the first plain integer, or else the first plain string, float or bool.
// It is nil if the struct has none outside pointers and collections.
func AccessPath(t *Type) []Field {
	for _, kinds := range [][]Kind{{Int, Uint}, {String}, {Float, Bool}} {
		if path := findField(t, kinds); path != nil {
			return path
		}
	}
	return nil
}

func findField(t *Type, kinds []Kind) []Field {
	if t.Kind != Struct || t.MarshalsItself() {
		return nil
	}
	own := slices.DeleteFunc(JSONFields(t), func(f JSONField) bool { return len(f.Path) > 1 || f.Quoted })
	for _, f := range own {
		if ft := f.Type(); slices.Contains(kinds, ft.Kind) && !ft.MarshalsItself() && ft.Go != Number().Go {
			return f.Path
		}
	}
	for _, f := range own {
		if inner := findField(f.Type(), kinds); inner != nil {
			return append(f.Path, inner...)
		}
	}
	return nil
}
