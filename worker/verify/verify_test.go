package verify

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/google/go-cmp/cmp"

	"serbench/worker/codec"
	"serbench/worker/protocol"
)

// kinds compares two values in a field V, and returns "path kind" for each change,
// with a ! for a loss.
func kinds[T any](was, got T) string {
	type record struct{ V T }
	var c Comparer
	Compare(&c, &record{was}, &record{got})
	var found []string
	for _, change := range c.Changes() {
		found = append(found, change.Path+" "+change.Kind+map[bool]string{true: "!"}[change.Lossy])
	}
	return strings.Join(found, ", ")
}

type cents struct{ n int }

func (c cents) MarshalText() ([]byte, error) { return fmt.Append(nil, c.n), nil }
func (*cents) UnmarshalText([]byte) error    { return nil }

// partial marshals only its Name, though it has more.
type partial struct {
	Name, Extra string
	a, b        int
}

func (p partial) MarshalText() ([]byte, error) { return []byte(p.Name), nil }
func (*partial) UnmarshalText([]byte) error    { return nil }

// set lists itself in a new order each time.
type set struct{ m map[int]bool }

func (s set) MarshalText() ([]byte, error) {
	return fmt.Append(nil, slices.Collect(maps.Keys(s.m)), rand.Int()), nil
}
func (*set) UnmarshalText([]byte) error { return nil }

type tree struct {
	Name        string
	Left, Right *tree
}

func TestKinds(t *testing.T) {
	type link struct{ URL string }
	type hidden struct {
		Kept    int
		Ignored int `json:"-"`
		private int
	}
	type pair struct {
		Key   string
		Value any
	}
	noon := time.Date(2024, 3, 1, 12, 0, 0, 500, time.UTC)
	ist := noon.In(time.FixedZone("IST", 19800))
	for i, c := range []struct{ got, want string }{
		{kinds(1, 1), ""},
		{kinds(1, 2), "V value!"},
		{kinds("a", ""), "V dropped!"},
		{kinds(math.NaN(), math.NaN()), ""},
		{kinds(math.NaN(), 1), "V value!"},
		{kinds(math.Copysign(0, -1), 0), "V negative-zero!"},
		{kinds(0.1, float64(float32(0.1))), "V number-precision!"},
		{kinds([]int{}, nil), "V empty-to-nil"},
		{kinds(nil, map[string]int{}), "V nil-to-empty"},
		{kinds([]int{1}, nil), "V dropped!"},
		{kinds([]int{1}, []int{1, 2}), "V length!"},
		{kinds([]byte{1}, []byte{2}), "V value!"},
		{kinds([]link{{"a"}}, []link{{"b"}}), "V[].URL value!"},
		{kinds(map[string]int{"a": 1}, map[string]int{"b": 1}), "V map-key!"},
		{kinds(map[time.Time]int{noon: 1}, map[time.Time]int{ist: 1}), ""},
		{kinds(new(0), nil), "V pointer-to-nil!"},
		{kinds(nil, new(0)), "V nil-to-value!"},
		{kinds(noon, noon.Truncate(time.Second)), "V time-precision!"},
		{kinds(noon, noon.Add(time.Hour)), "V value!"},
		{kinds(ist, noon), "V time-zone"},
		{kinds(ist, noon.In(time.FixedZone("", 19800))), "V zone-name"},
		{kinds(hidden{1, 2, 3}, hidden{Kept: 1}), ""},
		{kinds(cents{5}, cents{}), "V dropped!"},
		{kinds(partial{"n", "e", 1, 2}, partial{Name: "n"}), "V.Extra dropped!"},
		{kinds(set{map[int]bool{1: true, 2: true}}, set{map[int]bool{2: true, 1: true}}), ""},
		{kinds(url.UserPassword("a", "b"), &url.Userinfo{}), "V dropped!"},
		{kinds(big.NewInt(7), new(big.Int).SetBytes([]byte{0, 0, 7})), ""},
		{kinds(json.RawMessage(`{"a": 1}`), json.RawMessage(`{"a":1}`)), "V representation"},
		{kinds(json.RawMessage(`{"a":1}`), json.RawMessage(`{"a":2}`)), "V value!"},
		{kinds(json.Number("1.50"), json.Number("1.5")), "V representation"},
		{kinds[any](42, 42.0), "V dynamic-type"},
		{kinds[any](float32(0.1), 0.1), "V dynamic-type"},
		{kinds[any](int64(1<<53+1), float64(1<<53)), "V number-precision!"},
		{kinds[any](-1, uint64(math.MaxUint64)), "V value!"},
		{kinds[any](1, "1"), "V type!"},
		{kinds[any]([]byte("a"), "YQ=="), "V type!"},
		{kinds[any](0, nil), "V dropped!"},
		{kinds[any]([]string{"a"}, []any{"a"}), "V dynamic-type"},
		{kinds[any]([]string{"a"}, []any{"b"}), "V value!, V dynamic-type"},
		{kinds[any](map[string]any{"k": "v"}, map[any]any{"k": "v"}), "V dynamic-type"},
		{kinds[any](map[string]any{"k": "v"}, []pair{{"k", "w"}}), "V value!, V dynamic-type"},
		{kinds(tree{Left: &tree{Right: &tree{Name: "a"}}}, tree{Left: &tree{Right: &tree{Name: "b"}}}), "V.Name value!"},
	} {
		if c.got != c.want {
			t.Errorf("case %d: got %q, want %q", i+1, c.got, c.want)
		}
	}
}

