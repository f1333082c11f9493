package shapes

import (
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"net/netip"
	"net/url"
	"runtime"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"example.com/shapes/internal/secret"
	"example.com/shapes/other"

	"serbench/worker/check/probe"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// All returns the values.
func All() []probe.Case {
	a, b := Item{"a", 1}, Item{"b", -2}
	noon := time.Date(2024, time.March, 1, 12, 0, 0, 0, time.UTC)
	price := decimal.RequireFromString("1234.56")
	id := uuid.MustParse("f47ac10b-58cc-4372-a567-0e02b2c3d479")
	huge, _ := new(big.Int).SetString("123456789012345678901234567890", 10)
	anonymous := &Anonymous{Many: []struct{ B string }{{"b"}}}
	anonymous.One.A = 1

	var all []probe.Case
	add := func(name unit.Probe, v any) { all = append(all, probe.Case{Name: name, Value: v}) }
	add("numbers_low", &Numbers{
		I: math.MinInt, I8: math.MinInt8, I16: math.MinInt16, I32: math.MinInt32, I64: math.MinInt64,
		F32: -math.MaxFloat32, F64: math.SmallestNonzeroFloat64,
	})
	add("numbers_high", &Numbers{
		true, math.MaxInt, math.MaxInt8, math.MaxInt16, math.MaxInt32, math.MaxInt64,
		math.MaxInt, math.MaxUint8, math.MaxUint16, math.MaxUint32, math.MaxInt64, 0.1, math.MaxFloat64, '世',
	})
	add("numbers_zero", &Numbers{})
	add("text", &Text{"a \"quoted\"\\ <line>\n\t\x01 of 日本語 🙂", []byte{0, 1, 254, 255}})
	add("text_zero", &Text{})
	add("named_scalars", &NamedScalars{
		"red", -3, 0.5, true, Blob{1, 2}, time.Minute, []Color{"a", "b"}, new(Level(4)), map[string]Color{"k": "v"}, new(time.Second),
	})
	add("named_collections", &NamedCollections{Tags{"a"}, Counts{"k": 1}, Pair{1, 2}, []Tags{{"b"}, {"c", "d"}}, &Tags{"e"}})
	add("named_pointer", &NamedPointer{&a})
	add("named_time", &NamedTime{Stamp(noon)})
	add("named_any", &NamedAny{"x"})
	add("named_bytes", &NamedBytes{[]Octet{1, 2, 255}})
	add("enum", &Enum{2, []Suit{0, 3}})
	add("times", &Times{noon, &noon, []time.Time{noon, noon.Add(time.Hour)}, map[string]time.Time{"k": noon}})
	add("times_zero", &Times{})
	add("pointers", &Pointers{new(true), new(7), new(1.5), new("s"), &a})
	add("pointers_nil", &Pointers{})
	add("pointers_to_zero", &Pointers{new(false), new(0), new(0.0), new(""), &Item{}})
	add("pointers_to_collections", &PointersToCollections{&[]int{1}, &map[string]string{"k": "v"}, &[]byte{1}, new(new(5))})
	add("pointers_to_collections_nil", &PointersToCollections{})
	add("lists", &Lists{
		[]bool{true, false}, []int{1, -1, 0}, []int16{300}, []float32{0.25}, []string{"", "a"},
		[][]byte{{1}, {2, 3}}, []Item{a, {}, b}, []*Item{&a, {}},
	})
	add("lists_empty", &Lists{[]bool{}, []int{}, []int16{}, []float32{}, []string{}, [][]byte{}, []Item{}, []*Item{}})
	add("lists_long", &Lists{S: make([]string, 300), T: make([]Item, 17)})
	add("nil_elements", &NilElements{[]*Item{&a, nil}, []*int{nil, new(0), new(1)}, []*string{new(""), nil}, map[string]*Item{"k": nil}})
	add("nested", &Nested{
		[][][]float64{{{1, 2}, {3}}, nil, {{}}}, []map[string]int{{"k": 1}, {}}, map[string][]string{"k": {"a"}, "none": nil},
		map[string]map[string]Item{"k": {"j": a}}, [][]*Item{{&a}, {&b}},
	})
	add("arrays", &Arrays{[3]int{1, 0, 3}, [4]byte{1, 2, 3, 4}, [2]string{"a", ""}, [2]Item{a, b}, [2][2]int8{{1, 2}, {3, 4}}, [][2]byte{{5, 6}}})
	add("arrays_zero", &Arrays{})
	add("maps", &Maps{
		map[string]string{"": "", "a \"b\"\n": "c"}, map[string]int64{"k": -1}, map[string]Item{"a": a, "b": b},
		map[string]*Item{"a": &a, "b": &b}, map[string][]byte{"k": {1}},
	})
	add("int_keys", &IntKeys{map[int]string{-1: "a", 0: "b"}, map[uint8]Item{255: a}})
	add("named_keys", &NamedKeys{map[Color]int{"red": 1}, map[Level]string{-2: "low"}})
	add("text_keys", &TextKeys{map[Suit]int{1: 2}, map[netip.Addr]string{netip.MustParseAddr("192.0.2.1"): "a"}})
	add("odd_keys", &OddKeys{map[bool]int{true: 1, false: 2}, map[float64]string{1.5: "a"}, map[Item]int{a: 1, b: 2}})
	add("any_scalars", &Anys{"s", []any{true, 1.5, 42, int64(-7), uint8(9), "", 0.0, false}, map[string]any{"k": 1}})
	add("any_nil", &Anys{nil, []any{nil}, map[string]any{"k": nil}})
	add("any_nested", &Anys{One: map[string]any{"list": []any{1.0, map[string]any{"k": "v"}, []any{}}, "map": map[string]any{}}})
	add("any_typed", &Anys{[]string{"a"}, []any{Color("red"), float32(0.5)}, map[string]any{"k": map[string]int{"n": 1}}})
	add("any_bytes_and_time", &Anys{Many: []any{[]byte{1, 2}, noon}})
	add("recursive", &Node{"a", &Node{Name: "b", Next: &Node{Name: "c"}}, []Node{{Name: "d", Children: []Node{{Name: "e"}}}}, map[string]*Node{"f": {Name: "f"}}})
	add("recursive_map", &RecursiveMap{Tree{"a": {"b": {}}}})
	add("mutually_recursive", &Ping{[]Pong{{1, &Ping{[]Pong{{N: 2}}}}}})
	add("embedded", &Embedded{a, "x"})
	add("embedded_pointer", &EmbeddedPointer{&a, "x"})
	add("embedded_pointer_nil", &EmbeddedPointer{nil, "x"})
	add("embedded_unexported", &EmbeddedUnexported{base{"i"}, "x"})
	add("embedded_shadowed", &Shadowing{base{"i"}, 1})
	add("url", &Link{&url.URL{Scheme: "https", User: url.User("u"), Host: "example.com"}})
	add("anonymous", anonymous)
	add("empty_struct", &Empty{N: 1, Set: map[string]struct{}{"k": {}}})
	add("generic", &Generic{page[int]{[]int{1}, new(2)}, page[other.Item]{[]other.Item{{Weight: 1}}, &other.Item{Weight: 2}}})
	add("private", &Private{3, []part{{1}}, &secret.Note{Text: "t"}, other.Line()})
	add("clashing_names", &Clash{a, other.Item{Weight: 1}, 2, 3, "s", true, 4, 5, []string{"t"}, 6, 7, "n"})
	add("tagged", &Tagged{Renamed: "r", Quoted: 1 << 60, Skipped: "s"})
	add("decimals", &Decimals{price, &price, []decimal.Decimal{price.Neg()}, map[string]decimal.Decimal{"k": price}})
	add("uuids", &UUIDs{id, []uuid.UUID{id, {}}})
	add("big_ints", &BigInts{*huge, big.NewInt(-5)})
	add("addresses", &Addresses{netip.MustParseAddr("2001:db8::1")})
	add("addresses_zero", &Addresses{})
	add("raw_json", &Raw{json.RawMessage(`{"a":[1,"b"]}`)})
	add("long_number", &LongNumber{"123456789012345678901234567890.5"})
	add("func", &WithFunc{1, func() {}})
	add("interface", &WithInterface{time.Second})
	add("complex", &WithComplex{1 + 2i})
	for _, c := range slices.Clone(all) {
		if c.Name != "lists_long" {
			all = append(all, probe.Case{Name: "truncated_" + c.Name, Value: c.Value, Check: truncated(c.Value)})
		}
	}
	return all
}

// truncated gives the decoder every proper prefix of the value's bytes. A panic or a
// large allocation is an error, and a prefix that is accepted a change.
func truncated(value any) func(probe.Trial) (protocol.Verdict, error) {
	return func(t probe.Trial) (v protocol.Verdict, _ error) {
		data, err := t.Encode()
		if err != nil {
			return v, nil // the plain case reports it
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for n := range len(data) {
			if _, err := t.Decode(data[:n], value); err == nil {
				v.Findings = finding.List{{Kind: finding.Loss, Path: "prefix", Cause: "accepted"}}
			}
			// A length that is overwritten with ones must not be believed.
			damaged := slices.Concat(data[:n], []byte{0xff, 0xff, 0xff, 0x7f}, data[min(n+4, len(data)):])
			_, _ = t.Decode(damaged, value)
		}
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 100<<20 {
			return v, errors.New("it allocated from a length that it had not checked")
		}
		return v, nil
	}
}
