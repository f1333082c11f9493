// Package bounded makes a compressor fit for a service: safe for concurrent use, and for
// bytes that claim to expand without end.
package bounded

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"serbench/support/compress"
	"serbench/support/guard"
)

// A Pool holds compressors of one kind.
type Pool struct{ pool sync.Pool }

type pooled struct {
	compress.Compressor
	pack func(buf, data []byte) ([]byte, error)
	buf  []byte
}

// New returns a pool of what create makes.
func New(create func() compress.Compressor) *Pool {
	return &Pool{sync.Pool{New: func() any {
		z := create()
		return &pooled{Compressor: z, pack: z.Packer()}
	}}}
}

// with lends out a compressor. One that panics isn't trusted again.
func (p *Pool) with(f func(z *pooled) ([]byte, error)) ([]byte, error) {
	z := p.pool.Get().(*pooled)
	data, err := f(z)
	p.pool.Put(z)
	return data, err
}

// Fits returns an error if the reader would refuse some data that was compressed to size bytes.
type Fits func(size int) error

// within returns the first packing of data that its reader accepts.
func within(data []byte, fits Fits, packings ...func() ([]byte, error)) (packed []byte, err error) {
	for _, pack := range packings {
		if packed, err = pack(); err != nil {
			return nil, err
		}
		if err = guard.ErrExpansion; len(data) <= guard.Expanded(len(packed)) {
			err = fits(len(packed))
		}
		if err == nil {
			return packed, nil
		}
	}
	return nil, err
}

// Pack compresses one value.
func (p *Pool) Pack(data []byte, fits Fits) ([]byte, error) {
	return p.with(func(z *pooled) ([]byte, error) {
		return within(data, fits, func() (_ []byte, err error) {
			z.buf, err = z.pack(z.buf[:0], data)
			return bytes.Clone(z.buf), err
		}, func() ([]byte, error) {
			if z.PackLoosely != nil {
				return z.PackLoosely(data), nil
			}
			return z.loosely(data)
		})
	})
}

// PackStream compresses the content of a file.
func (p *Pool) PackStream(data []byte, fits Fits) ([]byte, error) {
	return p.with(func(z *pooled) ([]byte, error) {
		if len(data) == 0 && z.EmptyStream != nil {
			return z.EmptyStream, nil
		}
		return within(data, fits, func() ([]byte, error) { return z.StreamPacker()(nil, data) }, func() ([]byte, error) { return z.loosely(data) })
	})
}

// loosely compresses data that is so uniform that its reader would refuse the ratio. It goes
// in small pieces, each of which costs a few bytes.
func (z *pooled) loosely(data []byte) ([]byte, error) {
	const flushed, separate = 2 << 10, 32 << 10
	var out bytes.Buffer
	w, err := z.Writer(&out)
	if err != nil {
		return nil, err
	}
	if flusher, ok := w.(interface{ Flush() error }); ok {
		for piece := range slices.Chunk(data, flushed) {
			if _, err := w.Write(piece); err != nil {
				return nil, err
			}
			if err := flusher.Flush(); err != nil {
				return nil, err
			}
		}
		err = w.Close()
		return out.Bytes(), err
	}
	var streams []byte
	for piece := range slices.Chunk(data, separate) {
		if z.buf, err = z.pack(z.buf[:0], piece); err != nil {
			return nil, err
		}
		streams = append(streams, z.buf...)
	}
	return streams, nil
}

// Unpack undoes [Pool.Pack].
func (p *Pool) Unpack(data []byte) ([]byte, error) {
	return p.with(func(z *pooled) ([]byte, error) {
		if z.UnpackWithin != nil {
			return z.UnpackWithin(data, guard.Expanded(len(data)))
		}
		return z.unpackStream(data)
	})
}

// UnpackStream undoes [Pool.PackStream].
func (p *Pool) UnpackStream(data []byte) ([]byte, error) {
	return p.with(func(z *pooled) ([]byte, error) { return z.unpackStream(data) })
}

func (z *pooled) unpackStream(data []byte) ([]byte, error) {
	limit := guard.Expanded(len(data))
	switch {
	case len(data) == 0: // every stream has a header
		return nil, io.ErrUnexpectedEOF
	case z.ReadWithin != nil:
		return z.ReadWithin(data, limit)
	case z.Check != nil:
		if err := z.Check(data); err != nil {
			return nil, err
		}
	}
	r, err := z.Reader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer // which doubles as it grows, and so allocates less in all than io.ReadAll does before Go 1.26
	_, err = out.ReadFrom(io.LimitReader(r, int64(limit)+1))
	if out.Len() > limit {
		return nil, guard.ErrExpansion
	}
	return out.Bytes(), err
}
