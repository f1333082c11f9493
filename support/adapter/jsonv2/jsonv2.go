// Package jsonv2 adapts go-json-experiment/json, the next encoding/json, at its defaults.
package jsonv2

import (
	"bytes"

	"serbench/support/adapter/reuse"

	"github.com/go-json-experiment/json"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return json.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return json.Unmarshal(data, v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	return reuse.Buffer(func(buf *bytes.Buffer, v *T) error { return json.MarshalWrite(buf, v) })
}
