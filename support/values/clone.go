package values

import (
	"iter"
	"reflect"
)

// Clone returns a copy of v that shares no data (see [IsData]) with it, and keeps
// nil apart from empty. v must be free of cycles; see [Footprint].
func Clone[T any](v T) T {
	detach(reflect.ValueOf(&v).Elem())
	return v
}

// detach replaces everything that the addressable v refers to with a copy.
func detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range parts(v) {
			detach(field)
		}
	case reflect.Array:
		detachElems(v)
	case reflect.Slice:
		if v.CanSet() && !v.IsNil() {
			c := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
			reflect.Copy(c, v)
			detachElems(c)
			v.Set(c)
		}
	case reflect.Map:
		if v.CanSet() && !v.IsNil() {
			c := reflect.MakeMapWithSize(v.Type(), v.Len())
			for key, elem := range Entries(v) {
				detach(elem)
				c.SetMapIndex(key, elem)
			}
			v.Set(c)
		}
	case reflect.Pointer:
		if v.CanSet() && !v.IsNil() {
			v.Set(detached(v.Elem()).Addr())
		}
	case reflect.Interface:
		if v.CanSet() && !v.IsNil() && !isImmutable(v.Elem().Type()) {
			v.Set(detached(v.Elem()))
		}
	}
}

func detachElems(v reflect.Value) {
	if isImmutable(v.Type().Elem()) {
		return
	}
	for i := range v.Len() {
		detach(v.Index(i))
	}
}

func detached(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	detach(c)
	return c
}

// isFlat reports whether t is a bool or a number, and so refers to nothing.
func isFlat(t reflect.Type) bool {
	return t.Kind() <= reflect.Complex128
}

func isImmutable(t reflect.Type) bool { return isFlat(t) || t.Kind() == reflect.String }

// Entries ranges over copies of a map's keys and elements, which last until the next
// step. That spares the allocations that [reflect.Value.Seq2] makes for each.
func Entries(m reflect.Value) iter.Seq2[reflect.Value, reflect.Value] {
	return func(yield func(key, elem reflect.Value) bool) {
		if m.Len() == 0 {
			return
		}
		key, elem := reflect.New(m.Type().Key()).Elem(), reflect.New(m.Type().Elem()).Elem()
		for entry := m.MapRange(); entry.Next(); {
			key.SetIterKey(entry)
			elem.SetIterValue(entry)
			if !yield(key, elem) {
				return
			}
		}
	}
}
