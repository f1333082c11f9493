package frame

import (
	"encoding/binary"
	"fmt"
	"io"
)

// Append is [Write] in memory, with the frame [Varint].
func Append[T any](buf []byte, records []T, encode func(*T) ([]byte, error)) ([]byte, error) {
	for i := range records {
		message, err := encode(&records[i])
		if err != nil {
			return nil, fmt.Errorf("record %d: %w", i+1, err)
		}
		buf = append(binary.AppendUvarint(buf, uint64(len(message))), message...)
	}
	return buf, nil
}

// Split sets records to those that [Append] wrote.
func Split[T any](data []byte, records *[]T, decode func([]byte, *T) error) error {
	count := 0
	for rest := data; len(rest) > 0; count++ {
		size, n := binary.Uvarint(rest)
		if n <= 0 || size > uint64(len(rest)-n) {
			return fmt.Errorf("record %d: %w", count+1, io.ErrUnexpectedEOF)
		}
		rest = rest[n+int(size):]
	}
	*records = make([]T, count)
	for i := range count {
		size, n := binary.Uvarint(data)
		end := n + int(size)
		if err := decode(data[n:end:end], &(*records)[i]); err != nil {
			return fmt.Errorf("record %d: %w", i+1, err)
		}
		data = data[end:]
	}
	return nil
}
