// Package parquetsafe adapts parquet-go so that the zero time is null, and so that a file from another
// writer is read correctly or refused.
package parquetsafe

import (
	"io"

	"github.com/parquet-go/parquet-go"

	adapter "serbench/support/adapter/parquet"
	"serbench/support/adapter/parquetsafe/fit"
)

// Write writes a Parquet file whose pages have the given compression.
func Write[T any](w io.Writer, records []T, compression string) error {
	return parquet.Write(w, records, append(fit.LayoutOf[T]().WriterOptions(), adapter.Compression(compression))...)
}

// Read appends a file's rows to records.
func Read[T any](r *io.SectionReader, records []T) ([]T, error) {
	// The library would allocate whatever size the footer gives these two, and neither is needed.
	f, err := parquet.OpenFile(r, r.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	layout := fit.LayoutOf[T]()
	if err := layout.Check(f); err != nil {
		return nil, err
	}
	return adapter.ReadFile(f, records, layout.Schema)
}

// Column returns a function that reads one field of T.
func Column[T any, F int64 | uint64 | float64 | string | bool](field ...string) func(*io.SectionReader) ([]F, error) {
	return adapter.Column[T, F](field...)
}
