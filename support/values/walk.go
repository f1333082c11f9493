package values

import (
	"iter"
	"reflect"
	"strings"
)

// A Cursor is the place that [Model.Walk] has reached. It is valid only during the visit.
type Cursor struct {
	Value reflect.Value
	// Field is the one that holds Value, or nil if Value is not directly in a struct.
	Field *Field

	model Model
	visit func(*Cursor) bool
	stack []frame // from the root down to Value
}

type frame struct {
	value reflect.Value
	step  string
}

// Path names the place, as in Lines[].SKU.
func (c *Cursor) Path() string { return pathOf(c.stack) }

func pathOf(stack []frame) string {
	var steps strings.Builder
	for _, f := range stack {
		steps.WriteString(f.step)
	}
	return Path(steps.String())
}

// Walk calls visit for v, and then for the data inside it unless visit returns false. It skips the
// elements of a list of numbers.
func (m Model) Walk(v reflect.Value, visit func(*Cursor) (descend bool)) {
	(&Cursor{model: m, visit: visit}).walk(v, nil, "")
}

func (c *Cursor) walk(v reflect.Value, field *Field, step string) {
	c.Value, c.Field, c.stack = v, field, append(c.stack, frame{v, step})
	if c.visit(c) {
		c.descend(v)
	}
	c.stack = c.stack[:len(c.stack)-1]
}

func (c *Cursor) descend(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			c.walk(v.Elem(), nil, "")
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && !isFlat(v.Type().Elem()); i++ {
			c.walk(v.Index(i), nil, "[]")
		}
	case reflect.Map:
		for key, elem := range Entries(v) {
			c.walk(key, nil, "[]")
			c.walk(elem, nil, "[]")
		}
	case reflect.Struct:
		fields := goFieldsOf(v.Type()).stored
		if c.model.IsMessage(v.Type()) {
			fields = c.model.Fields(v.Type())
		}
		for i := range fields {
			inner := fields[i].Get(v)
			if !inner.CanInterface() && inner.CanAddr() {
				inner = Settable(inner)
			}
			if inner.CanInterface() || fields[i].Anonymous {
				c.walk(inner, &fields[i], fields[i].Step)
			}
		}
	}
}

// Rewrite is the walk that may change values. It replaces all the data that the addressable v refers to
// with a copy, so the original stays as it is. If change is set, it is given each value first, and may
// set that to another. It returns false to keep the value as it is then, without copying it.
func Rewrite(v reflect.Value, change func(v reflect.Value) (descend bool)) {
	if change != nil && !change(v) || IsNil(v) {
		return
	}
	copyOf := func(v reflect.Value) reflect.Value {
		c := ShallowCopy(v)
		Rewrite(c, change)
		return c
	}
	switch v.Kind() {
	case reflect.Struct:
		for _, f := range goFieldsOf(v.Type()).stored {
			field := v.Field(f.Index[0])
			if !field.CanSet() {
				field = Settable(field)
			}
			Rewrite(field, change)
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice {
			c := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
			reflect.Copy(c, v)
			v.Set(c)
		}
		for i := 0; i < v.Len() && !isImmutable(v.Type().Elem()); i++ {
			Rewrite(v.Index(i), change)
		}
	case reflect.Map:
		c := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, elem := range Entries(v) {
			Rewrite(elem, change)
			c.SetMapIndex(key, elem)
		}
		v.Set(c)
	case reflect.Pointer:
		v.Set(copyOf(v.Elem()).Addr())
	case reflect.Interface:
		if !isImmutable(v.Elem().Type()) {
			v.Set(copyOf(v.Elem()))
		}
	}
}

func isImmutable(t reflect.Type) bool { return isFlat(t) || t.Kind() == reflect.String }

// Clone returns a copy of v that shares no data (see [IsData]) with it, and keeps
// nil apart from empty. v must be free of cycles; see [Footprint].
func Clone[T any](v T) T {
	Rewrite(reflect.ValueOf(&v).Elem(), nil)
	return v
}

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
