package differ

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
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
	want := Change{Path: "(record)", Kind: "value", Lossy: true, Records: 1, Record: 1, Was: `…xxxxxxxxxxxxxxxxa\x1b"`, Got: `…xxxxxxxxxxxxxxxxz"`}
	if diff := cmp.Diff([]Change{want}, c.Changes()); diff != "" {
		t.Error(diff)
	}
}
