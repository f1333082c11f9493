package column

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// Generated code reads the arrays that it writes. This file makes those of another writer's: it
// finds columns by name, and converts a value only where that keeps it as it is.

// names lists those of some fields, at every depth.
func names(fields []arrow.Field) (all []string) {
	for _, f := range fields {
		all = append(all, f.Name)
		if nested, ok := f.Type.(arrow.NestedType); ok {
			all = append(all, names(nested.Fields())...)
		}
	}
	return all
}

// conform returns a batch's columns as the wanted fields have them.
func conform(batch arrow.RecordBatch, wanted []arrow.Field) []arrow.Array {
	columns := make([]arrow.Array, len(wanted))
	for i, f := range wanted {
		from := batch.Column(find(batch.Schema().Fields(), f.Name, f.Name))
		if columns[i] = from; isSame(from.DataType(), f.Type) {
			continue
		}
		b := array.NewBuilder(memory.DefaultAllocator, f.Type)
		copyValue := copier(from, b, f.Name)
		for row := range from.Len() {
			copyValue(row)
		}
		columns[i] = b.NewArray()
	}
	return columns
}

// isSame is [arrow.TypeEqual], which does not look at the names in a list's or a map's structs.
func isSame(a, b arrow.DataType) bool {
	return arrow.TypeEqual(a, b) && slices.Equal(names([]arrow.Field{{Type: a}}), names([]arrow.Field{{Type: b}}))
}

func find(fields []arrow.Field, name, path string) int {
	named := func(f arrow.Field) bool { return f.Name == name }
	i := slices.IndexFunc(fields, named)
	if i < 0 {
		panic(fmt.Errorf("the file has no column %s", path))
	}
	if slices.ContainsFunc(fields[i+1:], named) {
		panic(fmt.Errorf("the file has two columns called %s", path))
	}
	return i
}

// copier returns a function that appends one of an array's values to a builder.
func copier(from arrow.Array, to array.Builder, path string) func(i int) {
	if from.DataType().ID() == arrow.NULL {
		return func(int) { to.AppendNull() }
	}
	copyValue := valueCopier(from, to, path)
	if copyValue == nil {
		panic(fmt.Errorf("the column %s is of type %s, which cannot be read as %s", path, from.DataType(), to.Type()))
	}
	return func(i int) {
		if from.IsNull(i) {
			to.AppendNull()
		} else if !copyValue(i) {
			panic(fmt.Errorf("the column %s has a value that does not fit %s", path, to.Type()))
		}
	}
}

// valueCopier is [copier] for values that are not null. Its function reports whether one fits.
func valueCopier(from arrow.Array, to array.Builder, path string) func(i int) bool {
	switch to := to.(type) {
	case *array.BooleanBuilder:
		return sameValues(from, to.Append)
	case *array.StringBuilder:
		return sameValues(from, to.Append)
	case *array.BinaryBuilder:
		return sameValues(from, to.Append)
	case *array.TimestampBuilder:
		return times(from, to)
	case *array.StructBuilder:
		return structs(from, to, path)
	case *array.MapBuilder:
		return maps(from, to, path)
	case *array.ListBuilder:
		return lists(from, to, path)
	case *array.DenseUnionBuilder:
		if arrow.TypeEqual(from.DataType(), to.Type()) {
			return func(i int) bool { AppendAny(to, Any(from, i)); return true }
		}
		return nil
	}
	return numbers(from, to)
}

func sameValues[T any](from arrow.Array, add func(T)) func(int) bool {
	values, ok := from.(interface{ Value(int) T })
	if !ok {
		return nil
	}
	return func(i int) bool { add(values.Value(i)); return true }
}

func times(from arrow.Array, to *array.TimestampBuilder) func(int) bool {
	stamps, ok := from.(*array.Timestamp)
	if !ok {
		return nil
	}
	unit := from.DataType().(*arrow.TimestampType).Unit
	scale := arrow.Timestamp(unit.Multiplier())
	return func(i int) bool {
		switch n := stamps.Value(i); {
		case n.ToTime(unit).IsZero():
			to.AppendNull()
		case n > math.MaxInt64/scale || n < math.MinInt64/scale:
			return false
		default:
			to.Append(n * scale)
		}
		return true
	}
}

func structs(from arrow.Array, to *array.StructBuilder, path string) func(int) bool {
	a, ok := from.(*array.Struct)
	if !ok {
		return nil
	}
	var fields []func(int)
	for i, f := range to.Type().(*arrow.StructType).Fields() {
		inner := path + "." + f.Name
		fields = append(fields, copier(a.Field(find(a.DataType().(*arrow.StructType).Fields(), f.Name, inner)), to.FieldBuilder(i), inner))
	}
	return func(i int) bool {
		to.Append(true)
		for _, copyField := range fields {
			copyField(i)
		}
		return true
	}
}

