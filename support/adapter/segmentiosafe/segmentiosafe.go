// Package segmentiosafe adapts segmentio/encoding so that it rounds no number in an any.
package segmentiosafe

import (
	"errors"

	"github.com/segmentio/encoding/json"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return json.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error {
	rest, err := json.Parse(data, v, json.UseNumber)
	if err == nil && len(rest) > 0 {
		return errors.New("json: more bytes follow the value")
	}
	return err
}
