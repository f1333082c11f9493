// Package jsonv2compat adapts go-json-experiment/json with encoding/json's semantics.
package jsonv2compat

import (
	"bytes"

	"serbench/support/adapter/reuse"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

var options = jsonv1.DefaultOptionsV1()

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return json.Marshal(v, options) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return json.Unmarshal(data, v, options) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	return reuse.Buffer(func(buf *bytes.Buffer, v *T) error { return json.MarshalWrite(buf, v, options) })
}
