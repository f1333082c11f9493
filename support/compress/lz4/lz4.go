// Package lz4 adapts pierrec/lz4's frame format at its defaults.
package lz4

import (
	"io"

	"github.com/pierrec/lz4/v4"

	"serbench/support/compress"
)

// New returns the compressor.
func New() compress.Compressor {
	dec := lz4.NewReader(nil)
	return compress.Compressor{
		Writer: compress.Reusing(func() (*lz4.Writer, error) { return lz4.NewWriter(nil), nil }),
		Reader: func(r io.Reader) (io.Reader, error) { dec.Reset(r); return dec, nil },
	}
}
