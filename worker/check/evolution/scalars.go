package evolution

import (
	"encoding"
	"encoding/base64"
	"encoding/gob"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"time"

	"serbench/support/values"
	"serbench/support/values/snapshot"
)

// setScalar reports whether v can hold a scalar's snapshot.
func setScalar(v reflect.Value, snap string) bool {
	kind, text, _ := strings.Cut(snap, ":")
	data := []byte(text)
	if kind == "bytes" || kind == "binary" || kind == "gob" {
		data, _ = base64.StdEncoding.DecodeString(text) // damage shows as another value
	}
	t := v.Type()
	switch {
	case kind == "time":
		at, err := time.Parse(time.RFC3339Nano, text)
		return err == nil && values.IsTime(t) && assign(v, at)
	case t.Kind() == reflect.Struct:
		v.SetZero()
		return unmarshal(v, kind, data)
	case kind == "bool":
		return t.Kind() == reflect.Bool && assign(v, text == "true")
	case kind == "int" || kind == "float" || kind == "complex":
		return setNumber(v, text)
	case t.Kind() == reflect.String:
		return assign(v, string(data))
	case unmarshal(v, kind, data): // text has become an enumeration, or a UUID
		return true
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		v.SetBytes(append([]byte{}, data...))
		return true
	case t.Kind() == reflect.Array && t.Elem().Kind() == reflect.Uint8 && t.Len() >= len(data):
		copy(v.Bytes(), data)
		return true
	}
	return false
}

func assign[T any](v reflect.Value, x T) bool {
	v.Set(reflect.ValueOf(x).Convert(v.Type()))
	return true
}

// unmarshal sets v with its own method for a form.
func unmarshal(v reflect.Value, form string, data []byte) bool {
	p := v.Addr().Interface()
	if u, ok := p.(encoding.TextUnmarshaler); ok && form == "text" {
		return u.UnmarshalText(data) == nil
	}
	if u, ok := p.(json.Unmarshaler); ok && form == "json" {
		return u.UnmarshalJSON(data) == nil
	}
	if u, ok := p.(encoding.BinaryUnmarshaler); ok && form == "binary" {
		return u.UnmarshalBinary(data) == nil
	}
	u, ok := p.(gob.GobDecoder)
	return ok && form == "gob" && u.GobDecode(data) == nil
}

// setNumber goes by an enumeration's name where it can, since its numbers may have moved.
func setNumber(v reflect.Value, text string) bool {
	digits, name, named := strings.Cut(text, " ")
	if named && unmarshal(v, "text", []byte(name)) {
		return true
	}
	switch {
	case v.CanInt():
		n, err := strconv.ParseInt(digits, 10, v.Type().Bits())
		return err == nil && assign(v, n)
	case v.CanUint():
		n, err := strconv.ParseUint(digits, 10, v.Type().Bits())
		return err == nil && assign(v, n)
	case v.CanFloat():
		f, err := strconv.ParseFloat(digits, v.Type().Bits())
		exact := strconv.FormatFloat(f, 'g', -1, v.Type().Bits()) == digits || strconv.FormatFloat(f, 'f', -1, v.Type().Bits()) == digits
		return err == nil && exact && assign(v, f)
	case v.CanComplex():
		c, err := strconv.ParseComplex(digits, v.Type().Bits())
		return err == nil && assign(v, c)
	case v.Kind() == reflect.String && named:
		return assign(v, name)
	}
	return v.Type() == reflect.TypeFor[json.Number]() && assign(v, digits)
}

// setAny gives an interface the plainest Go value that a snapshot could be of. It can't do
// so for a struct.
func setAny(v reflect.Value, snap any) bool {
	var candidates []any
	switch snap := snap.(type) {
	case []any:
		candidates = []any{new([]any)}
	case map[string]any:
		if _, isMap := snap[snapshot.Entries]; isMap {
			candidates = []any{new(map[string]any), new(map[any]any)}
		}
	case string:
		kind, _, _ := strings.Cut(snap, ":")
		candidates = map[string][]any{
			"bool": {new(bool)}, "int": {new(int), new(uint64)}, "float": {new(float64)},
			"text": {new(string)}, "bytes": {new([]byte)}, "time": {new(time.Time)},
		}[kind]
	}
	for _, p := range candidates {
		plain := reflect.ValueOf(p).Elem()
		if len(Restore(values.Model{}, plain, snap)) == 0 && plain.Type().AssignableTo(v.Type()) {
			v.Set(plain)
			return true
		}
	}
	return false
}
