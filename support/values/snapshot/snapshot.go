// Package snapshot writes down what a Go value holds, in a form that outlives its type.
//
// A snapshot is made of what encoding/json gives an any. A scalar is a string that starts
// with its kind, as in "int:7". A list is a list. A map has its sorted entries under the key
// [Entries]. A struct has each field under its name and its json key, as in "ID id".
// Pointers and interfaces leave no trace, and a field that a message lacks is nil.
package snapshot

import (
	"cmp"
	"encoding"
	"encoding/base64"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"serbench/support/values"
	"serbench/support/values/fieldnames"
)

// Entries is the one key in a map's snapshot.
const Entries = "[]"

// Take returns the snapshot of v. A field that is tagged json:"-" is in it unless it is zero.
func Take(m values.Model, v reflect.Value) any {
	switch t := v.Type(); {
	case values.IsNil(v):
		return nil
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Interface:
		return Take(m, v.Elem())
	case t.Kind() == reflect.Struct:
		return structure(m, v)
	case t.Kind() == reflect.Map:
		entries := []any{}
		for key, elem := range v.Seq2() {
			entries = append(entries, []any{Take(m, key), Take(m, elem)})
		}
		slices.SortFunc(entries, func(a, b any) int { return cmp.Compare(fmt.Sprint(a.([]any)[0]), fmt.Sprint(b.([]any)[0])) })
		return map[string]any{Entries: entries}
	case t.Kind() != reflect.Slice && t.Kind() != reflect.Array:
		return scalar(m, v)
	case t.Elem().Kind() == reflect.Uint8:
		return "bytes:" + base64.StdEncoding.EncodeToString(values.Addressable(v).Bytes())
	}
	list := make([]any, v.Len())
	for i := range list {
		list[i] = Take(m, v.Index(i))
	}
	return list
}

func scalar(m values.Model, v reflect.Value) any {
	switch {
	case v.Kind() == reflect.Bool:
		return "bool:" + strconv.FormatBool(v.Bool())
	case v.CanInt():
		return "int:" + strconv.FormatInt(v.Int(), 10) + name(m, v)
	case v.CanUint():
		return "int:" + strconv.FormatUint(v.Uint(), 10) + name(m, v)
	case v.CanFloat():
		return "float:" + strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.CanComplex():
		return "complex:" + strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits())
	case v.Kind() != reflect.String:
		return nil // a channel or a function
	case !utf8.ValidString(v.String()):
		return "bytes:" + base64.StdEncoding.EncodeToString([]byte(v.String()))
	}
	return "text:" + v.String()
}

// name returns a space and the name of an enumeration's value, if it has one.
func name(m values.Model, v reflect.Value) string {
	for _, c := range m.Constants(v.Type()) {
		if c.Value == v.Int() {
			return " " + c.Name
		}
	}
	if marshaler, ok := values.Addressable(v).Addr().Interface().(encoding.TextMarshaler); ok {
		if text, err := marshaler.MarshalText(); err == nil && utf8.Valid(text) {
			return " " + string(text)
		}
	}
	return ""
}

func structure(m values.Model, v reflect.Value) any {
	if v.CanInterface() && !m.IsMessage(v.Type()) {
		if t := reflect.TypeFor[time.Time](); v.CanConvert(t) {
			return "time:" + v.Convert(t).Interface().(time.Time).UTC().Format(time.RFC3339Nano)
		}
		if whole, ok := opaque(v); ok {
			return whole
		}
	}
	fields := map[string]any{}
	for _, f := range m.Fields(v.Type()) {
		switch name, key, ok := ID(f); {
		case !ok, key == "-" && f.Get(v).IsZero():
		case f.IsUnset(v):
			fields[name+" "+key] = nil
		default:
			fields[name+" "+key] = Take(m, f.Get(v))
		}
	}
	return fields
}

// ID returns a field's name and json key, if it is one to write down. The key is "" for a struct
// whose fields are promoted, and "-" for a hidden field. A message's field has its name for both.
func ID(f values.Field) (name, key string, ok bool) {
	if f.Accessor != nil {
		return f.ProtoName, f.ProtoName, !f.IsExtra
	}
	key, _ = fieldnames.Split(f.Tag, "json")
	if key == "-" && !fieldnames.Hides(f.Tag, "json") {
		key = "-,"
	}
	t := f.Type
	if t.Kind() == reflect.Pointer && f.IsExported() {
		t = t.Elem()
	}
	if f.Anonymous && t.Kind() == reflect.Struct && key == "" {
		return f.Name, "", true
	}
	return f.Name, cmp.Or(key, f.Name), f.IsExported()
}

// opaque writes down a struct such as a decimal, which only its own methods can see into.
func opaque(v reflect.Value) (string, bool) {
	exported := 0
	for _, f := range (values.Model{}).Fields(v.Type()) {
		if _, _, ok := ID(f); ok {
			exported++
		}
	}
	if v.NumField() < 2*exported && v.Type().PkgPath() != "net/url" {
		return "", false
	}
	var form string
	var data []byte
	var err error
	switch m := values.Addressable(v).Addr().Interface().(type) {
	case encoding.TextMarshaler:
		data, err = m.MarshalText()
		return "text:" + string(data), err == nil && utf8.Valid(data)
	case json.Marshaler:
		data, err = m.MarshalJSON()
		return "json:" + string(data), err == nil && utf8.Valid(data)
	case encoding.BinaryMarshaler:
		form = "binary:"
		data, err = m.MarshalBinary()
	case gob.GobEncoder:
		form = "gob:"
		data, err = m.GobEncode()
	}
	return form + base64.StdEncoding.EncodeToString(data), form != "" && err == nil
}
