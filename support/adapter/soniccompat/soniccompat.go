// Package soniccompat adapts bytedance/sonic in the configuration that follows encoding/json.
package soniccompat

import (
	"github.com/bytedance/sonic"

	"serbench/support/adapter/reuse"
)

var api = sonic.ConfigStd

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) {
	return api.Marshal(v)
}

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return api.Unmarshal(data, v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) { return reuse.Lines[T](api.NewEncoder) }
