package variation

import (
	"math"
	"reflect"
	"time"

	"serbench/support/values"
)

// Full returns addressable records in which every leaf is filled: one with ordinary values,
// each other than its neighbours', and some with the extremes that a narrower type would
// lose. The zero record comes last. A leaf is left as it was if works refuses its value.
func (s *Set) Full(works func(record reflect.Value) bool) []reflect.Value {
	ordinary := s.fillAll(s.Small[0], works, func(site Site, i int) reflect.Value {
		if len(values.Forms(site.Type)) > 0 && !values.IsTime(site.Type) {
			return append(s.Examples(site, 1), reflect.Value{})[0]
		}
		return filled(s.model, site.Type, i%100)
	})
	all := []reflect.Value{ordinary}
	for variant := range 3 {
		all = append(all, s.fillAll(ordinary, works, func(site Site, i int) reflect.Value { return extreme(site, variant, i) }))
	}
	if zero := reflect.New(s.root).Elem(); works(zero) {
		all = append(all, zero)
	}
	return all
}

// fillAll returns a copy of record with a value at every leaf for which there is a valid one.
func (s *Set) fillAll(record reflect.Value, works func(reflect.Value) bool, value func(site Site, i int) reflect.Value) reflect.Value {
	// Most records work, so leaves are only tried in smaller groups once one doesn't.
	var fill func(from, to int)
	fill = func(from, to int) {
		next := record
		for i := from; i < to; i++ {
			if v := value(s.Leaves[i], i); v.IsValid() {
				next = Host{s.Leaves[i], next, true}.With(v).Elem()
			}
		}
		if works(next) {
			record = next
		} else if half := (from + to) / 2; half > from {
			fill(from, half)
			fill(half, to)
		}
	}
	fill(0, len(s.Leaves))
	return record
}

// extreme returns one of three values at the edge of the i-th leaf's type, or no value.
func extreme(site Site, variant, i int) reflect.Value {
	t := site.Type
	var all [3]any
	switch zero := reflect.Zero(t); {
	case values.IsTime(t):
		all = [3]any{time.Date(2200, 1, 2, 3, 4, 5, 999_999_999, time.UTC), time.Date(1900, 1, 2, 3, 4, 5, 0, time.UTC), time.Unix(1, 0).UTC()}
	case len(values.Forms(t)) > 0 || t.Kind() == reflect.String && t.PkgPath() != "":
		return reflect.Value{} // not every value is one of its own
	case t.Kind() == reflect.Bool:
		return reflect.ValueOf(i>>variant&1 == 1).Convert(t)
	case zero.CanInt():
		least := int64(-1) << (t.Bits() - 1)
		all = [3]any{^least, least, -1}
	case zero.CanUint():
		most := ^uint64(0) >> (64 - t.Bits())
		all = [3]any{most, most / 2, 1}
	case zero.CanFloat():
		all = [3]any{math.MaxFloat32, -0.30000000000000004, 1e-7}
	case t.Kind() == reflect.String:
		all = [3]any{"é \"世\"\n<🙂>", "12", "YQ=="}
	case t.Kind() == reflect.Interface && t.NumMethod() == 0 && !site.IsKey:
		all = [3]any{int64(1<<53 + 1), time.Unix(1, 0).UTC(), []any{map[string]any{"k": 1.5}, []byte{0xff}}}
	default:
		return reflect.Value{}
	}
	return reflect.ValueOf(all[variant]).Convert(t)
}
