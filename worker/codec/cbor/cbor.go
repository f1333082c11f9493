// Package cbor adapts fxamacker/cbor at its defaults.
package cbor

import "github.com/fxamacker/cbor/v2"

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return cbor.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return cbor.Unmarshal(data, v) }
