// Package s2 adapts klauspost/compress's S2 and Snappy. One value is a block, and a
// file is in the framed stream format.
package s2

import (
	"io"

	"github.com/klauspost/compress/s2"

	"serbench/support/compress"
	"serbench/support/guard"
)

// New returns the S2 compressor.
func New() compress.Compressor { return with("S2sTwO", s2.Encode) }

// Snappy returns the Snappy compressor, as klauspost's package snappy sets it up.
func Snappy() compress.Compressor {
	return with("sNaPpY", s2.EncodeSnappyBetter, s2.WriterSnappyCompat(), s2.WriterBetterCompression())
}

func with(magic string, encode func(dst, src []byte) []byte, options ...s2.WriterOption) compress.Compressor {
	dec := s2.NewReader(nil)
	return compress.Compressor{
		Writer: compress.Reusing(func() (*s2.Writer, error) { return s2.NewWriter(nil, append(options, s2.WriterConcurrency(1))...), nil }),
		Reader: func(r io.Reader) (io.Reader, error) { dec.Reset(r); return dec, nil },
		Pack:   func(buf, data []byte) ([]byte, error) { return encode(buf[:cap(buf)], data), nil },
		Unpack: func(buf, data []byte) ([]byte, error) { return s2.Decode(buf[:cap(buf)], data) },
		UnpackWithin: func(data []byte, limit int) ([]byte, error) {
			if n, err := s2.DecodedLen(data); err == nil && n > limit {
				return nil, guard.ErrExpansion
			}
			return s2.Decode(nil, data)
		},
		EmptyStream: []byte("\xff\x06\x00\x00" + magic),
		PackLoosely: func(data []byte) []byte { return s2.EncodeSnappy(nil, data) },
	}
}
