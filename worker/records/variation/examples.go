package variation

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	"serbench/support/values"
	"serbench/worker/panics"
)

// Examples returns up to n different values for a site, none of them zero: first one
// from the records, which the type is sure to accept, and then made-up ones.
func (s *Set) Examples(site Site, n int) []reflect.Value {
	var examples []reflect.Value
	add := func(v reflect.Value) {
		same := func(o reflect.Value) bool { return reflect.DeepEqual(o.Interface(), v.Interface()) }
		if !v.IsZero() && !slices.ContainsFunc(examples, same) {
			examples = append(examples, v)
		}
	}
	for _, record := range s.Small {
		if v, ok := find(record, site.steps); ok {
			add(v)
			break
		}
	}
	for i := 0; i < n && len(examples) < n; i++ {
		add(filled(s.model, site.Type, i))
	}
	return examples
}

// filled returns the i-th made-up value of type t. In a struct, all but the pointers and
// collections are filled. It is zero if none can be made.
func filled(m values.Model, t reflect.Type, i int) reflect.Value {
	v := reflect.New(t).Elem()
	fill(m, v, i, true)
	return v
}

func fill(m values.Model, v reflect.Value, i int, outermost bool) {
	n, t := i+1, v.Type()
	switch kind := t.Kind(); {
	case values.IsTime(t):
		v.Set(reflect.ValueOf(time.Date(2024, time.March, n, 12, 0, 0, 0, time.UTC)).Convert(t))
	case t == reflect.TypeFor[json.Number]():
		v.SetString(strconv.Itoa(n))
	case t == reflect.TypeFor[json.RawMessage]():
		v.SetBytes([]byte(strconv.Itoa(n)))
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(int64(n))
	case v.CanUint():
		v.SetUint(uint64(n))
	case v.CanFloat():
		v.SetFloat(float64(n) + 0.5)
	case v.CanComplex():
		v.SetComplex(complex(float64(n), 1))
	case kind == reflect.String:
		v.SetString(fmt.Sprint("text", n))
	case kind == reflect.Interface && t.NumMethod() == 0:
		v.Set(reflect.ValueOf(fmt.Sprint("text", n)))
	case isLeaf(m, t) && parse(v, n):
	case isLeaf(m, t) && kind == reflect.Slice:
		v.Set(reflect.MakeSlice(t, 4, 4))
		fill(m, v.Index(0), i, false)
	case kind == reflect.Array && t.Len() > 0:
		fill(m, v.Index(0), i, false)
	case kind == reflect.Struct && !isLeaf(m, t):
		for _, f := range m.Fields(t) {
			if f.IsData && !f.IsExtra {
				f.Update(v, func(field reflect.Value) { fill(m, field, i, false) })
			}
		}
	case kind == reflect.Slice && outermost:
		v.Set(reflect.MakeSlice(t, n, n))
	case kind == reflect.Map && outermost:
		v.Set(reflect.MakeMap(t))
		v.SetMapIndex(filled(m, t.Key(), i), reflect.Zero(t.Elem()))
	}
}

// parse sets a value whose insides are its own affair, such as a decimal or an address,
// from the first kind of text that it takes.
func parse(v reflect.Value, n int) bool {
	for _, format := range []string{
		"%d", "192.0.2.%d", "192.0.2.%d/32", "192.0.2.1:%d", "00000000-0000-4000-8000-%012d", "2024-03-%02d",
		"2024-03-%02dT12:00:00Z", "%ds", "1.0.%d", "https://example.com/%d",
	} {
		text := fmt.Sprintf(format, n)
		err := panics.Catch(func() error {
			switch p := v.Addr().Interface().(type) {
			case encoding.TextUnmarshaler, json.Unmarshaler:
				if json.Unmarshal([]byte(strconv.Quote(text)), p) == nil {
					return nil
				}
				return json.Unmarshal([]byte(text), p)
			case encoding.BinaryUnmarshaler:
				return p.UnmarshalBinary([]byte(text))
			}
			return nil
		})
		if err == nil && !v.IsZero() {
			return true
		}
		v.SetZero()
	}
	return false
}
