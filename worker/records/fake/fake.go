// Package fake makes up plausible values of any type, for when the user has none.
// The same seed gives the same values on any day.
package fake

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"serbench/support/values"
	"serbench/worker/protocol"
	"serbench/worker/records"
)

// ValuesPerRecord is where a record stops growing, however wide its type.
const ValuesPerRecord = 2000

// Source returns made-up records. constants holds the declared values of named
// scalar types, by import path and name.
func Source[T any](constants map[string][]string) records.Source[T] {
	return func(in protocol.Input) (records.Loaded[T], error) {
		all := make([]T, in.Count)
		notes := Fill(reflect.ValueOf(all), in.Seed, Choices{Constants: constants})
		return records.Loaded[T]{Records: all, Audit: func() ([]string, error) { return notes, nil }}, nil
	}
}

// Choices holds what only the source code can tell about the values of some types.
type Choices struct {
	Constants map[string][]string
	// Implementers are the types that an interface with methods may be given.
	Implementers []reflect.Type
}

// Fill makes up the elements of a slice, and returns notes on what it had to leave zero.
func Fill(slice reflect.Value, seed uint64, choices Choices) (notes []string) {
	f := &filler{Maker: NewMaker(seed), Choices: choices, open: map[reflect.Type]int{}, parsers: map[reflect.Type]parser{}, unfilled: map[string]bool{}}
	for _, record := range slice.Seq2() {
		f.left = ValuesPerRecord
		f.fill(record, "", 1)
	}
	if len(f.unfilled) == 0 {
		return nil
	}
	return []string{"No values could be made up for " + strings.Join(slices.Sorted(maps.Keys(f.unfilled)), ", ") +
		", which stay zero. Use -data to measure them."}
}

type filler struct {
	Maker
	Choices
	parsers  map[reflect.Type]parser
	unfilled map[string]bool // the types that stay zero

	left  int                  // values that the record may still get
	depth int                  // of pointers and collections
	open  map[reflect.Type]int // how often each struct or collection encloses the current value
}

// fill sets v, which is in the field with the given name. If v is a pointer to a
// struct, odds scales its chance of being set.
func (f *filler) fill(v reflect.Value, name string, odds float64) {
	f.left--
	if f.special(v, name) {
		return
	}
	t := v.Type()
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(f.Rand.IntN(2) == 0)
	case v.CanInt():
		v.SetInt(f.Integer(name, t.Bits()-1))
	case v.CanUint():
		v.SetUint(uint64(f.Integer(name, t.Bits())))
	case v.CanFloat():
		v.SetFloat(f.Float(name))
	case v.CanComplex():
		v.SetComplex(complex(f.Float(name), f.Float(name)))
	case kind == reflect.String:
		v.SetString(f.Text(name))
	case kind == reflect.Struct:
		f.structure(v)
	case kind == reflect.Array:
		for i := range v.Len() {
			f.element(v.Index(i), name)
		}
	case kind == reflect.Pointer:
		if !isRecord(t.Elem()) {
			odds = 1
		}
		if f.deeper(t.Elem(), odds) {
			f.element(v, name)
		}
	case kind == reflect.Slice, kind == reflect.Map:
		f.collection(v, name)
	case kind == reflect.Interface && t.NumMethod() == 0:
		v.Set(reflect.ValueOf([]any{f.Text(name), f.Float(name), f.Rand.IntN(2) == 0}[f.Rand.IntN(3)]))
	case kind == reflect.Interface && f.implement(v, name):
	case kind == reflect.Chan && t.ChanDir() == reflect.BothDir:
		v.Set(reflect.MakeChan(t, 0)) // so that a library which skips it is seen to
	case kind == reflect.Func:
		v.Set(reflect.MakeFunc(t, func([]reflect.Value) []reflect.Value { panic("a made-up function was called") }))
	default:
		f.unfilled[t.String()] = true
	}
}

// implement fills an interface that has methods, and reports whether any type has them.
func (f *filler) implement(v reflect.Value, name string) bool {
	fitting := slices.DeleteFunc(slices.Clone(f.Implementers), func(t reflect.Type) bool { return !reflect.PointerTo(t).Implements(v.Type()) })
	if len(fitting) == 0 {
		return false
	}
	t := fitting[f.Rand.IntN(len(fitting))]
	if f.left > 0 && f.open[t] < 2 {
		pointer := reflect.New(reflect.PointerTo(t)).Elem()
		f.element(pointer, name)
		v.Set(pointer)
	}
	return true
}

