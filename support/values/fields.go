// Package values inspects and copies Go values of any type. It holds the rules
// on which parts of a value are data, which the type model shares.
package values

import (
	"encoding"
	"encoding/gob"
	"encoding/json"
	"iter"
	"reflect"
	"sync"
	"time"
)

// IsData reports whether a struct field is meant to be serialized: it is
// exported, or embeds a struct that may have exported fields, and it is not
// tagged json:"-".
func IsData(f reflect.StructField) bool {
	if f.Tag.Get("json") == "-" {
		return false
	}
	t := f.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return f.IsExported() || f.Anonymous && t.Kind() == reflect.Struct
}

// IsKept reports whether a field that JSON hides is tagged to be stored all the same: for every
// codec, or with a key for the one that reads these tags.
func IsKept(field reflect.StructTag, tags []string) bool {
	return field.Get("serbench") == "keep" || len(tags) > 0 && field.Get(tags[0]) != "" && field.Get(tags[0]) != "-"
}

// AllFields yields every field of a struct type. It stands in for [reflect.Type.Fields], because
// an exported package must build with Go 1.24.
func AllFields(t reflect.Type) iter.Seq[reflect.StructField] {
	return func(yield func(reflect.StructField) bool) {
		for i := range t.NumField() {
			if !yield(t.Field(i)) {
				return
			}
		}
	}
}

var dataFields sync.Map // reflect.Type to []reflect.StructField

// FieldsOf returns the fields of a struct type that hold data. The caller must
// not change the slice.
func FieldsOf(t reflect.Type) []reflect.StructField {
	if known, ok := dataFields.Load(t); ok {
		return known.([]reflect.StructField)
	}
	var fields []reflect.StructField
	for f := range AllFields(t) {
		if IsData(f) {
			fields = append(fields, f)
		}
	}
	dataFields.Store(t, fields)
	return fields
}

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
		MostlyHidden(t.PkgPath()+"."+t.Name(), len(FieldsOf(t)), HiddenFields(t)) && len(Forms(t)) > 0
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
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// Settable returns an addressable field in a form that can be set, though it be unexported.
func Settable(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}
