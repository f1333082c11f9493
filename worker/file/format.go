// Package file writes records to real files and reads them back.
package file

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"serbench/worker/codec"
)

// A Format is how a row lays records out in a file. One of the three kinds is set.
type Format[T any] struct {
	// A framed format puts one message after another. Reuse is its encoder, if the library
	// can reuse a buffer.
	Frame Frame
	Reuse func() func(*T) ([]byte, error)

	// A stream format has its own way. Read appends to records.
	Write func(w io.Writer, records []T) error
	Read  func(r io.Reader, records []T) ([]T, error)

	Table Table[T]
}

// A Table is a columnar format. It does its own compressing, and is read at random.
type Table[T any] struct {
	Write func(w io.Writer, records []T, compression string) error
	Read  func(r *io.SectionReader, records []T) ([]T, error)
	// Column, if set, returns a slice of the values of one field.
	Column func(r *io.SectionReader) (reflect.Value, error)
}

// ColumnOf returns a [Table.Column].
func ColumnOf[F any](read func(r *io.SectionReader) ([]F, error)) func(*io.SectionReader) (reflect.Value, error) {
	return func(r *io.SectionReader) (reflect.Value, error) {
		values, err := read(r)
		return reflect.ValueOf(values), err
	}
}

// Codec returns the table as a codec of one-record files, for probing.
func (t Table[T]) Codec() codec.Codec[T] {
	return codec.Codec[T]{
		Marshal: func(v *T) ([]byte, error) {
			var out bytes.Buffer
			err := t.Write(&out, []T{*v}, "none")
			return out.Bytes(), err
		},
		Unmarshal: func(data []byte, v *T) error {
			records, err := t.Read(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), nil)
			if err == nil && len(records) != 1 {
				return fmt.Errorf("read %d records for 1", len(records))
			} else if err == nil {
				*v = records[0]
			}
			return err
		},
	}
}

// A Frame sets messages apart.
type Frame struct {
	write func(w *bufio.Writer, message []byte)
	// next reads a message into buf, or returns io.EOF.
	next func(r *bufio.Reader, buf []byte) ([]byte, error)
}

// Lines ends each message with a newline, as JSON Lines does.
func Lines() Frame {
	return Frame{
		write: func(w *bufio.Writer, message []byte) {
			_, _ = w.Write(message) // Flush reports a writer's errors
			_ = w.WriteByte('\n')
		},
		next: func(r *bufio.Reader, buf []byte) ([]byte, error) {
			for {
				part, err := r.ReadSlice('\n')
				if buf = append(buf, part...); !errors.Is(err, bufio.ErrBufferFull) {
					return bytes.TrimSuffix(buf, []byte("\n")), err
				}
			}
		},
	}
}

// Varint puts each message's length before it as a varint, as protobuf's
// delimited form does.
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
			return readN(r, buf, int(n))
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
			size, err := r.Peek(4)
			if err != nil {
				return nil, err
			}
			n := int(binary.LittleEndian.Uint32(size))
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
			size, err := r.Peek(4)
			if err != nil {
				return nil, err
			}
			return readN(r, buf, int(binary.LittleEndian.Uint32(size)))
		},
	}
}

func readN(r io.Reader, buf []byte, n int) ([]byte, error) {
	buf = slices.Grow(buf, n)[:n]
	_, err := io.ReadFull(r, buf)
	return buf, err
}

// stream returns the functions of a framed or stream format. c decodes the messages.
func (f Format[T]) stream(c codec.Codec[T]) (write func(*bufio.Writer, []T) error, read func(*bufio.Reader, []T) ([]T, error)) {
	if f.Write != nil {
		return func(w *bufio.Writer, records []T) error { return f.Write(w, records) },
			func(r *bufio.Reader, records []T) ([]T, error) { return f.Read(r, records) }
	}
	encode := c.Encoder()
	if f.Reuse != nil {
		encode = f.Reuse()
	}
	write = func(w *bufio.Writer, records []T) error {
		for i := range records {
			message, err := encode(&records[i])
			if err != nil {
				return fmt.Errorf("record %d: %w", i+1, err)
			}
			f.Frame.write(w, message)
		}
		return nil
	}
	read = func(r *bufio.Reader, records []T) (_ []T, err error) {
		var message []byte
		for {
			if message, err = f.Frame.next(r, message[:0]); errors.Is(err, io.EOF) {
				return records, nil
			} else if err != nil {
				return nil, err
			}
			var zero T
			records = append(records, zero)
			if err := c.Unmarshal(message, &records[len(records)-1]); err != nil {
				return nil, fmt.Errorf("record %d: %w", len(records), err)
			}
		}
	}
	return write, read
}
