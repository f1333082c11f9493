// Package zstddict trains Zstandard dictionaries. It is apart from package zstd because it needs a
// later version of the library, and because an exported package has no use for it.
package zstddict

import (
	"hash/crc32"
	"math/rand/v2"

	"github.com/klauspost/compress/zstd"

	"serbench/support/compress"
	adapter "serbench/support/compress/zstd"
)

// New returns what makes a dictionary, and the compressor that has one.
func New() compress.Compressor {
	return compress.Compressor{Train: train, WithDictionary: func(dictionary []byte) compress.Compressor { return adapter.With(dictionary)() }}
}

const (
	// historyBytes leaves room in 16 KiB for the dictionary's tables.
	historyBytes = 16_000
	// longestPiece keeps one large sample from being all of the history.
	longestPiece = historyBytes / 4
	// longestSample is less than a block, with a whole one of which the library can fail.
	longestSample = 64 << 10
	// firstID is the lowest that the format leaves to anyone.
	firstID = 1 << 15
)

// train makes a dictionary whose history is whole samples, and whose tables suit the others.
// That packed records 12-25% tighter than the library's package dict, and is the same each time.
func train(samples [][]byte) ([]byte, error) {
	var history []byte
	var others [][]byte
	for i, sample := range samples {
		if piece := sample[:min(len(sample), longestPiece)]; i%2 == 0 && len(history)+len(piece) <= historyBytes {
			history = append(history, piece...)
		} else {
			others = append(others, sample[:min(len(sample), longestSample)])
		}
	}
	// The library needs both matches and literals to count, which tiny or uniform records lack.
	noise := make([]byte, 64)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it never fails
	history = append(noise[:16:16], history...)
	return zstd.BuildDict(zstd.BuildDictOptions{
		ID:      firstID + crc32.ChecksumIEEE(history)%(1<<31-firstID),
		History: history, Contents: append(others, noise),
		Offsets: [3]int{1, 4, 8}, Level: zstd.SpeedFastest,
		CompatV155: true, // or the zstd command, up to that version, cannot compress with it
	})
}
