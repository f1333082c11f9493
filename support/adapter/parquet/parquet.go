// Package parquet adapts parquet-go, which is given the user's own type.
package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/compress/brotli"
	"github.com/parquet-go/parquet-go/compress/lz4"
)

// These are the compressors' own defaults. parquet-go has the slow lz4 and the weakest brotli.
var (
	fastLZ4     = &lz4.Codec{Level: lz4.Fastest}
	usualBrotli = &brotli.Codec{Quality: 6}
)

// Write writes a Parquet file whose pages have the given compression.
func Write[T any](w io.Writer, records []T, compression string) error {
	return parquet.Write(w, records, Compression(compression))
}

// Compression returns the option for one of the compressions that the catalog lists.
func Compression(name string) parquet.WriterOption {
	return parquet.Compression(map[string]compress.Codec{
		"none": &parquet.Uncompressed, "snappy": &parquet.Snappy, "gzip": &parquet.Gzip,
		"zstd": &parquet.Zstd, "lz4": fastLZ4, "brotli": usualBrotli,
	}[name])
}

// Read appends a file's rows to records.
func Read[T any](r *io.SectionReader, records []T) ([]T, error) {
	f, err := parquet.OpenFile(r, r.Size())
	if err != nil {
		return nil, err
	}
	return ReadFile(f, records)
}

// ReadFile is [Read] for a file that is open.
func ReadFile[T any](f *parquet.File, records []T, options ...parquet.ReaderOption) ([]T, error) {
	if f.NumRows() == 0 {
		return records, nil
	}
	rows := parquet.NewGenericReader[T](f, options...)
	defer rows.Close()
	before := len(records)
	records = slices.Grow(records, int(f.NumRows()))
	for {
		// A few at a time keeps the reader's own buffers small.
		room := records[len(records):min(cap(records), len(records)+1024)]
		n, err := rows.Read(room)
		records = records[:len(records)+n]
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return nil, err
		case int64(len(records)-before) >= f.NumRows():
			return records, nil
		case err != nil || n == 0:
			return nil, io.ErrUnexpectedEOF
		}
	}
}

// Column returns a function that reads one field of T, which is given by its path of
// Go names, as values of the widest type of its kind.
func Column[T any, F int64 | uint64 | float64 | string | bool](field ...string) func(*io.SectionReader) ([]F, error) {
	var path []string
	t := reflect.TypeFor[T]()
	for _, name := range field {
		f, _ := t.FieldByName(name)
		key, _, _ := strings.Cut(f.Tag.Get("parquet"), ",")
		path, t = append(path, cmp.Or(key, name)), f.Type
	}
	return func(r *io.SectionReader) ([]F, error) {
		f, err := parquet.OpenFile(r, r.Size())
		if err != nil {
			return nil, err
		}
		leaf, ok := f.Schema().Lookup(path...)
		if !ok {
			return nil, fmt.Errorf("the file has no column %s", strings.Join(path, "."))
		}
		column, buf := make([]F, 0, f.NumRows()), make([]parquet.Value, 1024)
		for _, group := range f.RowGroups() {
			values := parquet.NewColumnChunkValueReader(group.ColumnChunks()[leaf.ColumnIndex])
			for err = nil; err == nil; {
				var n int
				n, err = values.ReadValues(buf)
				for _, v := range buf[:n] {
					column = append(column, convert[F](v))
				}
			}
			if closeErr := values.Close(); !errors.Is(err, io.EOF) || closeErr != nil {
				return nil, errors.Join(err, closeErr)
			}
		}
		return column, nil
	}
}

func convert[F int64 | uint64 | float64 | string | bool](v parquet.Value) (f F) {
	narrow := v.Kind() == parquet.Int32 || v.Kind() == parquet.Float
	switch p := any(&f).(type) {
	case *int64:
		if *p = v.Int64(); narrow {
			*p = int64(v.Int32())
		}
	case *uint64:
		if *p = v.Uint64(); narrow {
			*p = uint64(v.Uint32())
		}
	case *float64:
		if *p = v.Double(); narrow {
			*p = float64(v.Float())
		}
	case *string:
		*p = string(v.ByteArray())
	case *bool:
		*p = v.Boolean()
	}
	return f
}
