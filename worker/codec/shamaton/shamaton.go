// Package shamaton adapts shamaton/msgpack at its defaults.
package shamaton

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/shamaton/msgpack/v3"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return msgpack.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return msgpack.Unmarshal(data, v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	var buf bytes.Buffer
	return func(v *T) ([]byte, error) {
		buf.Reset()
		err := msgpack.MarshalWrite(&buf, v)
		return buf.Bytes(), err
	}
}

// Write writes records as one value after another.
func Write[T any](w io.Writer, records []T) error {
	for i := range records {
		if err := msgpack.MarshalWrite(w, &records[i]); err != nil {
			return err
		}
	}
	return nil
}

// Read appends to records those that [Write] wrote.
func Read[T any](r io.Reader, records []T) ([]T, error) {
	for in := bufio.NewReader(r); ; {
		if _, err := in.Peek(1); errors.Is(err, io.EOF) {
			return records, nil
		}
		var zero T
		records = append(records, zero)
		if err := msgpack.UnmarshalRead(in, &records[len(records)-1]); err != nil {
			return nil, err
		}
	}
}
