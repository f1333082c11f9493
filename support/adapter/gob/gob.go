// Package gob adapts encoding/gob. Each value gets an encoder of its own, and
// so carries its own type description: that is what it takes to be read alone.
package gob

import (
	"bytes"
	"encoding/gob"
	"io"

	"serbench/support/frame"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) {
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(v)
	return buf.Bytes(), err
}

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error {
	return gob.NewDecoder(bytes.NewReader(data)).Decode(v)
}

// Write writes records as one stream, which describes their type once.
func Write[T any](w io.Writer, records []T) error {
	return frame.Encode(records, gob.NewEncoder(w).Encode)
}

// Read appends to records those that [Write] wrote.
func Read[T any](r io.Reader, records []T) ([]T, error) {
	return frame.Decode(records, gob.NewDecoder(r).Decode)
}
