// Package column holds the parts of a generated Arrow adapter that don't depend on
// the type. Its functions panic with an error, as package raise does.
package column

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// batchRows is the most rows in one record batch.
const batchRows = 16384

// Write writes an IPC file. add appends a record to the builders of the columns.
func Write[T any](w io.Writer, records []T, compression string, fields []arrow.Field, add func([]array.Builder, *T), flush Flush) error {
	schema := arrow.NewSchema(fields, nil)
	options := map[string][]ipc.Option{"zstd": {ipc.WithZstd()}, "lz4": {ipc.WithLZ4()}}[compression]
	out, err := ipc.NewFileWriter(w, append(options, ipc.WithSchema(schema))...)
	if err != nil {
		return err
	}
	b := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	defer b.Release()
	for len(records) > 0 && err == nil {
		n := min(len(records), batchRows)
		b.Reserve(n)
		for i := range records[:n] {
			add(b.Fields(), &records[i])
		}
		batch := b.NewRecordBatch()
		records, err = records[n:], flush(out, batch)
		batch.Release()
	}
	return errors.Join(err, out.Close())
}

// Read appends to values what get makes of each row of an IPC file. get is given the columns that
// fields names, or all that there are if that is nil. earlier lists other names that those have had.
func Read[T any](r *io.SectionReader, values []T, fields []arrow.Field, earlier []string, get func(columns []arrow.Array, row int, v *T)) ([]T, error) {
	in, err := ipc.NewFileReader(r)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	asWritten := fields == nil || isEarlier(in.Schema(), earlier)
	for i := 0; i < len(fields) && !asWritten; i++ {
		find(in.Schema().Fields(), fields[i].Name, fields[i].Name) // though there be no rows
	}
	for n := 0; n < in.NumRecords(); n++ {
		batch, err := in.RecordBatch(n)
		if err != nil {
			return nil, err
		}
		columns, first := batch.Columns(), len(values)
		for i := 0; i < len(columns) && fields != nil; i++ {
			checkOffsets(columns[i])
		}
		if !asWritten {
			columns = conform(batch, fields)
		}
		values = append(values, make([]T, batch.NumRows())...)
		for row := 0; first+row < len(values); row++ {
			get(columns, row, &values[first+row])
		}
	}
	return values, nil
}

// Field returns a field that may be null.
func Field(name string, t arrow.DataType) arrow.Field {
	return arrow.Field{Name: name, Type: t, Nullable: true}
}

// Text returns a copy of a string, which would otherwise keep its whole batch alive.
func Text(a arrow.Array, i int) string {
	if c := a.(*array.String); c.IsValid(i) {
		return strings.Clone(c.Value(i))
	}
	return ""
}

// Fill copies bytes into an array of their length.
func Fill(to []byte, a arrow.Array, i int) {
	if c := a.(*array.Binary); c.IsValid(i) {
		Expect(len(c.Value(i)), len(to))
		copy(to, c.Value(i))
	}
}

// Expect refuses a list of another length than the array that it is read into.
func Expect(got, want int) {
	if got != want {
		panic(fmt.Errorf("a list of %d elements does not fit an array of %d", got, want))
	}
}

// Bytes returns a copy of some bytes.
func Bytes(a arrow.Array, i int) []byte { return append([]byte{}, a.(*array.Binary).Value(i)...) }

// AppendTime appends t in nanoseconds. The zero time is out of their range, and is null.
func AppendTime(b array.Builder, t time.Time) {
	switch ns := t.UnixNano(); {
	case t.IsZero():
		b.AppendNull()
	case !time.Unix(0, ns).Equal(t):
		panic(fmt.Errorf("the year %d is outside the range of a nanosecond timestamp", t.Year()))
	default:
		b.(*array.TimestampBuilder).Append(arrow.Timestamp(ns))
	}
}

// Time undoes [AppendTime].
func Time(a arrow.Array, i int) time.Time {
	if a.IsNull(i) {
		return time.Time{}
	}
	return time.Unix(0, int64(a.(*array.Timestamp).Value(i))).UTC()
}

// The variants of an `any`. Arrow has no recursive types, so a list or map is JSON.
const (
	anyBool = iota
	anyInt
	anyUint
	anyFloat
	anyString
	anyBytes
	anyTime
	anyJSON
)

// AnyType returns the type of an `any`.
func AnyType() arrow.DataType {
	return arrow.DenseUnionOf([]arrow.Field{
		Field("bool", arrow.FixedWidthTypes.Boolean), Field("int", arrow.PrimitiveTypes.Int64), Field("uint", arrow.PrimitiveTypes.Uint64),
		Field("float", arrow.PrimitiveTypes.Float64), Field("string", arrow.BinaryTypes.String), Field("bytes", arrow.BinaryTypes.Binary),
		Field("time", arrow.FixedWidthTypes.Timestamp_ns), Field("json", arrow.BinaryTypes.String),
	}, []arrow.UnionTypeCode{anyBool, anyInt, anyUint, anyFloat, anyString, anyBytes, anyTime, anyJSON})
}

// AppendAny appends an `any`.
func AppendAny(b array.Builder, v any) {
	union := b.(*array.DenseUnionBuilder)
	variant := func(code arrow.UnionTypeCode) array.Builder {
		union.Append(code)
		return union.Child(int(code))
	}
	switch v := v.(type) {
	case nil:
		union.AppendNull()
	case bool:
		variant(anyBool).(*array.BooleanBuilder).Append(v)
	case int:
		variant(anyInt).(*array.Int64Builder).Append(int64(v))
	case int64:
		variant(anyInt).(*array.Int64Builder).Append(v)
	case uint64:
		variant(anyUint).(*array.Uint64Builder).Append(v)
	case float64:
		variant(anyFloat).(*array.Float64Builder).Append(v)
	case string:
		variant(anyString).(*array.StringBuilder).Append(v)
	case []byte:
		variant(anyBytes).(*array.BinaryBuilder).Append(v)
	case time.Time:
		AppendTime(variant(anyTime), v)
	default:
		text, err := json.Marshal(v)
		if err != nil {
			panic(err)
		}
		variant(anyJSON).(*array.StringBuilder).Append(string(text))
	}
}

// Any undoes [AppendAny].
func Any(a arrow.Array, i int) (v any) {
	union := a.(*array.DenseUnion)
	code := union.ChildID(i)
	a, i = union.Field(code), int(union.ValueOffset(i))
	switch {
	case code == anyTime:
		return Time(a, i)
	case a.IsNull(i):
		return nil
	case code == anyString:
		return Text(a, i)
	case code == anyBytes:
		return Bytes(a, i)
	case code == anyFloat:
		return a.(*array.Float64).Value(i)
	case code != anyJSON:
		return a.GetOneForMarshal(i)
	}
	d := json.NewDecoder(bytes.NewReader([]byte(a.(*array.String).Value(i))))
	d.UseNumber() // so that none is rounded
	if err := d.Decode(&v); err != nil {
		panic(err)
	}
	return v
}

// Offsets returns where the elements of the i-th list or map are, if they are there.
func Offsets(a array.ListLike, i int) (start, end int64) {
	start, end = a.ValueOffsets(i)
	if start < 0 || end < start || end > int64(a.ListValues().Len()) {
		panic(errors.New("a list's offsets lead outside its values"))
	}
	return start, end
}

// A Flush compresses and writes one batch.
type Flush = func(out *Writer, batch arrow.RecordBatch) error

// A Writer writes an IPC file.
type Writer = ipc.FileWriter
