// Package jsonrules holds the parts of a generated JSON adapter that depend neither
// on the type nor on the library. Its functions panic with an error, as package
// raise does.
package jsonrules

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
	"unsafe"
)

// Base64 returns bytes as JSON has them.
func Base64(data []byte) string {
	text := make([]byte, base64.StdEncoding.EncodedLen(len(data)))
	base64.StdEncoding.Encode(text, data)
	return unsafe.String(unsafe.SliceData(text), len(text)) // nothing else holds text
}

// FromBase64 undoes [Base64].
func FromBase64(text []byte) []byte {
	data := make([]byte, base64.StdEncoding.DecodedLen(len(text)))
	n, err := base64.StdEncoding.Decode(data, text)
	if err != nil {
		panic(err)
	}
	return data[:n]
}

// An Array is a pooled buffer.
type Array struct{ bytes.Buffer }

var arrays = sync.Pool{New: func() any { return new(Array) }}

// Bracket returns a JSON value as the one element of an array.
func Bracket(value []byte) *Array {
	if len(bytes.TrimSpace(value)) == 0 {
		panic(io.ErrUnexpectedEOF)
	}
	a := arrays.Get().(*Array)
	a.Reset()
	a.Grow(len(value) + 2)
	a.WriteByte('[')
	a.Write(value)
	a.WriteByte(']')
	return a
}

// Release gives the buffer back.
func (a *Array) Release() { arrays.Put(a) }

// Number returns the JSON for n.
func Number(n json.Number) []byte { return Other(n) }

// Other returns the JSON for a value in an `any` that the adapter has no code for.
func Other(v any) []byte {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return text
}

// IsZero is the test of the omitzero option.
func IsZero[T any](v *T) bool {
	if z, ok := any(v).(interface{ IsZero() bool }); ok {
		return z.IsZero()
	}
	return reflect.ValueOf(v).Elem().IsZero()
}

// Narrow converts a number to a smaller type, which must hold it.
func Narrow[T, W ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64](wide W) T {
	if W(T(wide)) != wide {
		panic(fmt.Errorf("%d is out of range for a %T", wide, T(0)))
	}
	return T(wide)
}

// Fold returns the first of keys that is name in another case.
func Fold(name string, keys ...string) (string, bool) {
	for _, key := range keys {
		if strings.EqualFold(name, key) {
			return key, true
		}
	}
	return "", false
}

// Text returns s with U+FFFD for each byte that isn't valid UTF-8.
func Text(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return string([]rune(s))
}

// Finite returns f, if JSON has a way to write it.
func Finite[F ~float32 | ~float64](f F) F {
	if math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) {
		panic(fmt.Errorf("JSON has no number for %v", f))
	}
	return f
}

// InRange returns t, if RFC 3339 has a way to write it.
func InRange(t *time.Time) *time.Time {
	const day = 24 * 60 * 60
	if _, offset := t.Zone(); t.Year() < 0 || t.Year() > 9999 || offset <= -day || offset >= day {
		panic(fmt.Errorf("RFC 3339 has no way to write %v", *t))
	}
	return t
}

// Compact checks what a MarshalJSON method returned, and puts it on one line.
func Compact(text []byte) []byte {
	var out bytes.Buffer
	if err := json.Compact(&out, text); err != nil {
		panic(err)
	}
	return out.Bytes()
}

// SetNumber sets n from a JSON value.
func SetNumber(n *json.Number, text []byte) {
	if err := json.Unmarshal(text, n); err != nil {
		panic(err)
	}
}
