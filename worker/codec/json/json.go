// Package json adapts encoding/json at its defaults.
package json

import "encoding/json"

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return json.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return json.Unmarshal(data, v) }
