// Package gojson adapts goccy/go-json at its defaults.
package gojson

import "github.com/goccy/go-json"

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return json.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return json.Unmarshal(data, v) }
