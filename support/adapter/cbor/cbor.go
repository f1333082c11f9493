// Package cbor adapts fxamacker/cbor at its defaults.
package cbor

import (
	"bytes"
	"io"

	"github.com/fxamacker/cbor/v2"

	"serbench/support/frame"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return cbor.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return cbor.Unmarshal(data, v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	var buf bytes.Buffer
	encode := cbor.NewEncoder(&buf).Encode
	defaults, _ := cbor.EncOptions{}.EncMode() // they are valid
	if direct, ok := defaults.(interface {
		MarshalToBuffer(any, *bytes.Buffer) error
	}); ok { // since v2.7.0
		encode = func(v any) error { return direct.MarshalToBuffer(v, &buf) }
	}
	return func(v *T) ([]byte, error) {
		buf.Reset()
		err := encode(v)
		return buf.Bytes(), err
	}
}

// Write writes records as a CBOR sequence.
func Write[T any](w io.Writer, records []T) error {
	return frame.Encode(records, cbor.NewEncoder(w).Encode)
}

// Read appends to records those that [Write] wrote.
func Read[T any](r io.Reader, records []T) ([]T, error) {
	return frame.Decode(records, cbor.NewDecoder(r).Decode)
}
