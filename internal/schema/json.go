package schema

import (
	"slices"

	"serbench/support/values/fieldnames"
)

// A JSONField is a member of the object that encoding/json makes of a struct.
type JSONField struct {
	Key string
	// Path leads to the field, through the structs that it is promoted from.
	Path []Field

	OmitEmpty, OmitZero bool
	Quoted              bool // the ",string" option
}

// Type returns the field's type.
func (f JSONField) Type() *Type { return f.Path[len(f.Path)-1].Type }

// JSONFields returns the members of a struct's object, by encoding/json's rules.
func JSONFields(t *Type) (fields []JSONField) {
	for _, m := range fieldnames.JSON(t.Go, t.Fields, describe) {
		inner := withoutPointer(m.Path[len(m.Path)-1].Type)
		fields = append(fields, JSONField{
			Key:       m.Key,
			Path:      m.Path,
			OmitEmpty: slices.Contains(m.Options, "omitempty"),
			OmitZero:  slices.Contains(m.Options, "omitzero"),
			Quoted:    slices.Contains(m.Options, "string") && inner.IsNumeric() && !inner.Methods.Has(JSONMethods|TextMethods),
		})
	}
	return fields
}

func describe(f Field) fieldnames.Field[Field] {
	described := fieldnames.Field[Field]{Name: f.Name, Tag: f.Tag}
	if inner := withoutPointer(f.Type); f.Embedded && inner.Kind == Struct {
		described.Embeds, described.Inner = inner.Go, inner.Fields
	}
	return described
}

func withoutPointer(t *Type) *Type {
	if t.Kind == Optional {
		return t.Elem
	}
	return t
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
