// Package tree holds the parts of a generated fastjson adapter that don't depend on
// the type. Its functions panic with an error on a value of the wrong kind.
package tree

import (
	"bytes"
	"strconv"
	"sync"
	"time"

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

// Time returns a time in RFC 3339.
func Time(a *fastjson.Arena, v time.Time) *fastjson.Value {
	var buf [len(time.RFC3339Nano) + 5]byte
	return a.NewStringBytes(v.AppendFormat(buf[:0], time.RFC3339Nano))
}

// Raw returns JSON that is written out as it is, as a number's text is.
func Raw(a *fastjson.Arena, json []byte) *fastjson.Value { return a.NewNumberString(string(json)) }

// Any returns what encoding/json would put in an `any`.
func Any(x *fastjson.Value) any {
	switch x.Type() {
	case fastjson.TypeObject:
		o := x.GetObject()
		m := make(map[string]any, o.Len())
		o.Visit(func(key []byte, x *fastjson.Value) { m[string(key)] = Any(x) })
		return m
	case fastjson.TypeArray:
		list := make([]any, len(x.GetArray()))
		for i, x := range x.GetArray() {
			list[i] = Any(x)
		}
		return list
	case fastjson.TypeString:
		return string(x.GetStringBytes())
	case fastjson.TypeNumber:
		f, err := x.Float64()
		if err != nil {
			panic(err)
		}
		return f
	case fastjson.TypeNull:
		return nil
	}
	return x.GetBool()
}

// IsNull reports whether x is null or absent.
func IsNull(x *fastjson.Value) bool { return x == nil || x.Type() == fastjson.TypeNull }
