package exportproof

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"time"

	"serbench/support/readback"
	"serbench/support/values"
	"serbench/worker/records/variation"
)

// A trial is an unusual value for one place in a type.
type trial struct {
	hazard readback.Hazard
	value  reflect.Value
}

// trials returns values for a site, of each kind of hazard that it can have.
func trials(site variation.Site) []trial {
	all := trialsOf(site.Type)
	if site.IsElement() || site.IsKey {
		for _, v := range empties(site.Type) {
			all = append(all, trial{readback.ZeroElement, v})
			if values.IsNil(v) {
				all[len(all)-1].hazard = readback.NilElement
			}
		}
	}
	return all
}

// empties returns the zero value of t, and the empty one if that is another.
func empties(t reflect.Type) []reflect.Value {
	switch t.Kind() {
	case reflect.Slice:
		return []reflect.Value{reflect.Zero(t), reflect.MakeSlice(t, 0, 0)}
	case reflect.Map:
		return []reflect.Value{reflect.Zero(t), reflect.MakeMap(t)}
	}
	return []reflect.Value{reflect.Zero(t)}
}

func of[T any](t reflect.Type, h readback.Hazard, examples ...T) (all []trial) {
	for _, v := range examples {
		all = append(all, trial{h, reflect.ValueOf(v).Convert(t)})
	}
	return all
}

func trialsOf(t reflect.Type) []trial {
	switch zero := reflect.Zero(t); {
	case values.IsTime(t):
		return timeTrials(t)
	case t == reflect.TypeFor[json.RawMessage]():
		const depth = 10_000 // as deep as encoding/json writes
		return append(of(t, readback.InvalidJSON, []byte("{not JSON"), []byte("1 2"), []byte{}, []byte("\"a\xffb\""), []byte(`1,"a":2`)),
			of(t, readback.DeepJSON, []byte(strings.Repeat("[", depth)+strings.Repeat("]", depth)), []byte(strings.Repeat("[", 400)+strings.Repeat("]", 400)))...)
	case t == reflect.TypeFor[json.Number]():
		return of(t, readback.OddNumber, "", "text", "123456789012345678901234567890.5", "1e400", "-0.1", "18446744073709551615")
	case t.Kind() == reflect.String:
		return append(of(t, readback.InvalidText, "a\xffb", "\xed\xa0\x80"),
			of(t, readback.SpecialText, "a\x00b", "\x1b[0m\a\v\x7f", "a\tb\r\n\b\f", `"a" \b\`, "<a>&amp;", "é 世 🙂 \u2028", "\"\U000e0067\u00a0\ufffd")...)
	case zero.CanInt():
		least := int64(-1) << (t.Bits() - 1)
		return of(t, readback.LargeInteger, least, ^least, least+1)
	case zero.CanUint():
		most := ^uint64(0) >> (64 - t.Bits())
		return of(t, readback.LargeInteger, most, most/2+1)
	case zero.CanFloat():
		limits := []float64{math.MaxFloat32, math.SmallestNonzeroFloat32}
		if t.Bits() == 64 {
			limits = append(limits, math.MaxFloat64, math.SmallestNonzeroFloat64, 1.2345678901234567e-300)
		}
		return append(of(t, readback.NotFinite, math.NaN(), math.Inf(1), math.Inf(-1)),
			of(t, readback.Fraction, append(limits, 0.30000000000000004, -1.234e-7, 1e21, 123456.78901234567, math.Pi, 1<<62)...)...)
	case t.Kind() == reflect.Pointer:
		all := []trial{{readback.NilPointer, zero}}
		for _, v := range empties(t.Elem()) {
			p := reflect.New(t.Elem())
			p.Elem().Set(v)
			all = append(all, trial{readback.PointerToZero, p.Convert(t)})
		}
		return all
	case t.Kind() == reflect.Interface && t.NumMethod() == 0:
		return anyTrials(t)
	}
	return nil
}

func timeTrials(t reflect.Type) []trial {
	at := func(year, offset int) time.Time {
		return time.Date(year, time.December, 31, 23, 59, 59, 123_456_789, time.FixedZone("", offset))
	}
	all := of(t, readback.ZeroTime, time.Time{})
	all = append(all, of(t, readback.OldTime, at(1679, 0), at(1969, 0), time.Unix(0, 0).UTC(), at(2038, 0), at(2107, 0), at(2260, 0))...)
	all = append(all, of(t, readback.FarTime, time.Time{}.In(time.FixedZone("", -3600)), at(1600, 0), at(2600, 0), at(9999, 0), at(9999, -3600), at(10_000, 0), at(0, 0), at(-1, 0), at(300_000, 0), time.Unix(1<<62, 0).UTC())...)
	return append(all, of(t, readback.OddZone, at(2024, 3208), at(2024, -3208), at(2024, -60), at(2024, -20*60), at(2024, 23*3600), at(2024, 100*3600))...)
}

// anyTrials has the trials of each type that is not [readback.Foreign], and some that are.
func anyTrials(t reflect.Type) (all []trial) {
	for _, plain := range []reflect.Type{reflect.TypeFor[string](), reflect.TypeFor[json.Number](), reflect.TypeFor[float64](), reflect.TypeFor[int64]()} {
		for _, inner := range trialsOf(plain) {
			x := inner.value.Interface()
			all = append(all, of(t, inner.hazard, x, any([]any{x}))...)
			if key, ok := x.(string); ok {
				all = append(all, of(t, inner.hazard, map[string]any{key: "a"})...)
			}
		}
	}
	all = append(all, of[any](t, readback.NilElement, []any{nil, "a"}, map[string]any{"k": nil})...)
	all = append(all, of[any](t, readback.ZeroElement, []any{}, []any(nil), map[string]any{}, map[string]any(nil), map[string]any{"": []any{}})...)
	return append(all, of[any](t, readback.Foreign, []byte("bytes"), []any{[]byte("bytes")}, map[string]any{"k": []byte("bytes")})...)
}
