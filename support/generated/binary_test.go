// The support packages are tested from here, so that no test is copied with them.
package generated

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/twmb/avro"

	"serbench/support/generated/column"
	"serbench/support/generated/concat"
	"serbench/support/generated/convert"
	"serbench/support/generated/datum"
	"serbench/support/generated/flat"
	"serbench/support/generated/raise"
	"serbench/support/generated/wire"
)

var noon = time.Date(2024, time.March, 1, 12, 0, 0, 5, time.UTC)

// raised returns what f panics with.
func raised(f func()) (err error) {
	defer raise.Recover(&err)
	f()
	return nil
}

func TestRaise(t *testing.T) {
	if err := raised(func() { raise.Must(1, io.EOF) }); !errors.Is(err, io.EOF) {
		t.Errorf("an error became %v", err)
	}
	if err := raised(func() { panic("text") }); err == nil || err.Error() != "text" {
		t.Errorf("a panic became %v", err)
	}
}

func TestWireVarintsAreEncodingBinarys(t *testing.T) {
	for _, n := range []int64{0, -1, 63, 64, -65, math.MaxInt64, math.MinInt64} {
		data := binary.AppendVarint(nil, n)
		r := wire.Reader{Data: data}
		if got := r.Varint(); got != n || r.Close() != nil || wire.VarintSize(n) != len(data) {
			t.Errorf("%d is read as %d, and sized at %d for %d", n, got, wire.VarintSize(n), len(data))
		}
	}
}

func TestWireBelievesNoLengthPastItsData(t *testing.T) {
	r := wire.Reader{Data: []byte{200, 1, 'a'}}
	if got := r.View(); len(got) > 0 || r.Close() == nil {
		t.Errorf("got %q", got)
	}
}

func TestConcatReadsAcrossItsBuffer(t *testing.T) {
	want := []string{"a", strings.Repeat("b", 600_000), "c"}
	var file bytes.Buffer
	if err := concat.Write(&file, want, func(s *string) ([]byte, error) { return wire.AppendText(nil, *s), nil }); err != nil {
		t.Fatal(err)
	}
	next := func(data []byte, s *string) ([]byte, error) {
		r := wire.Reader{Data: data}
		*s = string(r.View())
		rest := r.Data
		r.Data = nil
		return rest, r.Close()
	}
	if got, err := concat.Read(iotest.HalfReader(bytes.NewReader(file.Bytes())), nil, next); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %d records, %v", len(got), err)
	}
	if _, err := concat.Read(bytes.NewReader(file.Bytes()[:file.Len()-1]), nil, next); err == nil {
		t.Error("a file that is cut short was accepted")
	}
}

func TestWiden(t *testing.T) {
	type color string
	var s convert.Status
	got := []any{s.Widen(int8(-1)), s.Widen(uint(math.MaxUint32)), s.Widen(color("red")), s.Widen([]int{1}), s.Widen(map[color]bool{"k": true})}
	if want := []any{int64(-1), int64(math.MaxUint32), "red", []any{1}, map[string]any{"k": true}}; s.Err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, s.Err)
	}
	if s.Widen(struct{}{}); !errors.Is(s.Err, errors.ErrUnsupported) {
		t.Errorf("a struct gave %v", s.Err)
	}
}

func TestDatumTakesAllOfItsBytes(t *testing.T) {
	long := avro.MustParse(`"long"`)
	if data, err := datum.Encode(long, int64(-2)); err != nil || !bytes.Equal(data, []byte{3}) {
		t.Errorf("-2 is %v, %v", data, err)
	}
	if err := datum.Decode(long, []byte{3, 0}, new(int64)); err == nil {
		t.Error("a trailing byte was accepted")
	}
}

func TestDatumUnwrapsNestedValues(t *testing.T) {
	var got any = map[string]any{"List": []any{"a", map[string]any{"Uint": int64(-1)}}}
	if datum.Unwrap(&got); !reflect.DeepEqual(got, []any{"a", uint64(math.MaxUint64)}) {
		t.Errorf("got %#v", got)
	}
}

func TestFlatChecksWhatItFollows(t *testing.T) {
	b := flat.Borrow()
	text := b.CreateString("hello")
	b.StartObject(1)
	b.PrependUOffsetTSlot(0, text, 0)
	b.Finish(b.EndObject())
	data := flat.Release(b)

	read := func() (text string, err error) {
		defer flat.Recover(&err)
		root := flat.Root(data, new(flat.Budget))
		return root.Text(root.Field(0)), nil
	}
	if got, err := read(); got != "hello" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	data[bytes.Index(data, []byte("hello"))-1] = 0x7f // the top of its length
	if _, err := read(); err == nil {
		t.Error("a length past the data was believed")
	}
}

func TestAColumnOfAnyKeepsItsValues(t *testing.T) {
	want := []any{nil, true, int64(-1), uint64(math.MaxUint64), 1.5, "s", []byte{1}, noon, []any{"x"}}
	var file bytes.Buffer
	fields := []arrow.Field{column.Field("v", column.AnyType())}
	if err := column.Write(&file, want, "zstd", fields, func(b []array.Builder, v *any) { column.AppendAny(b[0], *v) }, (*column.Writer).Write); err != nil {
		t.Fatal(err)
	}
	in := io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len()))
	got, err := column.Read(in, nil, nil, nil, func(columns []arrow.Array, row int, v *any) { *v = column.Any(columns[0], row) })
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}
