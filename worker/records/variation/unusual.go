package variation

import (
	"encoding/json"
	"math"
	"reflect"
	"time"

	"serbench/support/values"
)

// An Unusual is a value that libraries are apt to disagree on.
type Unusual struct {
	Name  string
	Value reflect.Value
}

// collect appends the values to all, as values of type t.
func collect[T any](all []Unusual, t reflect.Type, name string, vs ...T) []Unusual {
	for _, v := range vs {
		all = append(all, Unusual{name, reflect.ValueOf(v).Convert(t)})
	}
	return all
}

// TextCases returns the names that [OrdinaryText] gives.
func TextCases() []string {
	return []string{"control characters", "quotes and backslashes", "HTML characters", "text outside ASCII"}
}

// OrdinaryText returns valid strings that a format has to take care with, if a site holds text.
func OrdinaryText(site Site) (all []Unusual) {
	t := site.Type
	isAny := t.Kind() == reflect.Interface && t.NumMethod() == 0
	if t.Kind() != reflect.String && !isAny || t == reflect.TypeFor[json.Number]() {
		return nil
	}
	all = collect(all, t, "control characters", "\x1b[0m\x00\a\v\x7f", "a\tb\r\n\b\f")
	all = collect(all, t, "quotes and backslashes", `"a" \b\`)
	all = collect(all, t, "HTML characters", "<a href='x'>&amp;</a>")
	return collect(all, t, "text outside ASCII", "é 世 🙂 \u2028", "\"\U000e0067\u00a0\"")
}

// UnusualValues returns those for a leaf.
func UnusualValues(site Site) []Unusual {
	t, all := site.Type, OrdinaryText(site)
	if all != nil {
		all = collect(all, t, "invalid UTF-8", "a\xffb")
	}
	switch zero := reflect.Zero(t); {
	case values.IsTime(t):
		at := func(year, nanos int, zone *time.Location) time.Time {
			return time.Date(year, time.December, 31, 23, 59, 59, nanos, zone)
		}
		all = collect(all, t, "an extreme time", time.Time{}, at(1600, 0, time.UTC), at(9999, 999_999_999, time.UTC), at(10_000, 0, time.UTC), at(-1, 0, time.UTC))
		all = collect(all, t, "a time in another zone", at(2024, 120_000_000, time.FixedZone("", -9000)))
	case t == reflect.TypeFor[json.RawMessage]():
		all = collect(all, t, "raw JSON", []byte("{ \"a\" :\n[1.0, \"<\"] }"), []byte("{not JSON"))
	case t == reflect.TypeFor[json.Number]():
		all = collect(all, t, "an extreme number", "123456789012345678901234567890.5")
	case zero.CanInt():
		least := int64(-1) << (t.Bits() - 1)
		all = collect(all, t, "an extreme number", least, ^least)
	case zero.CanUint():
		all = collect(all, t, "an extreme number", ^uint64(0)>>(64-t.Bits()))
	case zero.CanFloat() && !site.IsKey:
		all = collect(all, t, "NaN or infinity", math.NaN(), math.Inf(-1))
		all = collect(all, t, "an extreme number", 0.30000000000000004, 1.234e-7, 1e21, math.MaxFloat32, math.SmallestNonzeroFloat64)
		if t.Bits() == 32 { // these are misread if they are parsed as a float64 first
			all = collect(all, t, "a float32 that is hard to round", float32(7.038531e-26), float32(-7.038531e-26))
		}
		all = collect(all, t, "negative zero", math.Copysign(0, -1))
	case t.Kind() == reflect.Interface && t.NumMethod() == 0 && !site.IsKey:
		all = collect(all, t, "NaN or infinity", math.NaN())
		all = collect[any](all, t, "an extreme number", int64(math.MaxInt64), 1.234e-7)
		all = collect(all, t, "a nil pointer in an any", (*int)(nil))
		all = collect[any](all, t, "a list or map in an any", []any{1.5, nil, "a"}, map[string]any{"k": []any{}})
	}
	return all
}

// EmptyValues returns the ways in which a field of type t can hold nothing.
func EmptyValues(t reflect.Type) []Unusual {
	all := []Unusual{{"a zero value", reflect.Zero(t)}}
	switch t.Kind() {
	case reflect.Slice:
		all = append(all, Unusual{"an empty list or map", reflect.MakeSlice(t, 0, 0)}, Unusual{"a zero element", reflect.MakeSlice(t, 1, 1)})
	case reflect.Map:
		all = append(all, Unusual{"an empty list or map", reflect.MakeMap(t)})
	case reflect.Pointer:
		all = append(all, Unusual{"a pointer to zero", reflect.New(t.Elem())})
	}
	return all
}
