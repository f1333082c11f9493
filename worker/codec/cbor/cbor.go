// Package cbor adapts fxamacker/cbor at its defaults.
package cbor

import (
	"bytes"

	"github.com/fxamacker/cbor/v2"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return cbor.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return cbor.Unmarshal(data, v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	var buf bytes.Buffer
	return func(v *T) ([]byte, error) {
		buf.Reset()
		err := cbor.MarshalToBuffer(v, &buf)
		return buf.Bytes(), err
	}
}
