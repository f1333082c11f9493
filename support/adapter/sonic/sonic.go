// Package sonic adapts bytedance/sonic at its defaults.
package sonic

import (
	"github.com/bytedance/sonic"
	"github.com/bytedance/sonic/encoder"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) {
	return sonic.Marshal(v)
}

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return sonic.Unmarshal(data, v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	var buf []byte
	return func(v *T) ([]byte, error) {
		buf = buf[:0]
		err := encoder.EncodeInto(&buf, v, 0)
		return buf, err
	}
}
