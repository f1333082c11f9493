package message

import (
	"fmt"
	"reflect"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"serbench/support/values/snapshot"
)

// A setter puts a snapshot into a Go value, or notes that it doesn't fit.
type setter func(v reflect.Value, snap any, steps string)

// Restore takes a field of the same name for the same field.
func (runtime) Restore(v reflect.Value, snap map[string]any, set func(v reflect.Value, snap any, steps string)) {
	m := Of(v)
	for f := range Fields(m.Descriptor()) {
		if held, known := snap[string(f.Name())]; known && held == nil {
			m.Clear(f)
		} else if known {
			setter(set).field(m, f, held)
		}
	}
}

func (set setter) field(m protoreflect.Message, f protoreflect.FieldDescriptor, snap any) {
	items, isList := snap.([]any)
	object, _ := snap.(map[string]any)
	entries, isMap := object[snapshot.Entries].(map[string]any)
	switch {
	case isList != f.IsList() || isMap != f.IsMap():
		set(reflect.ValueOf(new(anotherShape)).Elem(), snap, step(f))
	case isList:
		set.list(m.Mutable(f).List(), f, items)
	case isMap:
		set.entries(m, f, entries)
	case f.Message() != nil:
		set.single(f, m.Mutable(f), snap, step(f))
	default:
		m.Set(f, set.single(f, m.NewField(f), snap, step(f)))
	}
}

// anotherShape stands for a field that has changed between a list, a map and one value. No
// snapshot fits it.
type anotherShape chan struct{}

func (set setter) list(list protoreflect.List, f protoreflect.FieldDescriptor, items []any) {
	list.Truncate(min(list.Len(), len(items)))
	for i, item := range items {
		if i == list.Len() {
			list.Append(list.NewElement())
		}
		list.Set(i, set.single(f, list.Get(i), item, stepInto(f)))
	}
}

func (set setter) entries(m protoreflect.Message, f protoreflect.FieldDescriptor, entries map[string]any) {
	held, next := m.Get(f).Map(), m.NewField(f)
	for keySnap, snap := range entries {
		key := set.single(f.MapKey(), f.MapKey().Default(), keySnap, stepInto(f)).MapKey()
		elem := held.Get(key)
		if !elem.IsValid() {
			elem = next.Map().NewValue()
		}
		next.Map().Set(key, set.single(f.MapValue(), elem, snap, stepInto(f)))
	}
	m.Set(f, next)
}

// single returns v with a snapshot's value. An enumeration goes by name where it can.
func (set setter) single(f protoreflect.FieldDescriptor, v protoreflect.Value, snap any, steps string) protoreflect.Value {
	if f.Message() != nil {
		set(reflect.ValueOf(v.Message().Interface()).Elem(), snap, steps)
		return v
	}
	if _, name, _ := strings.Cut(fmt.Sprint(snap), " "); f.Enum() != nil {
		if declared := f.Enum().Values().ByName(protoreflect.Name(name)); declared != nil {
			return protoreflect.ValueOfEnum(declared.Number())
		}
	}
	scalar := reflect.New(reflect.TypeOf(v.Interface())).Elem()
	set(scalar, snap, steps)
	return protoreflect.ValueOf(scalar.Interface())
}
