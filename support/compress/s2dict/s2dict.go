// Package s2dict adapts klauspost/compress's S2 with a dictionary. It is apart from package s2 because it
// needs a later version of the library.
package s2dict

import (
	"slices"

	"github.com/klauspost/compress/s2"

	"serbench/support/compress"
	plain "serbench/support/compress/s2"
	"serbench/support/guard"
)

// New returns what makes a dictionary, and the compressor that has one.
func New() compress.Compressor {
	return compress.Compressor{Train: train, WithDictionary: func(dictionary []byte) compress.Compressor { return With(dictionary)() }}
}

// With returns the function that makes a compressor with a dictionary. S2's stream format has no place
// for one, so files do without it.
func With(dictionary []byte) func() compress.Compressor {
	d := s2.NewDict(dictionary)
	return func() compress.Compressor {
		if d == nil {
			panic("the s2 dictionary is damaged")
		}
		z := plain.New()
		z.Pack = func(buf, data []byte) ([]byte, error) { return d.Encode(buf[:cap(buf)], data), nil }
		z.Unpack = func(buf, data []byte) ([]byte, error) { return d.Decode(buf[:cap(buf)], data) }
		z.UnpackWithin = func(data []byte, limit int) ([]byte, error) {
			if n, err := s2.DecodedLen(data); err == nil && n > limit {
				return nil, guard.ErrExpansion
			}
			return d.Decode(nil, data)
		}
		return z
	}
}

const (
	dictionaryBytes = 16_000
	// longestPiece keeps one large sample from being all of the dictionary.
	longestPiece = dictionaryBytes / 4
)

// train makes a dictionary of whole samples.
func train(samples [][]byte) ([]byte, error) {
	var history []byte
	for _, sample := range samples {
		if piece := sample[:min(len(sample), longestPiece)]; len(history)+len(piece) <= dictionaryBytes {
			history = append(history, piece...)
		}
	}
	// The padding brings the samples of a tiny type up to the least size.
	return s2.MakeDict(slices.Concat(history, make([]byte, s2.MinDictSize)), nil).Bytes(), nil
}
