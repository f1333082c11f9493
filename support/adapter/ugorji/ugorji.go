// Package ugorji adapts the MessagePack handle of ugorji/go at its defaults, as Gin uses it.
package ugorji

import (
	"bufio"
	"io"

	"github.com/ugorji/go/codec"

	"serbench/support/frame"
)

var handle codec.MsgpackHandle

// Marshal encodes v.
func Marshal[T any](v *T) (data []byte, err error) {
	err = codec.NewEncoderBytes(&data, &handle).Encode(v)
	return data, err
}

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return codec.NewDecoderBytes(data, &handle).Decode(v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	var buf []byte
	enc := codec.NewEncoderBytes(&buf, &handle)
	return func(v *T) ([]byte, error) {
		enc.ResetBytes(&buf)
		err := enc.Encode(v)
		return buf, err
	}
}

// Write writes records as one value after another.
func Write[T any](w io.Writer, records []T) error {
	return frame.Encode(records, codec.NewEncoder(w, &handle).Encode)
}

// Read appends to records those that [Write] wrote.
func Read[T any](r io.Reader, records []T) ([]T, error) {
	in := bufio.NewReader(r)
	return frame.DecodeFrom(in, records, codec.NewDecoder(in, &handle).Decode)
}
