// Package ugorji adapts the MessagePack handle of ugorji/go at its defaults, as Gin uses it.
package ugorji

import (
	"bufio"
	"errors"
	"io"

	"github.com/ugorji/go/codec"
)

var handle codec.MsgpackHandle

// Marshal encodes v.
func Marshal[T any](v *T) (data []byte, err error) {
	err = codec.NewEncoderBytes(&data, &handle).Encode(v)
	return data, err
}

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return codec.NewDecoderBytes(data, &handle).Decode(v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	var buf []byte
	enc := codec.NewEncoderBytes(&buf, &handle)
	return func(v *T) ([]byte, error) {
		enc.ResetBytes(&buf)
		err := enc.Encode(v)
		return buf, err
	}
}

// Write writes records as one value after another.
func Write[T any](w io.Writer, records []T) error {
	enc := codec.NewEncoder(w, &handle)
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
	dec := codec.NewDecoder(in, &handle)
	for {
		if _, err := in.Peek(1); errors.Is(err, io.EOF) {
			return records, nil
		}
		var zero T
		records = append(records, zero)
		if err := dec.Decode(&records[len(records)-1]); err != nil {
			return nil, err
		}
	}
}
