// Package jsonsafe adapts encoding/json so that it rounds no number in an any.
package jsonsafe

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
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
