package column

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"serbench/support/guard"
	"serbench/support/guard/arrowguard"
	"serbench/support/guard/memory"
	"serbench/worker/check/hostile"
)

// FuzzArrow runs the guard together with the library, and with code like that which is generated.
func FuzzArrow(f *testing.F) {
	type row struct {
		Words []string
		Extra any
	}
	fields := []arrow.Field{Field("Words", arrow.ListOf(arrow.BinaryTypes.String)), Field("Extra", AnyType())}
	add := func(b []array.Builder, v *row) {
		list := b[0].(*array.ListBuilder)
		list.Append(true)
		list.ValueBuilder().(*array.StringBuilder).AppendValues(v.Words, nil)
		AppendAny(b[1], v.Extra)
	}
	get := func(columns []arrow.Array, i int, v *row) {
		list := columns[0].(*array.List)
		for at, end := Offsets(list, i); at < end; at++ {
			v.Words = append(v.Words, Text(list.ListValues(), int(at)))
		}
		v.Extra = Any(columns[1], i)
	}
	for _, compression := range []string{"none", "lz4", "zstd"} {
		var file bytes.Buffer
		if err := Write(&file, []row{{[]string{"a", "bc"}, 1.5}, {nil, "x"}}, compression, fields, add, (*Writer).Write); err != nil {
			f.Fatal(err)
		}
		f.Add(file.Bytes())
	}
	scale := memory.NewScale(reflect.TypeFor[row]())
	f.Fuzz(func(t *testing.T, data []byte) {
		data = data[:min(len(data), 10_000)]
		allocated := hostile.Allocated(func() {
			var err error
			defer guard.Recover(&err)
			b := memory.NewBudget(len(data), memory.Allowance)
			if arrowguard.Check(data) == nil && errors.Join(arrowguard.Weigh(data, scale.File, b), b.Err()) == nil {
				_, err = Read(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), nil, fields, nil, get)
			}
		})
		if allocated > 256e6 {
			t.Fatalf("%d MB for %d bytes", allocated/1e6, len(data))
		}
	})
}
