// Package tree holds the parts of a generated fastjson adapter that don't depend on
// the type. Its functions panic with an error on a value of the wrong kind.
package tree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/valyala/fastjson"
)

// Parsers is the pool of parsers.
var Parsers fastjson.ParserPool

// A Builder is an arena, and a buffer to write its values into.
type Builder struct {
	fastjson.Arena
	buf []byte
}

var builders = sync.Pool{New: func() any { return new(Builder) }}

// Marshal returns a copy of what write writes, for the caller to own.
func Marshal(write func(*Builder) []byte) []byte {
	b := builders.Get().(*Builder)
	defer builders.Put(b)
	return bytes.Clone(write(b))
}

// Write returns the JSON for the value that build makes. It lasts until b is used again.
func Write[T any](b *Builder, v *T, build func(*fastjson.Arena, *T) *fastjson.Value) []byte {
	b.Reset()
	b.buf = build(&b.Arena, v).MarshalTo(b.buf[:0])
	return b.buf
}

// WriteList is [Write] for a slice. It builds one element at a time, as the tree of a
// whole batch would cost several times more to build and to collect.
func WriteList[T any](b *Builder, list *[]T, build func(*fastjson.Arena, *T) *fastjson.Value) []byte {
	if *list == nil {
		return append(b.buf[:0], "null"...)
	}
	b.buf = append(b.buf[:0], '[')
	for i := range *list {
		if b.Reset(); i > 0 {
			b.buf = append(b.buf, ',')
		}
		b.buf = build(&b.Arena, &(*list)[i]).MarshalTo(b.buf)
	}
	b.buf = append(b.buf, ']')
	return b.buf
}

// Bool returns a bool.
func Bool(a *fastjson.Arena, v bool) *fastjson.Value {
	if v {
		return a.NewTrue()
	}
	return a.NewFalse()
}

// Int returns an integer.
func Int(a *fastjson.Arena, v int64) *fastjson.Value {
	if int64(int(v)) == v {
		return a.NewNumberInt(int(v))
	}
	return a.NewNumberString(strconv.FormatInt(v, 10))
}

// Uint returns an unsigned integer.
func Uint(a *fastjson.Arena, v uint64) *fastjson.Value {
	if int64(v) >= 0 {
		return Int(a, int64(v))
	}
	return a.NewNumberString(strconv.FormatUint(v, 10))
}

// Float32 returns a number with no more digits than a float32 has.
func Float32(a *fastjson.Arena, v float32) *fastjson.Value {
	return a.NewNumberString(strconv.FormatFloat(float64(v), 'g', -1, 32))
}

// String returns a string. The library quotes some as Go does, which isn't JSON, and passes
// on invalid UTF-8. Those few are left to encoding/json.
func String(a *fastjson.Arena, s string) *fastjson.Value {
	if quotesWell(s) {
		return a.NewString(s)
	}
	text, _ := json.Marshal(s) // a string always can be
	return Raw(a, text)
}

func quotesWell(s string) bool {
	for i := 0; i < len(s); i++ {
		if s[i]-' ' >= 0x7f-' ' {
			return utf8.ValidString(s) && !strings.ContainsFunc(s[i:], hasGoEscape)
		}
	}
	return true
}

// hasGoEscape reports whether Go quotes r in a way that JSON lacks.
func hasGoEscape(r rune) bool {
	return r < ' ' && !strings.ContainsRune("\b\f\n\r\t", r) || r == 0x7f || r > 0xffff && !strconv.IsPrint(r)
}

// A Map builds the object for a Go map. The library's own looks through all its keys to add
// one, and quotes them as [String] says. So a large or awkward one is written out as it goes.
type Map struct {
	arena  *fastjson.Arena
	object *fastjson.Value
	text   []byte // once it is being written out: all but the closing brace
}

// NewMap returns an empty Map.
func NewMap(a *fastjson.Arena) Map { return Map{arena: a, object: a.NewObject()} }

// Set adds a key that the map doesn't have yet.
func (m *Map) Set(key string, value *fastjson.Value) {
	const mostKeys = 32
	if m.text == nil && m.object.GetObject().Len() < mostKeys && quotesWell(key) {
		m.object.Set(key, value)
		return
	}
	if m.text == nil {
		m.text = bytes.TrimSuffix(m.object.MarshalTo(nil), []byte("}"))
	}
	if len(m.text) > 1 {
		m.text = append(m.text, ',')
	}
	m.text = value.MarshalTo(append(String(m.arena, key).MarshalTo(m.text), ':'))
}

// Value returns the object.
func (m *Map) Value() *fastjson.Value {
	if m.text == nil {
		return m.object
	}
	return Raw(m.arena, append(m.text, '}'))
}

// Time returns a time in RFC 3339.
func Time(a *fastjson.Arena, v time.Time) *fastjson.Value {
	var buf [len(time.RFC3339Nano) + 5]byte
	return a.NewStringBytes(v.AppendFormat(buf[:0], time.RFC3339Nano))
}

// Raw returns JSON that is written out as it is, as a number's text is.
func Raw(a *fastjson.Arena, text []byte) *fastjson.Value { return a.NewNumberString(string(text)) }

// Float reads a number for a float of the given width. The library's own parser can be off
// in the last digit once there is an exponent, and takes NaN and infinities.
func Float(x *fastjson.Value, bits int) float64 {
	var buf [32]byte
	f, err := x.Float64()
	if text := x.MarshalTo(buf[:0]); err == nil && (bits == 32 || bytes.ContainsAny(text, "eE")) {
		f, err = strconv.ParseFloat(string(text), bits)
	}
	if err == nil && (math.IsNaN(f) || math.IsInf(f, 0)) {
		err = fmt.Errorf("JSON has no number for %v", f)
	}
	if err != nil {
		panic(err)
	}
	return f
}

// valid returns s with U+FFFD for each byte that isn't valid UTF-8.
func valid(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return string([]rune(s))
}

// Any returns what encoding/json would put in an `any`.
func Any(x *fastjson.Value) any {
	switch x.Type() {
	case fastjson.TypeObject:
		o := x.GetObject()
		m := make(map[string]any, o.Len())
		o.Visit(func(key []byte, x *fastjson.Value) { m[valid(string(key))] = Any(x) })
		return m
	case fastjson.TypeArray:
		list := make([]any, len(x.GetArray()))
		for i, x := range x.GetArray() {
			list[i] = Any(x)
		}
		return list
	case fastjson.TypeString:
		return valid(string(x.GetStringBytes()))
	case fastjson.TypeNumber:
		return Float(x, 64)
	case fastjson.TypeNull:
		return nil
	}
	return x.GetBool()
}

// IsNull reports whether x is null or absent.
func IsNull(x *fastjson.Value) bool { return x == nil || x.Type() == fastjson.TypeNull }
