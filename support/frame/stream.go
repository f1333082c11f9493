package frame

import (
	"bufio"
	"errors"
	"io"
)

// This file is for the libraries whose values set themselves apart.

// Encode gives each record to a library's stream encoder.
func Encode[T any](records []T, encode func(v any) error) error {
	for i := range records {
		if err := encode(&records[i]); err != nil {
			return err
		}
	}
	return nil
}

// Decode appends to records what a stream decoder gives, until that returns [io.EOF].
func Decode[T any](records []T, decode func(v any) error) ([]T, error) {
	for {
		var zero T
		records = append(records, zero)
		if err := decode(&records[len(records)-1]); errors.Is(err, io.EOF) {
			return records[:len(records)-1], nil
		} else if err != nil {
			return nil, err
		}
	}
}

// DecodeFrom is [Decode] for a decoder of in that returns [io.EOF] within a record too.
func DecodeFrom[T any](in *bufio.Reader, records []T, decode func(v any) error) ([]T, error) {
	return Decode(records, func(v any) error {
		if _, err := in.Peek(1); err != nil {
			return err
		}
		return whole(decode(v))
	})
}

// DecodeWhile is [Decode] for a decoder of bytes in memory, of which so many are left.
func DecodeWhile[T any](left func() int, records []T, decode func(v any) error) ([]T, error) {
	return Decode(records, func(v any) error {
		if left() == 0 {
			return io.EOF
		}
		return whole(decode(v))
	})
}

func whole(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
