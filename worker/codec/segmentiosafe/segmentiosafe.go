// Package segmentiosafe adapts segmentio/encoding so that it rounds no number in an any.
package segmentiosafe

import "github.com/segmentio/encoding/json"

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return json.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error {
	_, err := json.Parse(data, v, json.UseNumber)
	return err
}
