// Package sonicsafe adapts bytedance/sonic so that it rounds no number in an any.
package sonicsafe

import (
	"github.com/bytedance/sonic"
)

var api = sonic.Config{UseNumber: true}.Froze()

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) {
	return api.Marshal(v)
}

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return api.Unmarshal(data, v) }
