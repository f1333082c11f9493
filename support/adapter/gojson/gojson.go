// Package gojson adapts goccy/go-json at its defaults.
package gojson

import (
	"github.com/goccy/go-json"

	"serbench/support/adapter/reuse"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return json.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return json.Unmarshal(data, v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) { return reuse.Lines[T](json.NewEncoder) }
