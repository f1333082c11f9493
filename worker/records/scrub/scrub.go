// Package scrub makes copies of records that keep what many of them share, and nothing that is one
// record's own. A compression dictionary is trained on those, because it is committed to a repository.
package scrub

import (
	"encoding/json"
	"fmt"
	"hash/maphash"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"serbench/support/values"
)

// Common is how many records must have a value for it to be kept.
const Common = 10

// A Scrubber knows which values are common among some records.
type Scrubber struct {
	seed   maphash.Seed
	counts map[uint64]count // by the hash of a value, or of one end of a text
	record int32            // that is being counted; 0 once they all have been
	rng    *rand.Rand
	// shown is what JSON writes of the value that is being visited, if a method of its type decides that.
	shown *string
}

type count struct{ records, last int32 }

// New counts the values in records.
func New[T any](records []T) *Scrubber {
	s := &Scrubber{seed: maphash.MakeSeed(), counts: map[uint64]count{}, rng: rand.New(rand.NewPCG(0, 0))}
	for i := range records {
		s.record++
		s.visit(reflect.ValueOf(new(values.Clone(records[i]))).Elem())
	}
	s.record = 0
	return s
}

// Copy returns a record with a random value of the same form for each that is rare, and with zero
// for whatever JSON hides.
func Copy[T any](s *Scrubber, record T) *T {
	c := new(values.Clone(record))
	s.visit(reflect.ValueOf(c).Elem())
	return c
}

// isCommon reports whether enough records have a value. While they are being counted, it counts
// this one, and reports true.
func (s *Scrubber) isCommon(kind byte, value string) bool {
	key := maphash.String(s.seed, value) + uint64(kind)
	c := s.counts[key]
	if s.record != 0 && c.last != s.record {
		s.counts[key] = count{c.records + 1, s.record}
	}
	return s.record != 0 || c.records >= Common
}

// isRare reports whether some records have a value, but too few.
func (s *Scrubber) isRare(kind byte, value string) bool {
	records := s.counts[maphash.String(s.seed, value)+uint64(kind)].records
	return 0 < records && records < Common
}

// visit scrubs the addressable v in place.
func (s *Scrubber) visit(v reflect.Value) {
	t := v.Type()
	switch {
	case v.IsZero():
	case t == reflect.TypeFor[json.RawMessage]():
		s.rawJSON(v)
	case values.IsTime(t):
		s.time(v)
	case values.IsOpaque(t):
		if text, err := values.Forms(t)[0](v); err != nil || s.isHidden(strings.Trim(string(text), `"`)) || !s.isCommon('o', string(text)) {
			v.SetZero()
		}
	case s.shown == nil && marshalsItself(t) && !v.CanInt() && !v.CanUint():
		text, _ := json.Marshal(v.Addr().Interface()) // if that fails, nothing is shown
		s.shown = new(string(text))
		s.byKind(v)
		s.shown = nil
	default:
		s.byKind(v)
	}
}

func marshalsItself(t reflect.Type) bool {
	return t.Kind() != reflect.Array && values.Marshals(t)
}

// isHidden reports whether a type's own method leaves a value out of its JSON, or masks it.
func (s *Scrubber) isHidden(value string) bool {
	if s.shown == nil {
		return false
	}
	quoted, _ := json.Marshal(value) // a string cannot fail
	return !strings.Contains(*s.shown, string(quoted[1:len(quoted)-1]))
}

func (s *Scrubber) byKind(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(!s.isHidden("true"))
	case kind == reflect.String:
		v.SetString(s.text(v.String(), v.Type() == reflect.TypeFor[json.Number]()))
	case v.CanInt(), v.CanUint(), v.CanFloat():
		s.number(v)
	case kind == reflect.Pointer:
		s.visit(v.Elem())
	case kind == reflect.Interface:
		v.Set(s.copyOf(v.Elem()))
	case kind == reflect.Map:
		m := reflect.MakeMapWithSize(v.Type(), v.Len())
		for _, key := range sortedKeys(v) { // so that the random values are the same each time
			if elem := v.MapIndex(key); elem.IsValid() && key.Interface() != nil {
				m.SetMapIndex(s.copyOf(reflect.ValueOf(values.Clone(key.Interface()))), s.copyOf(elem)) // a record's copy shares its keys
			}
		}
		v.Set(m)
	case (kind == reflect.Slice || kind == reflect.Array) && v.Type().Elem().Kind() == reflect.Uint8:
		s.bytes(v.Bytes())
	case kind == reflect.Slice, kind == reflect.Array:
		for i := range v.Len() {
			s.visit(v.Index(i))
		}
	case kind == reflect.Struct:
		s.fields(v)
	default:
		v.SetZero()
	}
}

func (s *Scrubber) copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	s.visit(c)
	return c
}

func (s *Scrubber) fields(v reflect.Value) {
	isClosed := values.IsClosedMessage(v.Type())
	for f, field := range v.Fields() {
		switch {
		case isClosed && f.Name == "XXX_presence": // which says which fields are set
		case values.IsData(f) && (f.IsExported() || f.Type.Kind() == reflect.Struct), isClosed && strings.HasPrefix(f.Name, values.ClosedFieldPrefix):
			s.visit(values.Settable(field))
		default:
			values.Settable(field).SetZero()
		}
	}
}

func (s *Scrubber) rawJSON(v reflect.Value) {
	dec := json.NewDecoder(strings.NewReader(string(v.Bytes())))
	dec.UseNumber()
	var content any
	if dec.Decode(&content) != nil {
		content = nil
	}
	s.visit(reflect.ValueOf(&content).Elem())
	text, _ := json.Marshal(content) // if that fails, it is null
	v.SetBytes(text)
}

func sortedKeys(m reflect.Value) []reflect.Value {
	return slices.SortedFunc(m.Seq(), func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
}
