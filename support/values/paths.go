package values

import (
	"cmp"
	"reflect"
	"strings"
)

// Path turns steps such as ".Lines[].SKU" into the name of a place.
func Path(steps string) string { return cmp.Or(strings.TrimPrefix(steps, "."), "(record)") }

// Step returns a field's part of a path. The fields of an unexported embedded struct
// are named as promoted. If the records are messages, so are a oneof's, and all go by
// their names in the .proto file.
func Step(f reflect.StructField) string {
	if f.Anonymous && !f.IsExported() {
		return ""
	}
	if messages == nil {
		return "." + f.Name
	}
	if f.Tag.Get("protobuf_oneof") != "" {
		return ""
	}
	for option := range strings.SplitSeq(f.Tag.Get("protobuf"), ",") {
		if name, ok := strings.CutPrefix(option, "name="); ok {
			return "." + name
		}
	}
	return "." + f.Name
}

// Key returns the key that a struct tag gives a field, or "".
func Key(f reflect.StructField, tag string) string {
	text := f.Tag.Get(tag)
	if text == "-" {
		return ""
	}
	key, _, _ := strings.Cut(text, ",")
	return key
}

// Indirect returns t less its pointers.
func Indirect(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer && t.Elem() != t {
		t = t.Elem()
	}
	return t
}

// Walk calls visit for v and for the strings, collections and other data inside it, which
// last only for that call. path gives the name of the current place.
func Walk(v reflect.Value, visit func(v reflect.Value, path func() string)) {
	w := &visitor{visit: visit}
	w.path = func() string { return Path(strings.Join(w.steps, "")) }
	w.walk(v, "")
}

type visitor struct {
	visit func(v reflect.Value, path func() string)
	path  func() string
	steps []string
}

func (w *visitor) walk(v reflect.Value, step string) {
	if isFlat(v.Type()) {
		return
	}
	w.steps = append(w.steps, step)
	w.visit(v, w.path)
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			w.walk(v.Elem(), "")
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && !isFlat(v.Type().Elem()); i++ {
			w.walk(v.Index(i), "[]")
		}
	case reflect.Map:
		for key, elem := range Entries(v) {
			w.walk(key, "[]")
			w.walk(elem, "[]")
		}
	case reflect.Struct:
		for _, f := range FieldsOf(v.Type()) {
			w.walk(v.Field(f.Index[0]), Step(f))
		}
	}
	w.steps = w.steps[:len(w.steps)-1]
}

// Within reports whether path is outer, or a place inside it.
func Within(path, outer string) bool {
	rest, found := strings.CutPrefix(path, outer)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
