// Package compress defines what a compressor does. Its sub-packages adapt the
// libraries, each on one thread, so that all get the same budget.
package compress

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

// A Compressor keeps its encoder and decoder from one use to the next, as a service
// keeps them in a pool. It is for one goroutine.
type Compressor struct {
	// Writer and Reader work on the stream format. Each call ends the use of what
	// the last one returned.
	Writer func(w io.Writer) (io.WriteCloser, error)
	Reader func(r io.Reader) (io.Reader, error)
	// Pack and Unpack, if set, are a better way to do one value. They may use buf.
	Pack, Unpack func(buf, data []byte) ([]byte, error)

	// Train and WithDictionary are set for a compressor that can learn from other values.
	Train          func(samples [][]byte) (dictionary []byte, err error)
	WithDictionary func(dictionary []byte) Compressor

	// The rest are for bytes that can't be trusted, and may each be nil.

	// UnpackWithin is Unpack into at most limit new bytes, and ReadWithin does so for the stream format.
	UnpackWithin, ReadWithin func(data []byte, limit int) ([]byte, error)
	// PackLoosely is Pack at a modest ratio.
	PackLoosely func(data []byte) []byte
	// EmptyStream is the stream of no bytes, for a Writer that would then write nothing.
	EmptyStream []byte
	// Check refuses a stream that would make Reader take too much memory, or that it would misread.
	Check func(data []byte) error
}

// A Resetter is an encoder that can be used again.
type Resetter interface {
	io.WriteCloser
	Reset(w io.Writer)
}

// Reusing returns a [Compressor.Writer] that makes its encoder once, when first needed.
func Reusing[E Resetter](create func() (E, error)) func(io.Writer) (io.WriteCloser, error) {
	get := sync.OnceValues(create)
	return func(w io.Writer) (io.WriteCloser, error) {
		enc, err := get()
		if err == nil {
			enc.Reset(w)
		}
		return enc, err
	}
}

// Packer returns the function that compresses one value. Its bytes may be in buf, and last
// until its next call.
func (z Compressor) Packer() func(buf, data []byte) ([]byte, error) {
	if z.Pack != nil {
		return z.Pack
	}
	return z.StreamPacker()
}

// Unpacker is the reverse of [Compressor.Packer].
func (z Compressor) Unpacker() func(buf, data []byte) ([]byte, error) {
	if z.Unpack != nil {
		return z.Unpack
	}
	return z.unpackStream()
}

// StreamPacker is [Compressor.Packer] in the stream format.
func (z Compressor) StreamPacker() func(buf, data []byte) ([]byte, error) {
	var out bytes.Buffer
	return func(_, data []byte) ([]byte, error) {
		out.Reset()
		w, err := z.Writer(&out)
		if err != nil {
			return nil, err
		}
		_, err = w.Write(data)
		err = errors.Join(err, w.Close())
		return out.Bytes(), err
	}
}

func (z Compressor) unpackStream() func(buf, data []byte) ([]byte, error) {
	var in bytes.Reader
	var out bytes.Buffer
	return func(_, data []byte) ([]byte, error) {
		in.Reset(data)
		out.Reset()
		r, err := z.Reader(&in)
		if err == nil {
			_, err = out.ReadFrom(r)
		}
		return out.Bytes(), err
	}
}
