package bench

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"
	"reflect"

	"serbench/support/compress"
	"serbench/worker/codec"
	"serbench/worker/protocol"
)

// bufferSize is that of every buffer, on either side of the compressor.
const bufferSize = 256 << 10

// A diskFile is one unit's file.
type diskFile[T any] struct {
	Path        string
	Sync        bool // wait for the disk before closing
	Format      codec.FileFormat[T]
	Codec       codec.Codec[T] // for the messages of a framed format
	Compression string
	Compressor  compress.Compressor // zero for none

	// Raw is the bytes that the last Write gave the compressor, if there is one.
	Raw int64
}

// A disk is a file that remembers its errors. They are the machine's fault, however
// a library passes them on.
type disk struct {
	*os.File
	err error
}

func (d *disk) Write(p []byte) (int, error) {
	n, err := d.File.Write(p)
	d.err = cmp.Or(d.err, err)
	return n, err
}

type counter struct {
	io.Writer
	n *int64
}

func (c counter) Write(p []byte) (int, error) {
	*c.n += int64(len(p))
	return c.Writer.Write(p)
}

// Write makes the file, and returns once it is flushed and closed.
func (f *diskFile[T]) Write(records []T) (err error) {
	out, err := os.Create(f.Path)
	if err != nil {
		return protocol.Halt(err)
	}
	d := &disk{File: out}
	defer func() {
		if f.Sync && d.err == nil {
			d.err = out.Sync()
		}
		if trouble := cmp.Or(d.err, out.Close()); trouble != nil {
			err = protocol.Halt(trouble)
		}
	}()

	outer := bufio.NewWriterSize(struct{ io.Writer }{d}, bufferSize)
	if table := f.Format.Table; table.Write != nil {
		return errors.Join(table.Write(outer, records, f.Compression), outer.Flush())
	}
	if write := f.Format.WriteBlocks; write != nil {
		return errors.Join(write(outer, records, f.Compression), outer.Flush())
	}
	write, _ := f.Format.Stream(f.Codec)
	if f.Compressor.Writer == nil {
		return errors.Join(write(outer, records), outer.Flush())
	}
	z, err := f.Compressor.Writer(outer)
	if err != nil {
		return err
	}
	f.Raw = 0
	inner := bufio.NewWriterSize(counter{z, &f.Raw}, bufferSize)
	return errors.Join(write(inner, records), inner.Flush(), z.Close(), outer.Flush())
}

// Read returns the file's records as Go values. It makes room for n.
func (f *diskFile[T]) Read(n int) ([]T, error) {
	return open(f.Path, func(in *io.SectionReader) ([]T, error) {
		records := make([]T, 0, n+1) // a reader may try one more before it meets the end
		if table := f.Format.Table; table.Read != nil {
			return table.Read(in, records)
		}
		r := bufio.NewReaderSize(in, bufferSize)
		if f.Compressor.Reader != nil {
			z, err := f.Compressor.Reader(r)
			if err != nil {
				return nil, err
			}
			r = bufio.NewReaderSize(z, bufferSize)
		}
		_, read := f.Format.Stream(f.Codec)
		return read(r, records)
	})
}

// Column returns the values of one field of a columnar file.
func (f *diskFile[T]) Column() (reflect.Value, error) { return open(f.Path, f.Format.Table.Column) }

func open[R any](path string, read func(*io.SectionReader) (R, error)) (result R, err error) {
	in, err := os.Open(path)
	if err != nil {
		return result, protocol.Halt(err)
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return result, protocol.Halt(err)
	}
	return read(io.NewSectionReader(in, 0, info.Size()))
}
