// Package jsonv2 adapts go-json-experiment/json, the next encoding/json, at its defaults.
package jsonv2

import (
	"bytes"

	"github.com/go-json-experiment/json"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return json.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return json.Unmarshal(data, v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	var buf bytes.Buffer
	return func(v *T) ([]byte, error) {
		buf.Reset()
		err := json.MarshalWrite(&buf, v)
		return buf.Bytes(), err
	}
}
