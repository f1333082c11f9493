// Package gojsonsafe adapts goccy/go-json so that it rounds no number in an any.
package gojsonsafe

import (
	"bytes"
	"errors"
	"io"

	"github.com/goccy/go-json"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return json.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	if err := dec.Decode(v); err != nil {
		return err
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return errors.New("json: more bytes follow the value")
	}
	return nil
}
