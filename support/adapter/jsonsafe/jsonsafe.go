// Package jsonsafe adapts encoding/json so that it rounds no number in an any.
package jsonsafe

import (
	"bytes"
	"encoding/json"

	"serbench/support/adapter/usenumber"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return json.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error {
	return usenumber.Decode(json.NewDecoder(bytes.NewReader(data)), v)
}