func maps(from arrow.Array, to *array.MapBuilder, path string) func(int) bool {
	a, ok := from.(*array.Map)
	if !ok {
		return nil
	}
	return elements(a, to.Append, copier(a.Keys(), to.KeyBuilder(), path+"[]"), copier(a.Items(), to.ItemBuilder(), path+"[]"))
}

func lists(from arrow.Array, to *array.ListBuilder, path string) func(int) bool {
	if id := from.DataType().ID(); id != arrow.LIST && id != arrow.LARGE_LIST {
		return nil
	}
	a := from.(array.ListLike)
	return elements(a, to.Append, copier(a.ListValues(), to.ValueBuilder(), path+"[]"))
}

func elements(a array.ListLike, open func(bool), parts ...func(int)) func(int) bool {
	return func(i int) bool {
		open(true)
		for j, end := Offsets(a, i); j < end; j++ {
			for _, copyPart := range parts {
				copyPart(int(j))
			}
		}
		return true
	}
}

type number interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

func numbers(from arrow.Array, to array.Builder) func(int) bool {
	switch a := from.(type) {
	case *array.Int8:
		return numbersOf(a.Value, to)
	case *array.Int16:
		return numbersOf(a.Value, to)
	case *array.Int32:
		return numbersOf(a.Value, to)
	case *array.Int64:
		return numbersOf(a.Value, to)
	case *array.Uint8:
		return numbersOf(a.Value, to)
	case *array.Uint16:
		return numbersOf(a.Value, to)
	case *array.Uint32:
		return numbersOf(a.Value, to)
	case *array.Uint64:
		return numbersOf(a.Value, to)
	case *array.Float32:
		return numbersOf(a.Value, to)
	case *array.Float64:
		return numbersOf(a.Value, to)
	}
	return nil
}

func numbersOf[F number](value func(int) F, to array.Builder) func(int) bool {
	switch b := to.(type) {
	case *array.Int8Builder:
		return exactly(value, b.Append)
	case *array.Int16Builder:
		return exactly(value, b.Append)
	case *array.Int32Builder:
		return exactly(value, b.Append)
	case *array.Int64Builder:
		return exactly(value, b.Append)
	case *array.Uint8Builder:
		return exactly(value, b.Append)
	case *array.Uint16Builder:
		return exactly(value, b.Append)
	case *array.Uint32Builder:
		return exactly(value, b.Append)
	case *array.Uint64Builder:
		return exactly(value, b.Append)
	case *array.Float32Builder:
		return exactly(value, b.Append)
	case *array.Float64Builder:
		return exactly(value, b.Append)
	}
	return nil
}

func exactly[F, T number](value func(int) F, add func(T)) func(int) bool {
	return func(i int) bool {
		x := value(i)
		y := T(x)
		add(y)
		// Converting there and back is not enough: it can wrap around, or saturate, both ways.
		return F(y) == x && float64(y) == float64(x) || math.IsNaN(float64(x)) && math.IsNaN(float64(y))
	}
}

var errOffsets = errors.New("the file's values overlap")

// checkOffsets refuses an array whose elements share their values, so that a few could stand for very many.
func checkOffsets(a arrow.Array) {
	switch a := a.(type) {
	case *array.String:
		ascending(a.Len(), a.ValueOffset64)
	case *array.LargeString:
		ascending(a.Len(), a.ValueOffset64)
	case *array.Binary:
		ascending(a.Len(), a.ValueOffset64)
	case *array.LargeBinary:
		ascending(a.Len(), a.ValueOffset64)
	case array.ListLike:
		for i := range a.Len() {
			Offsets(a, i)
		}
		checkOffsets(a.ListValues())
	case *array.Struct:
		for i := range a.NumField() {
			checkOffsets(a.Field(i))
		}
	case *array.DenseUnion:
		next := make([]int32, a.NumFields())
		for i := range a.Len() {
			if a.ValueOffset(i) < next[a.ChildID(i)] {
				panic(errOffsets)
			}
			next[a.ChildID(i)] = a.ValueOffset(i) + 1
		}
		for i := range a.NumFields() {
			checkOffsets(a.Field(i))
		}
	}
}

func ascending(n int, offset func(int) int64) {
	for i := 1; i < n; i++ {
		if offset(i) < offset(i-1) {
			panic(errOffsets)
		}
	}
}

// isEarlier reports whether a file has the columns that an earlier export wrote, under their names then.
func isEarlier(schema *arrow.Schema, earlier []string) bool {
	return slices.Contains(earlier, strings.Join(names(schema.Fields()), ","))
}
