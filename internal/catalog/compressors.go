package catalog

import (
	"slices"

	"serbench"
	"serbench/internal/schema"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// A Compressor is one way to compress.
type Compressor struct {
	Name      unit.Compression
	Module    string
	Extension string // of its files

	pkg, function string // in support/compress
	magic         byte   // the first of every value, or 0 if that varies
}

// Compressors returns them all but [unit.None].
func Compressors() []Compressor {
	const klauspost = "github.com/klauspost/compress"
	return []Compressor{
		{"snappy", klauspost, ".sz", "s2", "Snappy", 0},
		{"s2", klauspost, ".s2", "s2", "New", 0},
		{unit.S2Dictionary, klauspost, ".dict.s2", "s2dict", "New", 0},
		{"lz4", "github.com/pierrec/lz4/v4", ".lz4", "lz4", "New", 0x04},
		{"zstd", klauspost, ".zst", "zstd", "New", 0x28},
		{"zstd-fastest", klauspost, ".zst", "zstd", "Fastest", 0x28},
		{"zstd-better", klauspost, ".zst", "zstd", "Better", 0x28},
		{"zstd-best", klauspost, ".zst", "zstd", "Best", 0x28},
		{unit.ZstdDictionary, klauspost, ".dict.zst", "zstddict", "New", 0x28},
		{"gzip", klauspost, ".gz", "gzip", "New", 0x1f},
		{"brotli", "github.com/andybalholm/brotli", ".br", "brotli", "New", 0},
		{"xz", "github.com/ulikunitz/xz", ".xz", "xz", "New", 0xfd},
	}
}

// WroteNothingForNoRecords reports whether exports before version 4 wrote such a file without a header.
func (c Compressor) WroteNothingForNoRecords() bool { return c.pkg == "s2" }

// Package returns the import path of the compressor's adapter.
func (c Compressor) Package() string { return serbench.SupportPath("compress/" + c.pkg) }

// Constructor spells the function that makes the compressor in a worker.
func (c Compressor) Constructor() string {
	return schema.Qualify(c.Package(), c.function)
}

// ConstructorWith is [Compressor.Constructor] for one that has a dictionary, given an expression for that.
func (c Compressor) ConstructorWith(dictionary string) string {
	pkg := c.pkg
	if c.Name == unit.ZstdDictionary {
		pkg = "zstd" // which does not need the library's later version, as training does
	}
	return schema.Qualify(serbench.SupportPath("compress/"+pkg), "With") + "(" + dictionary + ")"
}

// Compressions returns the names that -compress takes.
func Compressions() []unit.Compression {
	names := []unit.Compression{unit.None}
	for _, c := range Compressors() {
		names = append(names, c.Name)
	}
	return names
}

// Compressor returns the compressor that goes around the row's bytes, if there is one. A
// columnar format does its own compressing.
func (e Entry) Compressor(name unit.Compression) (Compressor, bool) {
	all := Compressors()
	i := slices.IndexFunc(all, func(c Compressor) bool { return c.Name == name })
	if i < 0 || e.IsTable() {
		return Compressor{}, false
	}
	return all[i], true
}

// WeighedCompressions returns those that advice tries with the row, unasked.
func (e Entry) WeighedCompressions() []unit.Compression {
	switch {
	case e.Archive != nil:
		return e.Archive
	case e.IsTable():
		return e.UsualCompressions()
	case e.Adapter.ByDescriptor && e.Format.Syntax == wireformat.Protobuf: // gzip is the one that gRPC has
		return []unit.Compression{unit.None, "zstd", unit.ZstdDictionary, unit.S2Dictionary, "gzip"}
	}
	return []unit.Compression{unit.None, "zstd", unit.ZstdDictionary, unit.S2Dictionary}
}

// UsualCompressions returns those with which the row writes files by default.
func (e Entry) UsualCompressions() []unit.Compression {
	if e.IsTable() {
		return []unit.Compression{unit.None, "snappy", "zstd"}
	}
	if e.BlockCompressions != nil {
		return []unit.Compression{unit.None, "snappy", "zstd", "gzip"}
	}
	return []unit.Compression{unit.None, "lz4", "zstd", "gzip"}
}
