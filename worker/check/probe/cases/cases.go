// Package cases holds the probes that every library is put through. Each shape
// has a type of its own, so that a library which refuses one is still tried on
// the others.
package cases

import (
	"fmt"
	"math"
	"time"

	"serbench/worker/check/probe"
	"serbench/worker/unit"
)

//revive:disable:exported Each type is its own description.

type (
	Slice         struct{ V []int }
	Map           struct{ V map[string]int }
	Bytes         struct{ V []byte }
	IntPointer    struct{ V *int }
	StructPointer struct{ V *Int64 }
	Pointers      struct{ V []*Int64 }
	Int64         struct{ V int64 }
	Uint64        struct{ V uint64 }
	AnyMap        struct{ V map[string]any }
	Float         struct{ V float64 }
	Time          struct{ V time.Time }
	String        struct{ V string }
	IntMap        struct{ V map[int]string }
	Old           struct {
		ID   int64
		Name string
	}
	New struct {
		ID    int64
		Name  string
		Added string
	}
	Chain struct {
		N    int
		Next *Chain
	}
	Fork        struct{ Left, Right *Fork }
	Collections struct {
		Items []Old
		ByKey map[string]Old
		Text  string
	}
)

// All returns the probes in the order in which they are shown.
func All() []probe.Case {
	noon := time.Date(2024, time.March, 1, 12, 0, 0, 0, time.UTC)
	nanos := noon.Add(123456789)
	inAny := func(v any) *AnyMap { return &AnyMap{map[string]any{"k": v}} }
	return []probe.Case{
		{Name: unit.EmptySlice, Value: &Slice{[]int{}}},
		{Name: unit.NilSlice, Value: &Slice{}},
		{Name: unit.EmptyMap, Value: &Map{map[string]int{}}},
		{Name: unit.NilMap, Value: &Map{}},
		{Name: "empty_bytes", Value: &Bytes{[]byte{}}},
		{Name: "nil_bytes", Value: &Bytes{}},
		{Name: "ptr_to_zero_int", Value: &IntPointer{new(0)}},
		{Name: "ptr_to_zero_struct", Value: &StructPointer{&Int64{}}},
		{Name: "nil_ptr", Value: &IntPointer{}},
		{Name: "nil_elem_in_ptr_slice", Value: &Pointers{[]*Int64{{1}, nil, {2}}}},
		{Name: "int64_max", Value: &Int64{math.MaxInt64}},
		{Name: "int64_min", Value: &Int64{math.MinInt64}},
		{Name: "uint64_max", Value: &Uint64{math.MaxUint64}},
		{Name: "any_int", Value: inAny(42)},
		{Name: "any_int64_above_2^53", Value: inAny(int64(1<<53 + 1))},
		{Name: "any_slice", Value: inAny([]any{"x", true})},
		{Name: "any_nested_map", Value: inAny(map[string]any{"x": "y"})},
		{Name: "nan", Value: &Float{math.NaN()}},
		{Name: "pos_inf", Value: &Float{math.Inf(1)}},
		{Name: "neg_zero", Value: &Float{math.Copysign(0, -1)}},
		{Name: "float_17_digits", Value: &Float{0.30000000000000004}},
		{Name: "time_nanos", Value: &Time{nanos}},
		{Name: "time_zone_offset", Value: &Time{time.Date(2024, time.March, 1, 12, 0, 0, 0, time.FixedZone("IST", 19800))}},
		{Name: "time_zero", Value: &Time{}},
		{Name: "time_year_10000", Value: &Time{noon.AddDate(10000-2024, 0, 0)}},
		{Name: "invalid_utf8", Value: &String{"a\xffb"}},
		{Name: "nul_in_string", Value: &String{"a\x00b"}},
		{Name: "map_int_keys", Value: &IntMap{map[int]string{1: "a", -2: "b"}}},
		{Name: "slice_200000", Value: &Slice{make([]int, 200_000)}},
		{Name: "depth_50", Value: chain(50)},
		{Name: unit.Deterministic, Value: keys(20), Check: probe.Trial.Deterministic},
		{Name: unit.AliasString, Value: &String{"a string of some length"}, Check: probe.Trial.Unaliased},
		{Name: unit.AliasBytes, Value: &Bytes{[]byte("bytes of some length")}, Check: probe.Trial.Unaliased},
		{Name: unit.AliasAny, Value: &AnyMap{map[string]any{"some key": "some value"}}, Check: probe.Trial.Unaliased},
		{Name: "time_nanos_host_TZ_Tokyo", Value: &Time{nanos}, Check: probe.Trial.InTokyo},
		{Name: "time_zero_host_TZ_Tokyo", Value: &Time{}, Check: probe.Trial.InTokyo},
		{Name: unit.FieldAdded, Value: &Old{7, "a"}, Check: probe.ReadAs(&New{7, "a", ""})},
		{Name: unit.FieldRemoved, Value: &New{7, "a", "b"}, Check: probe.ReadAs(&Old{7, "a"})},
		{Name: unit.FalseLengths, Value: &Collections{[]Old{{7, "a"}}, map[string]Old{"k": {8, "b"}}, "c"}, Check: probe.Trial.FalseLengths},
		{Name: unit.EndlessNesting, Value: &Fork{}, Check: probe.EndlessNesting(spine)},
		{Name: unit.SharedOffsets, Value: &Fork{}, Check: probe.Trial.SharedOffsets},
	}
}

func chain(depth int) *Chain {
	var c *Chain
	for n := range depth {
		c = &Chain{N: n + 1, Next: c}
	}
	return c
}

func spine(depth int) any {
	var f *Fork
	for range depth {
		f = &Fork{Left: f}
	}
	return f
}

func keys(n int) *Map {
	m := &Map{map[string]int{}}
	for i := range n {
		m.V[fmt.Sprint("key", i)] = i
	}
	return m
}
