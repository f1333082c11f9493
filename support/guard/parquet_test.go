package guard_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	adapter "serbench/support/adapter/parquet"
	"serbench/support/adapter/parquetsafe"
	"serbench/support/guard"
	"serbench/support/guard/memory"
	"serbench/support/guard/parquetguard"
	"serbench/worker/check/hostile"
)

// everyEncoding has a column in each encoding that has counts of its own.
type everyEncoding struct {
	Name  string `parquet:",dict"`
	Path  string `parquet:",delta"`
	ID    int64  `parquet:",delta"`
	Done  *bool
	Lines []line
	At    time.Time `parquet:",optional"`
}

func table(n int) (rows []everyEncoding) {
	for i := range n {
		rows = append(rows, everyEncoding{"n", fmt.Sprint("a/b/", i), int64(i * i), new(i%3 == 0), aDoc().Lines, time.Unix(1e9, 0).UTC()})
	}
	return rows
}

// withoutChecksums writes a file whose first pages can be changed without the library noticing.
func withoutChecksums[T any](tb testing.TB, rows []T, options ...parquet.WriterOption) []byte {
	var out bytes.Buffer
	err := parquet.Write(&out, rows, options...)
	data := out.Bytes()
	f, openErr := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err = errors.Join(err, openErr); err != nil {
		tb.Fatal(err)
	}
	for _, c := range f.Metadata().RowGroups[0].Columns {
		field, size := data[c.MetaData.DataPageOffset:], 0
		for range 4 { // the type, two sizes and the checksum, each behind a byte
			field = field[size+1:]
			_, size = binary.Uvarint(field)
		}
		copy(field, append(bytes.Repeat([]byte{0x80}, size-1), 0))
	}
	return data
}

func readParquet[T any](data []byte) ([]T, error) {
	if err := parquetguard.Check(data); err != nil {
		return nil, err
	}
	b := memory.NewBudget(len(data), memory.Allowance)
	if err := errors.Join(parquetguard.Weigh(data, memory.NewScale(reflect.TypeFor[T]()).File, b), b.Err()); err != nil {
		return nil, err
	}
	return parquetsafe.Read[T](io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), nil)
}

func eachLayout(visit func(options ...parquet.WriterOption)) {
	for _, compression := range []string{"none", "snappy", "lz4", "zstd", "gzip", "brotli"} {
		for version := 1; version <= 2; version++ {
			visit(adapter.Compression(compression), parquet.DataPageVersion(version))
		}
	}
}

func FuzzParquet(f *testing.F) {
	eachLayout(func(options ...parquet.WriterOption) { f.Add(withoutChecksums(f, table(3), options...)) })
	withinBounds(f, withoutChecksums(f, table(40)), func(data []byte) error {
		_, err := readParquet[everyEncoding](data)
		return err
	})
}

func TestParquetPagesOfEveryLayoutAreAccepted(t *testing.T) {
	rows := table(5000)
	eachLayout(func(options ...parquet.WriterOption) {
		back, err := readParquet[everyEncoding](withoutChecksums(t, rows, append(options, parquet.PageBufferSize(4000))...))
		if err != nil || !reflect.DeepEqual(back, rows) {
			t.Errorf("%d rows, %v", len(back), err)
		}
	})
}

// The page index, the levels and each encoding have counts that the library would allocate.
func TestNoCountInAParquetFileIsBelieved(t *testing.T) {
	for version := 1; version <= 2; version++ {
		for data := range hostile.Lengths(withoutChecksums(t, table(3), parquet.DataPageVersion(version)), 500) {
			allocated := hostile.Allocated(func() {
				var err error
				defer guard.Recover(&err)
				_, err = readParquet[everyEncoding](data)
			})
			if allocated > hostile.Allowance(len(data)) {
				t.Fatalf("%d MB for %q", allocated/1e6, data)
			}
		}
	}
}

func TestRepeatedPrefixesCountAsExpansion(t *testing.T) {
	type row struct {
		Text string `parquet:",delta"`
	}
	rows, text := make([]row, 400), strings.Repeat("x", 100_000)
	for i := range rows {
		rows[i].Text = text
	}
	data := withoutChecksums(t, rows, adapter.Compression("zstd"), parquet.PageBufferSize(1<<30), parquet.SkipPageBounds("Text"), parquet.SkipPageStatistics("Text"))
	if err := parquetguard.Check(data); !errors.Is(err, guard.ErrExpansion) {
		t.Errorf("40 MB in %d bytes: got %v", len(data), err)
	}
}
