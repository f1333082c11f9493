package codec

import (
	"bytes"
	"fmt"
	"io"
	"reflect"

	"serbench/support/frame"
)

// A FileFormat is how a codec lays records out in a file. One of the three kinds is set.
type FileFormat[T any] struct {
	// A framed format puts one message after another. Reuse is its encoder, if the library
	// can reuse a buffer.
	Frame frame.Frame
	Reuse func() func(*T) ([]byte, error)

	// A stream format has its own way. Read appends to records.
	Write func(w io.Writer, records []T) error
	// WriteBlocks is set in place of Write if the format does its own compressing.
	WriteBlocks func(w io.Writer, records []T, compression string) error
	Read        func(r io.Reader, records []T) ([]T, error)
	Guard       func(data []byte) error // if set, checks the whole stream first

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
func (t Table[T]) Codec() Codec[T] {
	return Codec[T]{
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

// Stream returns the functions of a framed or stream format. c decodes the messages.
func (f FileFormat[T]) Stream(c Codec[T]) (write func(io.Writer, []T) error, read func(io.Reader, []T) ([]T, error)) {
	if f.Read != nil && f.Guard == nil {
		return f.Write, f.Read
	}
	if f.Read != nil {
		return f.Write, func(r io.Reader, records []T) ([]T, error) {
			data, err := readChecked(r, f.Guard)
			if err != nil {
				return nil, err
			}
			return f.Read(bytes.NewReader(data), records)
		}
	}
	encode := c.Encoder()
	if f.Reuse != nil {
		encode = f.Reuse()
	}
	return func(w io.Writer, records []T) error { return frame.Write(f.Frame, w, records, encode) },
		func(r io.Reader, records []T) ([]T, error) { return frame.Read(f.Frame, r, records, c.Unmarshal) }
}

func readChecked(r io.Reader, check func([]byte) error) ([]byte, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	return data, check(data)
}

// Guarded returns the table with a reader that checks a file first.
func (t Table[T]) Guarded(check func([]byte) error) Table[T] {
	read := t.Read
	t.Read = func(r *io.SectionReader, records []T) ([]T, error) {
		data, err := readChecked(r, check)
		if err != nil {
			return nil, err
		}
		return read(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), records)
	}
	return t
}