// special fills the types for which not just any value will do.
func (f *filler) special(v reflect.Value, name string) bool {
	t := v.Type()
	known := f.Constants[t.PkgPath()+"."+t.Name()]
	switch {
	case !v.CanSet(): // an unexported embedded struct
		return v.Kind() != reflect.Struct
	case values.IsTime(t):
		v.Set(reflect.ValueOf(f.Time()).Convert(t))
	case t == reflect.TypeFor[time.Duration]():
		v.SetInt(int64(1+f.Rand.IntN(600_000)) * int64(time.Millisecond))
	case t == reflect.TypeFor[json.Number]():
		v.SetString(strconv.FormatInt(f.Integer(name, 63), 10))
	case t == reflect.TypeFor[json.RawMessage]():
		v.SetBytes(f.object())
	case t == reflect.TypeFor[url.URL]():
		return unmarshal(v, f.Text("URL"))
	case len(known) > 0 && v.Kind() == reflect.String:
		v.SetString(known[f.Rand.IntN(len(known))])
	case len(known) > 0 && v.CanInt():
		n, _ := strconv.ParseInt(known[f.Rand.IntN(len(known))], 10, 64)
		v.SetInt(n)
	case len(known) > 0 && v.CanUint():
		n, _ := strconv.ParseUint(known[f.Rand.IntN(len(known))], 10, 64)
		v.SetUint(n)
	default:
		return f.parsed(v, name)
	}
	// A constant may be a sentinel that the type's own methods refuse.
	return len(known) == 0 || len(values.Forms(t)) == 0 || survives(v) || f.parsed(v, name)
}

func (f *filler) structure(v reflect.Value) {
	f.open[v.Type()]++
	defer func() { f.open[v.Type()]-- }()

	// Many optional structs side by side are usually alternatives.
	fields, alternatives := values.DataFields(v.Type()), 0.0
	for _, field := range fields {
		if field.Type.Kind() == reflect.Pointer && isRecord(field.Type.Elem()) {
			alternatives++
		}
	}
	for _, field := range fields {
		f.fill(v.Field(field.Index[0]), field.Name, min(1, 4/alternatives))
	}
}

// isRecord reports whether t is a struct of fields, and not one value like a time.
func isRecord(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]())
}

// deeper decides whether a pointer or collection gets content of type t. The
// chance falls with depth, which keeps recursive and sprawling types life-sized.
func (f *filler) deeper(t reflect.Type, odds float64) bool {
	for t.Kind() == reflect.Pointer && t.Name() == "" {
		t = t.Elem()
	}
	return f.left > 0 && f.Rand.Float64() < odds*0.9*math.Pow(0.6, float64(f.depth))/float64(1+f.open[t])
}

// element fills a value that is to be there: if it is a pointer, it is not nil.
func (f *filler) element(v reflect.Value, name string) {
	if v.Kind() != reflect.Pointer {
		f.fill(v, name, 1)
		return
	}
	f.depth++
	v.Set(reflect.New(v.Type().Elem()))
	f.element(v.Elem(), name)
	f.depth--

	// Nobody points to a nil slice or map on purpose.
	if to := v.Elem(); to.Kind() == reflect.Slice && to.IsNil() {
		to.Set(reflect.MakeSlice(to.Type(), 0, 0))
	} else if to.Kind() == reflect.Map && to.IsNil() {
		to.Set(reflect.MakeMap(to.Type()))
	}
}

func (f *filler) collection(v reflect.Value, name string) {
	t, n := v.Type(), 0
	if f.deeper(t.Elem(), 1) {
		n = 1 + f.Rand.IntN(max(2, 4-f.depth))
	} else if f.Rand.IntN(2) == 0 {
		return // real data has both nil and empty
	}
	f.depth++
	defer func() { f.depth-- }()

	switch {
	case t.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range n {
			key, elem := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			f.element(key, "")
			f.element(elem, name)
			v.SetMapIndex(key, elem)
		}
	case t.Elem().Kind() == reflect.Uint8:
		v.Set(reflect.MakeSlice(t, 16*n, 16*n))
		for i := range v.Len() {
			v.Index(i).SetUint(uint64(f.Rand.IntN(256)))
		}
	default:
		v.Set(reflect.MakeSlice(t, n, n))
		for i := range n {
			f.element(v.Index(i), name)
		}
	}
}

func (f *filler) object() []byte {
	return fmt.Appendf(nil, `{"id":%d,"label":%q}`, f.Rand.IntN(10_000), f.word())
}
