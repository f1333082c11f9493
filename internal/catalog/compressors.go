package catalog

import "serbench/internal/schema"

// None is the compression that isn't one.
const None = "none"

// A Compressor is one way to compress.
type Compressor struct {
	Name      string
	Module    string
	Extension string // of its files

	pkg, function string // in worker/compress
}

// Compressors returns them all but [None].
func Compressors() []Compressor {
	const klauspost = "github.com/klauspost/compress"
	return []Compressor{
		{"snappy", klauspost, ".sz", "s2", "Snappy"},
		{"s2", klauspost, ".s2", "s2", "New"},
		{"lz4", "github.com/pierrec/lz4/v4", ".lz4", "lz4", "New"},
		{"zstd", klauspost, ".zst", "zstd", "New"},
		{"zstd-fastest", klauspost, ".zst", "zstd", "Fastest"},
		{"zstd-better", klauspost, ".zst", "zstd", "Better"},
		{"zstd-best", klauspost, ".zst", "zstd", "Best"},
		{"gzip", klauspost, ".gz", "gzip", "New"},
		{"brotli", "github.com/andybalholm/brotli", ".br", "brotli", "New"},
		{"xz", "github.com/ulikunitz/xz", ".xz", "xz", "New"},
	}
}

// Constructor spells the function that makes the compressor in a worker.
func (c Compressor) Constructor() string {
	return schema.Qualify("serbench/worker/compress/"+c.pkg, c.function)
}
