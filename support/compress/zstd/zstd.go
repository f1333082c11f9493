// Package zstd adapts klauspost/compress's Zstandard at each of its four levels.
package zstd

import (
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"

	"serbench/support/compress"
	"serbench/support/guard"
)

// New returns the compressor at the default level.
func New() compress.Compressor { return at(zstd.SpeedDefault) }

// Fastest returns the compressor at the fastest level.
func Fastest() compress.Compressor { return at(zstd.SpeedFastest) }

// Better returns the compressor at the level above the default.
func Better() compress.Compressor { return at(zstd.SpeedBetterCompression) }

// Best returns the compressor at the highest level.
func Best() compress.Compressor { return at(zstd.SpeedBestCompression) }

const (
	// maxWindow is what a frame may ask a stream's decoder to allocate. No level here needs more.
	maxWindow = 32 << 20
	// largestWindow is that of zstd --long=31.
	largestWindow = 1 << 31
)

func at(level zstd.EncoderLevel) compress.Compressor { return with(nil, zstd.WithEncoderLevel(level)) }

// With returns the function that makes a compressor that has a dictionary. It reads frames that have none too.
// A dictionary does most of the work on a small record, so the fastest level packs it about as tightly as the default.
func With(dictionary []byte) func() compress.Compressor {
	return func() compress.Compressor {
		return with([][]byte{dictionary}, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderDict(dictionary))
	}
}

func with(dictionaries [][]byte, encoding ...zstd.EOption) compress.Compressor {
	decoding := []zstd.DOption{zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderDicts(dictionaries...)}
	enc, encErr := zstd.NewWriter(nil, append(encoding, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))...)
	dec, decErr := zstd.NewReader(nil, decoding...)
	if err := errors.Join(encErr, decErr); err != nil {
		panic("the zstd dictionary is damaged: " + err.Error()) // no other option can be wrong
	}
	var capped *zstd.Decoder
	var room []byte
	// All at once, the output is the window. So a frame may ask for any, as those of zstd --long do.
	within := func(data []byte, limit int) ([]byte, error) {
		if capped == nil {
			capped, _ = zstd.NewReader(nil, append(decoding, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxWindow(largestWindow))...)
			room = make([]byte, 0, 1<<20)
		}
		out, err := capped.DecodeAll(data, room)
		if err == nil {
			return bytes.Clone(out), nil
		}
		for size := cap(room); needsRoom(out, size, err); out, err = capped.DecodeAll(data, make([]byte, 0, size)) {
			if size >= limit {
				return nil, guard.ErrExpansion
			}
			size = min(max(4*size, 8*len(data)), limit)
		}
		return out, err
	}
	return compress.Compressor{
		Writer:       compress.Reusing(func() (*zstd.Encoder, error) { return enc, nil }),
		Reader:       func(r io.Reader) (io.Reader, error) { return dec, dec.Reset(r) },
		Pack:         func(buf, data []byte) ([]byte, error) { return enc.EncodeAll(data, buf), nil },
		Unpack:       func(buf, data []byte) ([]byte, error) { return dec.DecodeAll(data, buf) },
		UnpackWithin: within, ReadWithin: within,
	}
}

// needsRoom reports whether decoding failed for lack of it. If that happens within a block, the library
// words the error as if the block were damaged.
func needsRoom(out []byte, room int, err error) bool {
	const largestBlock = 128 << 10
	return errors.Is(err, zstd.ErrDecoderSizeExceeded) || err != nil && len(out)+2*largestBlock > room
}
