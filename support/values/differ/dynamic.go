package differ

import (
	"encoding/json"
	"math"
	"math/big"
	"reflect"

	"serbench/support/values"
)

// acrossTypes compares the contents of two interfaces that hold different
// types. The change is harmless only if all the information is still there.
func (c *Comparer) acrossTypes(was, got reflect.Value) {
	if isIndirect(was) || isIndirect(got) {
		c.indirect(was, got)
		return
	}
	if pairs, ok := asMap(got); ok && was.Kind() == reflect.Map {
		c.report(dynamicType, was, got)
		c.maps(was, pairs)
		return
	}

	w, wasNumber := exactNumber(was)
	g, gotNumber := exactNumber(got)
	switch {
	case was.Kind() == reflect.String && got.Kind() == reflect.String && was.String() == got.String(),
		was.Kind() == reflect.Bool && got.Kind() == reflect.Bool && was.Bool() == got.Bool(),
		was.CanFloat() && sameFloat(was, got):
		c.report(dynamicType, was, got)
	case wasNumber && gotNumber && w.Cmp(g) != 0:
		c.numbers(w, g, was, got)
	case wasNumber && gotNumber && isNegativeZero(was) != isNegativeZero(got):
		c.report(negativeZero, was, got)
	case wasNumber && gotNumber:
		c.report(dynamicType, was, got)
	case isList(was) && isList(got):
		c.report(dynamicType, was, got)
		c.lists(was, got)
	case values.IsTime(was.Type()) && values.IsTime(got.Type()):
		c.report(dynamicType, was, got)
		c.times(was, got)
	default:
		c.report(otherType, was, got)
	}
}

// indirect looks through a pointer or interface that one side has.
func (c *Comparer) indirect(was, got reflect.Value) {
	switch {
	case values.IsNil(was) && values.IsNil(got):
		c.report(dynamicType, was, got)
	case isIndirect(was) && was.IsNil():
		c.report(nilToValue, was, got)
	case isIndirect(got) && got.IsNil():
		c.report(dropped, was, got)
	default:
		if was.Kind() == reflect.Pointer || got.Kind() == reflect.Pointer {
			c.report(dynamicType, was, got)
		}
		c.compare(direct(was), direct(got))
	}
}

// numbers reports two unequal numbers, telling rounding from a wrong value.
func (c *Comparer) numbers(w, g *big.Rat, was, got reflect.Value) {
	x, _ := w.Float64()
	y, _ := g.Float64()
	if math.Abs(x-y) <= math.Abs(x)*1e-5 && (was.CanFloat() || got.CanFloat() || x == y) {
		c.report(numberPrecision, was, got)
	} else {
		c.differs(was, got)
	}
}

// exactNumber returns the value of any finite number without rounding it.
func exactNumber(v reflect.Value) (*big.Rat, bool) {
	switch {
	case v.CanInt():
		return new(big.Rat).SetInt64(v.Int()), true
	case v.CanUint():
		return new(big.Rat).SetUint64(v.Uint()), true
	case v.CanFloat():
		r := new(big.Rat).SetFloat64(v.Float())
		return r, r != nil
	case v.Type() == reflect.TypeFor[json.Number]():
		return new(big.Rat).SetString(v.String())
	}
	return nil, false
}

// sameFloat reports whether got still gives was at was's own width: JSON turns
// float32(0.1) into float64(0.1), from which the original is recovered.
func sameFloat(was, got reflect.Value) bool {
	w := was.Float()
	var g float64
	switch {
	case got.Type() == reflect.TypeFor[json.Number]():
		g, _ = json.Number(got.String()).Float64()
	case got.CanFloat():
		g = got.Float()
	default:
		return false
	}
	if was.Kind() == reflect.Float32 {
		g = float64(float32(g))
	}
	return math.Float64bits(w) == math.Float64bits(g) || math.IsNaN(w) && math.IsNaN(g)
}

func isNegativeZero(v reflect.Value) bool {
	return v.CanFloat() && v.Float() == 0 && math.Signbit(v.Float())
}

// asMap returns v if it is a map, or the map that it spells as an ordered list
// of {Key string; Value any}, as BSON's documents do.
func asMap(v reflect.Value) (reflect.Value, bool) {
	if v.Kind() != reflect.Slice {
		return v, v.Kind() == reflect.Map
	}
	type pair = struct {
		Key   string
		Value any
	}
	if elem := v.Type().Elem(); elem.Kind() != reflect.Struct || !elem.ConvertibleTo(reflect.TypeFor[pair]()) {
		return v, false
	}
	m := make(map[string]any, v.Len())
	for _, e := range v.Seq2() {
		m[e.Field(0).String()] = e.Field(1).Interface()
	}
	return reflect.ValueOf(m), true
}

func isList(v reflect.Value) bool {
	return v.Kind() == reflect.Slice || v.Kind() == reflect.Array
}

func isIndirect(v reflect.Value) bool {
	return v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface
}

func direct(v reflect.Value) reflect.Value {
	if isIndirect(v) {
		return v.Elem()
	}
	return v
}
