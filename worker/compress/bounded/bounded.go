// Package bounded makes a compressor fit for a service: safe for concurrent use, and for
// bytes that claim to expand without end.
package bounded

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"serbench/worker/compress"
	"serbench/worker/guard"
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

// Pack compresses one value.
func (p *Pool) Pack(data []byte) ([]byte, error) {
	return p.with(func(z *pooled) (_ []byte, err error) {
		z.buf, err = z.pack(z.buf[:0], data)
		switch {
		case err != nil || len(data) <= guard.Expanded(len(z.buf)):
			return bytes.Clone(z.buf), err
		case z.PackLoosely != nil:
			return z.PackLoosely(data), nil
		}
		return z.loosely(data)
	})
}

// PackStream compresses the content of a file.
func (p *Pool) PackStream(data []byte) ([]byte, error) {
	return p.with(func(z *pooled) ([]byte, error) {
		packed, err := z.StreamPacker()(nil, data)
		if err != nil || len(data) <= guard.Expanded(len(packed)) {
			return packed, err
		}
		return z.loosely(data)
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
			if out, err := z.UnpackWithin(data, guard.Expanded(len(data))); !errors.Is(err, errors.ErrUnsupported) {
				return out, err
			}
		}
		return z.unpackStream(data)
	})
}

// UnpackStream undoes [Pool.PackStream].
func (p *Pool) UnpackStream(data []byte) ([]byte, error) {
	return p.with(func(z *pooled) ([]byte, error) { return z.unpackStream(data) })
}

func (z *pooled) unpackStream(data []byte) ([]byte, error) {
	if z.Check != nil {
		if err := z.Check(data); err != nil {
			return nil, err
		}
	}
	r, err := z.Reader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	limit := guard.Expanded(len(data))
	out, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(out) > limit {
		return nil, guard.ErrExpansion
	}
	return out, err
}
