package fuzz

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"time"
)

// Intact writes random values, of which many are awkward. Each must be refused, or come back equal.
func (p Package[T]) Intact(ordinary T, count int) {
	ways := map[string]func(records []T) (data []byte, read func() ([]T, error), err error){
		"Write": func(records []T) ([]byte, func() ([]T, error), error) {
			var out bytes.Buffer
			err := p.Write(&out, records)
			return out.Bytes(), func() ([]T, error) { return p.Read(bytes.NewReader(out.Bytes()), nil) }, err
		},
	}
	if p.Marshal != nil {
		ways["MarshalBatch"] = func(records []T) ([]byte, func() ([]T, error), error) {
			data, err := p.MarshalBatch(&records)
			return data, func() (back []T, err error) { err = p.UnmarshalBatch(data, &back); return back, err }, err
		}
		ways["Marshal"] = func(records []T) ([]byte, func() ([]T, error), error) {
			data, err := p.Marshal(&records[0])
			return data, func() ([]T, error) { back := []T{*new(T), records[1]}; return back, p.Unmarshal(data, &back[0]) }, err
		}
	}
	try := func(v T, mustWork bool) (accepted bool) {
		for name, write := range ways {
			records := []T{v, ordinary}
			data, read, err := write(records)
			if err != nil && mustWork {
				fail("%s refuses %+v: %v", name, v, err)
			} else if err != nil {
				continue
			}
			back, err := read()
			if err != nil {
				fail("%s accepts what cannot be read: %.300v: %.600q", name, err, data)
			}
			for i := range data { // a value that refers to its input changes too
				data[i] ^= 0x15
			}
			if at := difference(reflect.ValueOf(records), reflect.ValueOf(back)); at != "" {
				fail("%s accepts what reads back changed: %.500s", name, at)
			}
			accepted = true
		}
		return accepted
	}

	var zero T // which has the zero time
	try(zero, true)
	try(ordinary, true)
	m, accepted := maker{rand.New(rand.NewPCG(3, 4))}, 0
	for range count {
		var v T
		if m.fill(reflect.ValueOf(&v).Elem(), 0); try(v, false) {
			accepted++
		}
	}
	if accepted < count/4 {
		fail("only %d of %d values are accepted", accepted, count)
	}
}

// Nests checks the same of values that are deep, and that one which refers to itself is refused.
func (p Package[T]) Nests(chain func(depth int) (T, error), cyclic *T) {
	for _, depth := range []int{10, 49, 140, 290, 310, 990, 1100, 1990, 2100, 9000, 11_000, 200_000} {
		v, _ := chain(depth)
		if data, err := p.Marshal(&v); err != nil && depth < 100 {
			fail("Marshal refuses %d levels: %v", depth, err)
		} else if err == nil && p.Unmarshal(data, new(T)) != nil {
			fail("Marshal accepts %d levels, which Unmarshal refuses", depth)
		}
	}
	if _, err := p.Marshal(cyclic); err == nil || !strings.Contains(err.Error(), "refers to itself") {
		fail("a cycle gives %.200v", err)
	}
}

type maker struct{ *rand.Rand }

// pick returns the first value, or now and then one of the others.
func pick[T any](m maker, usual T, awkward ...T) reflect.Value {
	if m.IntN(12) == 0 {
		usual = awkward[m.IntN(len(awkward))]
	}
	return reflect.ValueOf(&usual).Elem()
}

func (m maker) text() string {
	return pick(m, fmt.Sprint("k", m.IntN(99)), "", "a\xffb", "a\x00b", "é\u2028🙂", "<\"\\\n>", "\ufffd").String()
}

func (m maker) time() time.Time {
	in := func(year, offset int) time.Time {
		return time.Date(year, time.June, 1, 2, 3, 4, 0, time.FixedZone("", offset))
	}
	return pick(m, in(1971+m.IntN(60), 0), time.Time{}, in(1500, 0), in(1900, 3600), in(2500, 0), in(9999, 0), in(12_000, 0), in(-5, 0),
		in(2020, 1172), in(2020, -60), in(2020, 30*3600), time.Unix(0, 0)).Interface().(time.Time)
}

func (m maker) float() float64 {
	return pick(m, float64(m.IntN(999))/4, 0, math.NaN(), math.Inf(-1), math.MaxFloat64, 5e-324, m.NormFloat64(), m.ExpFloat64()*1e25).Float()
}

