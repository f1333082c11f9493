package values

import (
	"encoding"
	"encoding/gob"
	"encoding/json"
	"reflect"
	"time"
)

// IsLock reports whether a package's types guard a value and are no part of it.
func IsLock(pkg string) bool { return pkg == "sync" }

// MostlyHidden decides whether a struct that marshals itself is one opaque value,
// such as a decimal, or a record that happens to hold a cache. hidden counts the
// fields that are neither data nor locks. name is the type's, with its import path.
func MostlyHidden(name string, data, hidden int) bool {
	return hidden >= max(data, 1) || name == "net/url.URL" // whose User is all hidden
}

// HiddenFields counts the fields of a struct type that are neither data nor locks.
func HiddenFields(t reflect.Type) int {
	n := 0
	for f := range AllFields(t) {
		if !IsData(f) && f.Name != "_" && !IsLock(f.Type.PkgPath()) && !IsLock(t.PkgPath()) {
			n++
		}
	}
	return n
}

// IsOpaque reports whether only its marshaling methods can tell what a value of
// type t holds.
func IsOpaque(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !IsTime(t) &&
		MostlyHidden(t.PkgPath()+"."+t.Name(), len(DataFields(t)), HiddenFields(t)) && len(Forms(t)) > 0
}

// IsTime reports whether t is time.Time or a type defined from it.
func IsTime(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.ConvertibleTo(reflect.TypeFor[time.Time]())
}

// Time returns the time held by v, for whose type [IsTime] is true.
func Time(v reflect.Value) time.Time {
	if v.CanAddr() {
		return *(*time.Time)(v.Addr().UnsafePointer()) // which spares an allocation
	}
	return v.Convert(reflect.TypeFor[time.Time]()).Interface().(time.Time)
}

// Marshals reports whether t has a method that writes it as JSON or as text.
func Marshals(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(reflect.TypeFor[json.Marshaler]()) || p.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// CanBeNil reports whether data of a kind can be nil.
func CanBeNil(k reflect.Kind) bool {
	return k == reflect.Pointer || k == reflect.Interface || k == reflect.Slice || k == reflect.Map
}

// IsNil is [reflect.Value.IsNil] for data of any kind.
func IsNil(v reflect.Value) bool { return CanBeNil(v.Kind()) && v.IsNil() }

// A Form renders a value through one of its own marshaling methods.
type Form func(v reflect.Value) ([]byte, error)

// Forms returns the ways in which t both marshals and unmarshals itself, the
// most readable first.
func Forms(t reflect.Type) []Form {
	var forms []Form
	forms = addForm[encoding.TextUnmarshaler](forms, t, encoding.TextMarshaler.MarshalText)
	forms = addForm[json.Unmarshaler](forms, t, json.Marshaler.MarshalJSON)
	forms = addForm[encoding.BinaryUnmarshaler](forms, t, encoding.BinaryMarshaler.MarshalBinary)
	return addForm[gob.GobDecoder](forms, t, gob.GobEncoder.GobEncode)
}

func addForm[U, M any](forms []Form, t reflect.Type, marshal func(M) ([]byte, error)) []Form {
	if p := reflect.PointerTo(t); !p.Implements(reflect.TypeFor[M]()) || !p.Implements(reflect.TypeFor[U]()) {
		return forms
	}
	return append(forms, func(v reflect.Value) ([]byte, error) {
		return marshal(Addressable(v).Addr().Interface().(M))
	})
}

// Addressable returns v, or a copy of it if its address can't be taken.
func Addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	return ShallowCopy(v)
}

// ShallowCopy returns an addressable copy of v, which refers to whatever v does.
func ShallowCopy(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// Settable returns an addressable field in a form that can be set, though it be unexported.
func Settable(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

// Indirect returns t less its pointers.
func Indirect(t reflect.Type) reflect.Type {
	for i := 0; i < 100 && t.Kind() == reflect.Pointer; i++ { // a pointer type can be its own element
		t = t.Elem()
	}
	return t
}

// isFlat reports whether t is a bool or a number, and so refers to nothing.
func isFlat(t reflect.Type) bool { return t.Kind() <= reflect.Complex128 }
