// Package gob adapts encoding/gob. Each value gets an encoder of its own, and
// so carries its own type description: that is what it takes to be read alone.
package gob

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io"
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
	enc := gob.NewEncoder(w)
	for i := range records {
		if err := enc.Encode(&records[i]); err != nil {
			return err
		}
	}
	return nil
}

// Read appends to records those that [Write] wrote.
func Read[T any](r io.Reader, records []T) ([]T, error) {
	dec := gob.NewDecoder(r)
	for {
		var zero T
		records = append(records, zero)
		if err := dec.Decode(&records[len(records)-1]); errors.Is(err, io.EOF) {
			return records[:len(records)-1], nil
		} else if err != nil {
			return nil, err
		}
	}
}
