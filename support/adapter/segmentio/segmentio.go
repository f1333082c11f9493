// Package segmentio adapts segmentio/encoding at its defaults.
package segmentio

import "github.com/segmentio/encoding/json"

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return json.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return json.Unmarshal(data, v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	var buf []byte
	return func(v *T) ([]byte, error) {
		var err error
		buf, err = json.Append(buf[:0], v, json.EscapeHTML|json.SortMapKeys) // as Marshal does
		return buf, err
	}
}
