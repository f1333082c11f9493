// Package frame sets messages apart in a stream, for the formats that have no way of their own.
package frame

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// A Frame is one way to do so. Its zero value is none.
type Frame struct {
	write func(w *bufio.Writer, message []byte) // Flush reports a writer's errors
	// next appends a message to buf. There is at least one byte to read.
	next func(r *bufio.Reader, buf []byte) ([]byte, error)
}

// Lines ends each message with a newline, as JSON Lines does.
func Lines() Frame {
	return Frame{
		write: func(w *bufio.Writer, message []byte) {
			// In JSON, a line break can only be white space. A json.RawMessage may bring some.
			for before, after, found := bytes.Cut(message, []byte("\n")); found; before, after, found = bytes.Cut(after, []byte("\n")) {
				_, _ = w.Write(before)
				_ = w.WriteByte(' ')
				message = after
			}
			_, _ = w.Write(message)
			_ = w.WriteByte('\n')
		},
		next: func(r *bufio.Reader, buf []byte) ([]byte, error) {
			for {
				part, err := r.ReadSlice('\n')
				buf = append(buf, part...)
				if errors.Is(err, io.EOF) && bytes.ContainsAny(buf[len(buf)-1:], "}]") {
					return buf, nil // the decoder can tell if this is whole, as it couldn't of a number
				}
				if !errors.Is(err, bufio.ErrBufferFull) {
					return bytes.TrimSuffix(buf, []byte("\n")), err
				}
			}
		},
	}
}

// Varint puts each message's length before it as a varint, as protobuf's delimited form does.
func Varint() Frame {
	return Frame{
		write: func(w *bufio.Writer, message []byte) {
			_, _ = w.Write(binary.AppendUvarint(w.AvailableBuffer(), uint64(len(message))))
			_, _ = w.Write(message)
		},
		next: func(r *bufio.Reader, buf []byte) ([]byte, error) {
			n, err := binary.ReadUvarint(r)
			if err != nil {
				return nil, err
			}
			return readN(r, buf, n)
		},
	}
}

// Size32 puts each message's length before it in four little-endian bytes.
func Size32() Frame {
	return Frame{
		write: func(w *bufio.Writer, message []byte) {
			_, _ = w.Write(binary.LittleEndian.AppendUint32(w.AvailableBuffer(), uint32(len(message))))
			_, _ = w.Write(message)
		},
		next: func(r *bufio.Reader, buf []byte) ([]byte, error) {
			n, err := peekSize(r)
			if err != nil {
				return nil, err
			}
			_, _ = r.Discard(4) // they have been peeked at
			return readN(r, buf, n)
		},
	}
}

// Documents adds nothing: each message starts with its own length, as in BSON.
func Documents() Frame {
	return Frame{
		write: func(w *bufio.Writer, message []byte) { _, _ = w.Write(message) },
		next: func(r *bufio.Reader, buf []byte) ([]byte, error) {
			n, err := peekSize(r)
			if err != nil {
				return nil, err
			}
			return readN(r, buf, max(n, 4))
		},
	}
}

func peekSize(r *bufio.Reader) (uint64, error) {
	size, err := r.Peek(4)
	if err != nil {
		return 0, err
	}
	return uint64(binary.LittleEndian.Uint32(size)), nil
}

// readN appends n bytes to buf. It believes n only as far as the bytes arrive.
func readN(r io.Reader, buf []byte, n uint64) ([]byte, error) {
	const least = 64 << 10
	for n > 0 {
		part := int(min(n, uint64(max(len(buf), least))))
		buf = slices.Grow(buf, part)[:len(buf)+part]
		if _, err := io.ReadFull(r, buf[len(buf)-part:]); err != nil {
			return nil, err
		}
		n -= uint64(part)
	}
	return buf, nil
}

// Write writes each record's encoding.
func Write[T any](f Frame, w io.Writer, records []T, encode func(*T) ([]byte, error)) error {
	out := bufio.NewWriter(w)
	for i := range records {
		message, err := encode(&records[i])
		if err != nil {
			return fmt.Errorf("record %d: %w", i+1, err)
		}
		f.write(out, message)
	}
	return out.Flush()
}

// Read appends to records those that [Write] wrote. A stream that ends within one is an error.
func Read[T any](f Frame, r io.Reader, records []T, decode func([]byte, *T) error) ([]T, error) {
	in := bufio.NewReader(r)
	var message []byte
	for {
		_, err := in.Peek(1)
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if err == nil {
			message, err = f.next(in, message[:0])
		}
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		var zero T
		records = append(records, zero)
		if err == nil {
			err = decode(message, &records[len(records)-1])
		}
		if err != nil {
			return nil, fmt.Errorf("record %d: %w", len(records), err)
		}
	}
}
