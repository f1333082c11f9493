// Package snapshot writes down what a Go value holds, in a form that outlives its type.
//
// A snapshot is made of what encoding/json gives an any. A scalar is a string that starts
// with its kind, as in "int:7". A list is a list. A map has its sorted entries under the key
// [Entries]. A struct has each field under its name and its json key, as in "ID id".
// Pointers and interfaces leave no trace.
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
	"strings"
	"time"
	"unicode/utf8"
)

// Entries is the one key in a map's snapshot.
const Entries = "[]"

// Take returns the snapshot of v. A field that is tagged json:"-" is in it unless it is zero.
func Take(v reflect.Value) any {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Slice, reflect.Map:
		if v.IsNil() {
			return nil
		}
	}
	switch t := v.Type(); {
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Interface:
		return Take(v.Elem())
	case t.Kind() == reflect.Struct:
		return structure(v)
	case t.Kind() == reflect.Map:
		entries := []any{}
		for key, elem := range v.Seq2() {
			entries = append(entries, []any{Take(key), Take(elem)})
		}
		slices.SortFunc(entries, func(a, b any) int { return cmp.Compare(fmt.Sprint(a.([]any)[0]), fmt.Sprint(b.([]any)[0])) })
		return map[string]any{Entries: entries}
	case t.Kind() != reflect.Slice && t.Kind() != reflect.Array:
		return scalar(v)
	case t.Elem().Kind() == reflect.Uint8:
		return "bytes:" + base64.StdEncoding.EncodeToString(addressable(v).Bytes())
	}
	list := make([]any, v.Len())
	for i := range list {
		list[i] = Take(v.Index(i))
	}
	return list
}

func scalar(v reflect.Value) any {
	switch {
	case v.Kind() == reflect.Bool:
		return "bool:" + strconv.FormatBool(v.Bool())
	case v.CanInt():
		return "int:" + strconv.FormatInt(v.Int(), 10) + name(v)
	case v.CanUint():
		return "int:" + strconv.FormatUint(v.Uint(), 10) + name(v)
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
func name(v reflect.Value) string {
	if m, ok := addressable(v).Addr().Interface().(encoding.TextMarshaler); ok {
		if text, err := m.MarshalText(); err == nil && utf8.Valid(text) {
			return " " + string(text)
		}
	}
	return ""
}

func structure(v reflect.Value) any {
	if v.CanInterface() {
		if t := reflect.TypeFor[time.Time](); v.CanConvert(t) {
			return "time:" + v.Convert(t).Interface().(time.Time).UTC().Format(time.RFC3339Nano)
		}
		if whole, ok := opaque(v); ok {
			return whole
		}
	}
	fields := map[string]any{}
	for i := range v.NumField() {
		if key, ok := Key(v.Type().Field(i)); ok && (key != "-" || !v.Field(i).IsZero()) {
			fields[v.Type().Field(i).Name+" "+key] = Take(v.Field(i))
		}
	}
	return fields
}

// Key returns a field's json key, if it is one to write down. The key is "" for a struct
// whose fields are promoted, and "-" for a hidden field.
func Key(f reflect.StructField) (key string, ok bool) {
	key, _, _ = strings.Cut(f.Tag.Get("json"), ",")
	if key == "-" && f.Tag.Get("json") != "-" {
		key = "-,"
	}
	t := f.Type
	if t.Kind() == reflect.Pointer && f.IsExported() {
		t = t.Elem()
	}
	if f.Anonymous && t.Kind() == reflect.Struct && key == "" {
		return "", true
	}
	return cmp.Or(key, f.Name), f.IsExported()
}

// opaque writes down a struct such as a decimal, which only its own methods can see into.
func opaque(v reflect.Value) (string, bool) {
	exported := 0
	for i := range v.NumField() {
		if _, ok := Key(v.Type().Field(i)); ok {
			exported++
		}
	}
	if v.NumField() < 2*exported && v.Type().PkgPath() != "net/url" {
		return "", false
	}
	var form string
	var data []byte
	var err error
	switch m := addressable(v).Addr().Interface().(type) {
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

func addressable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}
