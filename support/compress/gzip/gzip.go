// Package gzip adapts klauspost/compress's gzip at its default level.
package gzip

import (
	"io"

	"github.com/klauspost/compress/gzip"

	"serbench/support/compress"
)

// New returns the compressor.
func New() compress.Compressor {
	dec := new(gzip.Reader)
	return compress.Compressor{
		Writer: compress.Reusing(func() (*gzip.Writer, error) { return gzip.NewWriter(nil), nil }),
		Reader: func(r io.Reader) (io.Reader, error) { return dec, dec.Reset(r) },
	}
}
