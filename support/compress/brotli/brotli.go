// Package brotli adapts andybalholm/brotli at its default level.
package brotli

import (
	"io"

	"github.com/andybalholm/brotli"

	"serbench/support/compress"
)

// New returns the compressor.
func New() compress.Compressor {
	dec := brotli.NewReader(nil)
	return compress.Compressor{
		Writer: compress.Reusing(func() (*brotli.Writer, error) { return brotli.NewWriter(nil), nil }),
		Reader: func(r io.Reader) (io.Reader, error) { return dec, dec.Reset(r) },
	}
}