func TestOwnTagLeavesAFieldOut(t *testing.T) {
	type record struct {
		A int `msgpack:"-"`
	}
	for tag, want := range map[string]int{"msgpack": 0, "json": 1} {
		c := Comparer{Tag: tag}
		if Compare(&c, &record{1}, &record{}); len(c.Changes()) != want {
			t.Errorf("with tag %s: got %v", tag, c.Changes())
		}
	}
}

func TestChangesCountRecordsAndShowTheDifference(t *testing.T) {
	long := strings.Repeat("x", 200)
	var c Comparer
	Compare(&c, &[]string{long + "a\x1b", "b"}, &[]string{long + "z", "c"})
	Compare(&c, &[]string{"same"}, &[]string{"same"})
	Compare(&c, &[]string{"d"}, &[]string{"e"})
	changes := c.Changes()
	if len(changes) != 1 || changes[0].Records != 2 {
		t.Fatalf("got %+v, want one change in 2 records", changes)
	}

	c = Comparer{}
	Compare(&c, new(long+"a\x1b"), new(long+"z"))
	want := protocol.Change{Path: "(record)", Kind: "value", Lossy: true, Records: 1, Was: `…xxxxxxxxxxxxxxxxa\x1b"`, Got: `…xxxxxxxxxxxxxxxxz"`}
	if diff := cmp.Diff([]protocol.Change{want}, c.Changes()); diff != "" {
		t.Error(diff)
	}
}

func TestContract(t *testing.T) {
	encode := func(v *[]string) ([]byte, error) { return []byte((*v)[0]), nil }
	decode := func(data []byte, v *[]string) error { *v = []string{string(data)}; return nil }
	shared := make([]byte, 3)
	for name, c := range map[string]struct {
		codec.Codec[[]string]
		err           string
		lossy, copied bool
	}{
		"sound": {Codec: codec.Codec[[]string]{Marshal: encode, Unmarshal: decode}},
		"panics": {err: "decode record 1: panic: boom", Codec: codec.Codec[[]string]{
			Marshal: encode, Unmarshal: func([]byte, *[]string) error { panic("boom") },
		}},
		"errs": {err: "encode record 1: no", Codec: codec.Codec[[]string]{
			Marshal: func(*[]string) ([]byte, error) { return nil, errors.New("no") },
		}},
		"aliases its input": {copied: true, Codec: codec.Codec[[]string]{
			Marshal:   encode,
			Unmarshal: func(data []byte, v *[]string) error { *v = []string{unsafe.String(&data[0], len(data))}; return nil },
		}},
		"overwrites its input": {copied: true, Codec: codec.Codec[[]string]{
			Marshal:   encode,
			Unmarshal: func(data []byte, v *[]string) error { defer clear(data); return decode(data, v) },
		}},
		"keeps its output": {lossy: true, Codec: codec.Codec[[]string]{
			Marshal:   func(v *[]string) ([]byte, error) { return append(shared[:0], (*v)[0]...), nil },
			Unmarshal: decode,
		}},
		"changes the value to match": {lossy: true, Codec: codec.Codec[[]string]{
			Marshal:   func(v *[]string) ([]byte, error) { (*v)[0] = "new"; return encode(v) },
			Unmarshal: decode,
		}},
	} {
		v, err := Judge("", func(cmp *Comparer, copying bool) error {
			_, err := RoundTrips(c.CopyingIf(copying), [][]string{{"one"}, {"two"}}, func(was, got *[]string) { Compare(cmp, was, got) })
			return err
		})
		if err != nil {
			v = Failure(err)
		}
		if v.Err != c.err || v.NeedsCopy != c.copied || (len(v.Changes) > 0) != c.lossy {
			t.Errorf("a codec that %s: got %+v", name, v)
		}
	}
}

func TestMissingRecordsAreNoticed(t *testing.T) {
	var c Comparer
	Slices(&c, &[]int{1, 2, 3}, &[]int{1, 2})
	if got := c.Changes(); len(got) != 1 || !got[0].Lossy || got[0].Was != "3" || got[0].Got != "2" {
		t.Errorf("got %+v", got)
	}
}

func TestAccessIsChecked(t *testing.T) {
	records := []struct{ ID int }{{1}, {2}}
	for want, ids := range map[string][]int64{"<nil>": {1, 2}, "access to ID: read 3 for 2": {1, 3}, "access to ID: 1 values for 2 records": {1}} {
		err := Access(protocol.Verdict{}, func() (reflect.Value, error) { return reflect.ValueOf(ids), nil }, records, []string{"ID"})
		if got := strings.NewReplacer("int64(", "", "int(", "", ")", "").Replace(fmt.Sprint(err)); got != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
