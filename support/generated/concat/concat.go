// Package concat writes and reads values that simply follow one another.
package concat

import (
	"errors"
	"io"
)

// Write writes each record's encoding.
func Write[T any](w io.Writer, records []T, encode func(*T) ([]byte, error)) error {
	for i := range records {
		data, err := encode(&records[i])
		if err != nil {
			return err
		}
		if _, err := w.Write(data); err != nil {
			return err
		}
	}
	return nil
}

// Read appends to records what next decodes from the front of r's data. When next
// fails, it is tried again with more data for as long as there is any.
func Read[T any](r io.Reader, records []T, next func(data []byte, v *T) (rest []byte, err error)) ([]T, error) {
	buf := make([]byte, 256<<10)
	var data []byte
	for atEnd := false; len(data) > 0 || !atEnd; {
		var zero T
		records = append(records, zero)
		rest, err := next(data, &records[len(records)-1])
		if err == nil {
			data = rest
			continue
		} else if atEnd {
			return nil, err
		}

		records = records[:len(records)-1]
		if 2*len(data) > len(buf) {
			buf = make([]byte, 4*len(data))
		}
		kept := copy(buf, data)
		n, err := io.ReadFull(r, buf[kept:])
		if atEnd = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); err != nil && !atEnd {
			return nil, err
		}
		data = buf[:kept+n]
	}
	return records, nil
}
