// Package zstd adapts klauspost/compress's Zstandard at each of its four levels.
package zstd

import (
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"

	"serbench/worker/compress"
)

// New returns the compressor at the default level.
func New() compress.Compressor { return at(zstd.SpeedDefault) }

// Fastest returns the compressor at the fastest level.
func Fastest() compress.Compressor { return at(zstd.SpeedFastest) }

// Better returns the compressor at the level above the default.
func Better() compress.Compressor { return at(zstd.SpeedBetterCompression) }

// Best returns the compressor at the highest level.
func Best() compress.Compressor { return at(zstd.SpeedBestCompression) }

// maxWindow is what a frame may ask its decoder to allocate. No level here needs more.
const maxWindow = 32 << 20

func at(level zstd.EncoderLevel) compress.Compressor { return with(zstd.WithEncoderLevel(level), nil) }

// With returns the function that makes a compressor at the default level that has a dictionary.
// It reads frames that have none too.
func With(dictionary []byte) func() compress.Compressor {
	return func() compress.Compressor { return with(zstd.WithEncoderDict(dictionary), [][]byte{dictionary}) }
}

func with(option zstd.EOption, dictionaries [][]byte) compress.Compressor {
	decoding := []zstd.DOption{zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderDicts(dictionaries...)}
	enc, encErr := zstd.NewWriter(nil, option, zstd.WithEncoderConcurrency(1))
	dec, decErr := zstd.NewReader(nil, decoding...)
	if err := errors.Join(encErr, decErr); err != nil {
		panic("the zstd dictionary is damaged: " + err.Error()) // no other option can be wrong
	}
	var capped *zstd.Decoder
	var room []byte
	return compress.Compressor{
		Writer: compress.Reusing(func() (*zstd.Encoder, error) { return enc, nil }),
		Reader: func(r io.Reader) (io.Reader, error) { return dec, dec.Reset(r) },
		Pack:   func(buf, data []byte) ([]byte, error) { return enc.EncodeAll(data, buf), nil },
		Unpack: func(buf, data []byte) ([]byte, error) { return dec.DecodeAll(data, buf) },
		UnpackWithin: func(data []byte, _ int) ([]byte, error) {
			if capped == nil {
				capped, _ = zstd.NewReader(nil, append(decoding, zstd.WithDecodeAllCapLimit(true))...)
				room = make([]byte, 0, 1<<20)
			}
			out, err := capped.DecodeAll(data, room)
			if errors.Is(err, zstd.ErrDecoderSizeExceeded) {
				return nil, errors.ErrUnsupported
			}
			return bytes.Clone(out), err
		},
	}
}
