// Package jsonitersafe adapts json-iterator/go so that it rounds no number in an any.
package jsonitersafe

import jsoniter "github.com/json-iterator/go"

var api = jsoniter.Config{EscapeHTML: true, SortMapKeys: true, ValidateJsonRawMessage: true, UseNumber: true}.Froze()

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return api.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return api.Unmarshal(data, v) }
