// Package usenumber decodes with a JSON library that offers UseNumber only on its Decoder.
package usenumber

import (
	"errors"
	"io"
)

// A Decoder is like encoding/json's, with tokens of type T.
type Decoder[T any] interface {
	UseNumber()
	Decode(v any) error
	Token() (T, error)
}

// Decode reads the only value that dec holds into v. A number in an any becomes a json.Number.
func Decode[T any](dec Decoder[T], v any) error {
	dec.UseNumber()
	if err := dec.Decode(v); err != nil {
		return err
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return errors.New("json: more bytes follow the value")
	}
	return nil
}