func (m maker) any(depth int) any {
	switch m.IntN(9 - min(depth, 3)) {
	case 0:
		return nil
	case 1:
		return m.float()
	case 2:
		return pick[any](m, true, []byte("bytes"), m.time(), int8(-3)).Interface()
	case 6, 7:
		return pick[any](m, "flat", []any{m.any(depth + 1), m.any(depth + 1)}, []any{}, map[string]any{m.text(): m.any(depth + 1)}).Interface()
	}
	return m.text()
}

func (m maker) fill(v reflect.Value, depth int) {
	switch t := v.Type(); {
	case t == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(m.time()))
	case t == reflect.TypeFor[json.RawMessage]():
		v.SetBytes([]byte(pick(m, `{"a":1}`, "{\n \"a\": [1,\n2]\n}\n", "{oops", "1 2", "", strings.Repeat("[", 5000)+strings.Repeat("]", 5000)).String()))
	case t.Kind() == reflect.String:
		v.SetString(m.text())
	case v.CanInt():
		v.SetInt(pick[int64](m, m.Int64N(99), 0, math.MinInt64, math.MaxInt64, math.MaxInt32, 1<<53+1).Int())
	case v.CanUint():
		v.SetUint(pick[uint64](m, m.Uint64N(99), 0, math.MaxUint64, 1<<63).Uint())
	case v.CanFloat():
		v.SetFloat(m.float())
	case t.Kind() == reflect.Interface:
		if x := m.any(0); x != nil {
			v.Set(reflect.ValueOf(x))
		}
	case t.Kind() == reflect.Struct:
		for f, field := range v.Fields() {
			if f.IsExported() {
				m.fill(field, depth+1)
			}
		}
	case m.IntN(10) < 2*depth:
	case t.Kind() == reflect.Pointer:
		if v.Set(reflect.New(t.Elem())); m.IntN(12) > 0 {
			m.fill(v.Elem(), depth+1)
		}
	case t.Kind() == reflect.Slice:
		n := m.IntN(3)
		v.Set(reflect.MakeSlice(t, n, n))
		for i := range n {
			if m.IntN(12) > 0 {
				m.fill(v.Index(i), depth-1+m.IntN(2))
			}
		}
	case t.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range m.IntN(3) {
			key, elem := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			m.fill(key, depth)
			m.fill(elem, depth)
			v.SetMapIndex(key, elem)
		}
	}
}

// difference says where got has lost something of was, or returns "". It allows nil for empty, a time in
// another zone or without its fraction, other white space in JSON, and another type in an interface.
func difference(was, got reflect.Value) string {
	differs := func(is bool) string {
		if is {
			return fmt.Sprintf(": %#v became %#v", was, got)
		}
		return ""
	}
	t := was.Type()
	switch {
	case t != got.Type():
		return ""
	case t == reflect.TypeFor[time.Time]():
		return differs(was.Interface().(time.Time).Sub(got.Interface().(time.Time)).Abs() >= time.Second)
	case t == reflect.TypeFor[json.RawMessage]():
		squeeze := func(v reflect.Value) string {
			return strings.TrimSuffix(strings.Join(strings.Fields(string(v.Bytes())), ""), "null")
		}
		return differs(squeeze(was) != squeeze(got))
	case was.CanFloat():
		return differs(was.Float() != got.Float() && !(math.IsNaN(was.Float()) && math.IsNaN(got.Float())))
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Interface:
		if was.IsNil() || got.IsNil() {
			return differs(was.IsNil() != got.IsNil())
		}
		return difference(was.Elem(), got.Elem())
	case t.Kind() == reflect.Struct:
		for f, field := range was.Fields() {
			if !f.IsExported() {
				continue
			}
			if at := difference(field, got.FieldByIndex(f.Index)); at != "" {
				return "." + f.Name + at
			}
		}
		return ""
	case t.Kind() != reflect.Slice && t.Kind() != reflect.Map:
		return differs(!was.Equal(got))
	case was.Len() != got.Len():
		return differs(true)
	}
	for key, elem := range was.Seq2() {
		var other reflect.Value
		if t.Kind() == reflect.Slice {
			other = got.Index(int(key.Int()))
		} else if other = got.MapIndex(key); !other.IsValid() {
			return differs(true)
		}
		if at := difference(elem, other); at != "" {
			return fmt.Sprintf("[%v]%s", key, at)
		}
	}
	return ""
}
