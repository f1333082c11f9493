// Package compress defines what a compressor does. Its sub-packages adapt the
// libraries, each on one thread, so that all get the same budget.
package compress

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"serbench/worker/codec"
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

// Around returns the codec that compresses what c encodes.
func Around[T any](z Compressor, c codec.Codec[T]) codec.Codec[T] {
	pack, unpack := z.Pack, z.Unpack
	if pack == nil {
		pack = z.packStream()
	}
	if unpack == nil {
		unpack = z.unpackStream()
	}

	var packed, unpacked []byte
	encode := c.Encoder()
	borrow := func(v *T) ([]byte, error) {
		data, err := encode(v)
		if err == nil {
			packed, err = pack(packed[:0], data)
		}
		return packed, err
	}
	around := codec.Codec[T]{
		Reuse: func() func(*T) ([]byte, error) { return borrow },
		Unmarshal: func(data []byte, v *T) (err error) {
			if unpacked, err = unpack(unpacked[:0], data); err != nil {
				return err
			}
			return c.Unmarshal(unpacked, v)
		},
	}
	if c.Reuse == nil {
		around.Marshal, around.Reuse = around.Owning(), nil
	}
	return around
}

func (z Compressor) packStream() func(buf, data []byte) ([]byte, error) {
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
