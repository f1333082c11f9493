package fit

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"serbench/support/guard/arrowguard"
	"serbench/support/guard/memory"
)

// Check returns an error if the library would misread one of a file's columns. A column that the type
// lacks is ignored, and one that the file lacks is zero, as when a field has been removed or added.
func (l Layout) Check(f *parquet.File) error {
	c := checker{file: f, copies: memory.NewBudget(int(f.Size()), memory.Allowance)}
	if text, ok := f.Lookup("ARROW:schema"); ok {
		message, _ := base64.StdEncoding.DecodeString(text) // damage shows as no durations
		c.durations = arrowguard.CoarseDurations(message)
	}
	if err := c.group(f.Schema(), l.Schema, nil); err != nil {
		return err
	}
	if c.matched == 0 && len(f.Schema().Fields()) > 0 {
		return errors.New("the file has none of the type's columns")
	}
	return nil
}

type checker struct {
	file    *parquet.File
	matched int
	// durations names the columns whose unit is only in the metadata of Arrow's writer.
	durations []string
	copies    *memory.Budget // for the values that a dictionary repeats
}

func (c *checker) group(theirs, ours parquet.Node, path []string) error {
	for _, f := range theirs.Fields() {
		i := slices.IndexFunc(ours.Fields(), func(o parquet.Field) bool { return o.Name() == f.Name() })
		if i < 0 {
			continue
		}
		if err := c.node(f, ours.Fields()[i], append(slices.Clip(path), f.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) node(theirs, ours parquet.Node, path []string) error {
	name := strings.Join(path, ".")
	switch {
	case isList(theirs) && ours.Repeated():
		return fmt.Errorf(`the column %s is a LIST, which can only be read into a field with the tag parquet:",list"`, name)
	case theirs.Repeated() != ours.Repeated(), theirs.Leaf() != ours.Leaf(), isList(theirs) != isList(ours), isMap(theirs) != isMap(ours):
		return fmt.Errorf("the column %s has another structure than its field", name)
	case theirs.Leaf():
		c.matched++
		return c.leaf(theirs.Type(), ours.Type(), path)
	case theirs.Repeated() && len(path) > 1 && len(ours.Fields()) == 1 && ours.Fields()[0].Name() == "element", isList(theirs), isMap(theirs):
		// These levels are the format's own, so one of another name is not a field that was removed.
		if a, b := theirs.Fields(), ours.Fields(); len(a) != 1 || a[0].Name() != b[0].Name() {
			return fmt.Errorf("the column %s has other levels than the Parquet specification names", name)
		}
	}
	return c.group(theirs, ours, path)
}

func logical[T any](t parquet.Type) (annotation T, ok bool) {
	if lt := t.LogicalType(); lt != nil {
		annotation, ok = lt.Value.(T)
	}
	return annotation, ok
}

func isList(n parquet.Node) bool { _, ok := logical[*format.ListType](n.Type()); return ok }
func isMap(n parquet.Node) bool  { _, ok := logical[*format.MapType](n.Type()); return ok }

func (c *checker) leaf(theirs, ours parquet.Type, path []string) error {
	name := strings.Join(path, ".")
	if slices.Contains(c.durations, path[len(path)-1]) {
		return fmt.Errorf("the column %s is a duration in another unit than nanoseconds; cast it to duration[ns] first", name)
	}
	fits, convertible := conversion(theirs, ours)
	if !convertible {
		return fmt.Errorf("the column %s is of type %s, which cannot be read as %s", name, theirs, ours)
	}
	column, _ := c.file.Schema().Lookup(path...)
	for i, rows := range c.file.RowGroups() {
		chunk := rows.ColumnChunks()[column.ColumnIndex]
		check := fits
		// Each use of a dictionary's entry is a copy of it. Only the values tell how much that is.
		if m := c.file.Metadata().RowGroups[i].Columns[column.ColumnIndex].MetaData; theirs.Kind() == parquet.ByteArray && hasDictionary(m) {
			check = func(v parquet.Value) bool { return c.copies.Spend(len(v.ByteArray()), 1) }
		}
		if check == nil {
			continue
		}
		if ok, err := every(chunk, check); err != nil || c.copies.Err() != nil {
			return errors.Join(err, c.copies.Err())
		} else if !ok {
			return fmt.Errorf("the column %s has a value that does not fit %s", name, ours)
		}
	}
	return nil
}

func hasDictionary(m format.ColumnMetaData) bool {
	return m.DictionaryPageOffset != 0 || slices.Contains(m.Encoding, format.RLEDictionary)
}

// conversion reports whether the library converts one type to the other. fits is set if that is
// right only for some values.
func conversion(theirs, ours parquet.Type) (fits func(parquet.Value) bool, convertible bool) {
	theirTime, isTime := logical[*format.TimestampType](theirs)
	ourTime, wantsTime := logical[*format.TimestampType](ours)
	_, isNull := logical[*format.NullType](theirs)
	switch {
	case isTime && wantsTime:
		// The library goes through nanoseconds.
		from, to := nanoseconds(theirTime), nanoseconds(ourTime)
		if from == 1 && to == 1 {
			return nil, true
		}
		return func(v parquet.Value) bool {
			return v.Int64() >= math.MinInt64/from && v.Int64() <= math.MaxInt64/from && v.Int64()*from%to == 0
		}, true
	case theirs.String() == ours.String() && theirs.Kind() == ours.Kind(), isText(theirs) && isText(ours):
		return nil, true
	case isNull:
		return func(parquet.Value) bool { return false }, true
	case theirs.Kind() == parquet.Float && ours.Kind() == parquet.Double:
		return nil, true
	case theirs.Kind() == parquet.Double && ours.Kind() == parquet.Float:
		return func(v parquet.Value) bool {
			return float64(float32(v.Double())) == v.Double() || math.IsNaN(v.Double())
		}, true
	}
	from, isInteger := integer(theirs)
	to, wantsInteger := integer(ours)
	return func(v parquet.Value) bool {
		n := v.Int64()
		if theirs.Kind() == parquet.Int32 {
			n = int64(v.Int32())
		}
		if !from.IsSigned || !to.IsSigned { // the library extends the sign bit of either
			if n < 0 {
				return false
			} else if !to.IsSigned {
				return n>>to.BitWidth == 0
			}
		}
		return n>>(to.BitWidth-1) == n>>63
	}, isInteger && wantsInteger
}

func nanoseconds(t *format.TimestampType) int64 {
	switch t.Unit.Value.(type) {
	case *format.MilliSeconds:
		return 1e6
	case *format.MicroSeconds:
		return 1e3
	}
	return 1
}

func isText(t parquet.Type) bool {
	_, isDecimal := logical[*format.DecimalType](t)
	return t.Kind() == parquet.ByteArray && !isDecimal
}

// integer returns the width and sign of a type that is a plain integer.
func integer(t parquet.Type) (format.IntType, bool) {
	if n, ok := logical[*format.IntType](t); ok {
		return *n, true
	}
	plain := t.LogicalType() == nil || t.LogicalType().Value == nil
	if t.Kind() == parquet.Int32 {
		return format.IntType{BitWidth: 32, IsSigned: true}, plain
	}
	return format.IntType{BitWidth: 64, IsSigned: true}, plain && t.Kind() == parquet.Int64
}

// every reports whether all of a column's values that are not null pass a test.
func every(chunk parquet.ColumnChunk, passes func(parquet.Value) bool) (bool, error) {
	values, buf := parquet.NewColumnChunkValueReader(chunk), make([]parquet.Value, 256)
	defer values.Close()
	for {
		n, err := values.ReadValues(buf)
		if slices.ContainsFunc(buf[:n], func(v parquet.Value) bool { return !v.IsNull() && !passes(v) }) {
			return false, nil
		}
		if errors.Is(err, io.EOF) {
			return true, nil
		} else if err != nil {
			return false, err
		}
	}
}
