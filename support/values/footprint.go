package values

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// Footprint estimates the bytes of memory that the data of *v takes up. It
// returns an error that names the field if the value refers back to itself.
func Footprint[T any](v *T) (int, error) {
	var w walker
	if !w.walk(reflect.ValueOf(v)) {
		slices.Reverse(w.trail)
		return 0, fmt.Errorf("the value is cyclic: %s leads back to a value that holds it",
			strings.TrimPrefix(strings.Join(w.trail, ""), "."))
	}
	return w.bytes, nil
}

type walker struct {
	bytes int
	open  map[reference]bool // the references being followed
	trail []string           // after a cycle: its path, innermost first
}

// A reference is the identity of a pointer, slice or map.
type reference struct {
	to     unsafe.Pointer
	length int
	typ    reflect.Type
}

// walk adds up what v refers to. It reports false on meeting a cycle.
func (w *walker) walk(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.String:
		w.bytes += v.Len()
	case reflect.Interface:
		if !v.IsNil() {
			w.bytes += int(v.Elem().Type().Size())
			return w.walk(v.Elem())
		}
	case reflect.Struct:
		for name, field := range parts(v) {
			if !w.walk(field) {
				return w.passed("." + name)
			}
		}
	case reflect.Array:
		return w.elems(v)
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return v.IsNil() || w.follow(v)
	}
	return true
}

func (w *walker) follow(v reflect.Value) bool {
	ref := reference{to: v.UnsafePointer(), typ: v.Type()}
	if v.Kind() == reflect.Slice {
		ref.length = v.Len()
	}
	if w.open[ref] {
		return false
	}
	if w.open == nil {
		w.open = map[reference]bool{}
	}
	w.open[ref] = true
	defer delete(w.open, ref)

	size := int(v.Type().Elem().Size())
	switch v.Kind() {
	case reflect.Pointer:
		w.bytes += size
		return w.walk(v.Elem())
	case reflect.Slice:
		w.bytes += size * v.Len()
		return w.elems(v)
	}
	w.bytes += (size + int(v.Type().Key().Size())) * v.Len()
	for key, elem := range Entries(v) {
		if !w.walk(key) || !w.walk(elem) {
			return w.passed("[]")
		}
	}
	return true
}

func (w *walker) elems(v reflect.Value) bool {
	if isFlat(v.Type().Elem()) {
		return true
	}
	for i := range v.Len() {
		if !w.walk(v.Index(i)) {
			return w.passed("[]")
		}
	}
	return true
}

func (w *walker) passed(step string) bool {
	w.trail = append(w.trail, step)
	return false
}
