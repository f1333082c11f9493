// Package msgpack adapts vmihailenco/msgpack at its defaults.
package msgpack

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/vmihailenco/msgpack/v5"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return msgpack.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return msgpack.Unmarshal(data, v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	var buf bytes.Buffer
	enc := msgpack.NewEncoder(&buf)
	return func(v *T) ([]byte, error) {
		buf.Reset()
		err := enc.Encode(v)
		return buf.Bytes(), err
	}
}

// Write writes records as one value after another.
func Write[T any](w io.Writer, records []T) error {
	enc := msgpack.NewEncoder(w)
	for i := range records {
		if err := enc.Encode(&records[i]); err != nil {
			return err
		}
	}
	return nil
}

// Read appends to records those that [Write] wrote.
func Read[T any](r io.Reader, records []T) ([]T, error) {
	in := bufio.NewReader(r)
	dec := msgpack.NewDecoder(in)
	for {
		// The decoder gives io.EOF within a record too.
		if _, err := in.Peek(1); errors.Is(err, io.EOF) {
			return records, nil
		}
		var zero T
		records = append(records, zero)
		if err := dec.Decode(&records[len(records)-1]); errors.Is(err, io.EOF) {
			return nil, io.ErrUnexpectedEOF
		} else if err != nil {
			return nil, err
		}
	}
}
