// Package shamaton adapts shamaton/msgpack at its defaults.
package shamaton

import (
	"bufio"
	"bytes"
	"io"

	"github.com/shamaton/msgpack/v3"

	"serbench/support/frame"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return msgpack.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return msgpack.Unmarshal(data, v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	var buf bytes.Buffer
	return func(v *T) ([]byte, error) {
		buf.Reset()
		err := msgpack.MarshalWrite(&buf, v)
		return buf.Bytes(), err
	}
}

// Write writes records as one value after another.
func Write[T any](w io.Writer, records []T) error {
	return frame.Encode(records, func(v any) error { return msgpack.MarshalWrite(w, v) })
}

// Read appends to records those that [Write] wrote.
func Read[T any](r io.Reader, records []T) ([]T, error) {
	in := bufio.NewReader(r)
	return frame.DecodeFrom(in, records, func(v any) error { return msgpack.UnmarshalRead(in, v) })
}
