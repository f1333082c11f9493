// Package gob adapts encoding/gob. Each value gets an encoder of its own, and
// so carries its own type description: that is what it takes to be read alone.
package gob

import (
	"bytes"
	"encoding/gob"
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
