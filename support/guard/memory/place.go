package memory

import (
	"bytes"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"

	"serbench/support/values/fieldnames"
)

// A Place says what a decoder allocates for the values at one place in a Go type.
type Place struct {
	// Type is that of the values, or nil if it is not known.
	Type reflect.Type

	own         int // for a value itself, such as what a pointer points to
	first, each int // for a collection's first element, and for every one
	recopied    int // in the worst place: 1 if any byte of the input may copy all the bytes before it
	elem        *Place
	fields      map[string]*Place // by every key that a library might know them by
	// worst stands in wherever the data does not follow the type. A library may then skip the
	// value, but it may as well match the key in another case, or read a list as a struct.
	worst *Place
}

// A Scale has the places for the three kinds of input, each as a sequence of values.
type Scale struct{ Record, Batch, File *Place }

// NewScale returns the Scale for records of type t, whose keys may come from the given struct tags.
func NewScale(t reflect.Type, tags ...string) Scale {
	worst := new(Place)
	worst.elem, worst.worst = worst, worst
	m := mapper{tags: tags, worst: worst, places: map[reflect.Type]*Place{}}
	batch := m.place(reflect.SliceOf(t))
	for _, p := range m.places {
		worst.own, worst.first, worst.each = max(worst.own, p.own), max(worst.first, p.first), max(worst.each, p.each)
	}
	return Scale{Record: &Place{elem: batch.elem, worst: worst}, Batch: &Place{elem: batch, worst: worst}, File: batch}
}

// Recopying returns the Scale for a decoder that copies a list each time the input adds to it. Its cost
// can be the square of the input's size, so that only short input goes without being weighed.
func (s Scale) Recopying() Scale {
	s.File.worst.recopied = 1
	return s
}

// Heaviest returns the most that one byte of input can cost, anywhere in the type.
func (p *Place) Heaviest() int {
	return max(perSlowDigit+slowNumber/len("1e-100"), PerValue+p.worst.own+p.worst.first+p.worst.each)
}

const (
	// slowNumber is charged for a number in text that strconv cannot parse in its fast way, because it is
	// very large, small or long. Budgets limit time too, and such a number takes ten microseconds.
	slowNumber   = 4000
	perSlowDigit = 100
	// perParsedByte is for text that is not simply kept. It may be folded, repaired and quoted in errors.
	perParsedByte = 80
	longKey       = 256
)

// Text charges for a string at a place, besides its plain copy.
func (b *Budget) Text(at *Place, text []byte) {
	const usualParsed = 64 // bytes, which is enough for a time, an address or an ID
	isString := at.Type != nil && (at.Type.Kind() == reflect.String || at.Type.Kind() == reflect.Interface)
	isCheap := (isString || len(text) <= usualParsed) && utf8.Valid(text)
	if isBytes := at.IsList() && at.Type.Elem().Kind() == reflect.Uint8; !isCheap && !isBytes {
		b.Spend(len(text), perParsedByte)
	}
}

// Number charges for one that is written in decimal.
func (b *Budget) Number(text []byte) {
	const mostFastBytes = 26
	if e := bytes.IndexAny(text, "eE"); len(text) > mostFastBytes || e >= 0 && len(bytes.TrimLeft(text[e+1:], "+-")) > 2 {
		b.Spend(1, slowNumber+perSlowDigit*len(text))
	}
}

// Elem returns the place of a collection's elements.
func (p *Place) Elem() *Place { return p.collection().elem }

// IsList reports whether the place is a slice or an array.
func (p *Place) IsList() bool {
	return p.IsCollection() && p.Type != nil && p.Type.Kind() != reflect.Map
}

// IsCollection reports whether the place is a list or a map of some other type.
func (p *Place) IsCollection() bool { return p.elem != nil && p.elem != p }

// Has reports whether the place is a struct with a field of that key.
func (p *Place) Has(key string) bool { return p.fields[key] != nil }

// RecordSize returns what each of a file's records takes itself, if their number is known beforehand.
func (p *Place) RecordSize() int { return p.each/Growth + p.Elem().own }

func (p *Place) collection() *Place {
	if p.elem == nil {
		return p.worst
	}
	return p
}

// Element charges for the i-th element of a list, and returns its place.
func (b *Budget) Element(of *Place, i int) *Place {
	if i == 0 {
		b.Spend(1, of.collection().first)
	}
	return b.Elements(of, 1)
}

// Elements charges for n elements of collections that are allocated at their full length.
func (b *Budget) Elements(of *Place, n int) *Place {
	of = of.collection()
	b.Spend(n, PerValue+of.each+of.elem.own)
	return of.elem
}

// Member charges for the i-th member of a struct or a map, and returns its place.
func (b *Budget) Member(of *Place, key []byte, i int) *Place {
	if of.fields[string(key)] == nil && (len(key) > longKey || !utf8.Valid(key)) {
		b.Spend(len(key), perParsedByte)
	}
	switch {
	case of.IsList(): // which may take the key and the value for two elements
		b.Element(of, i)
		return b.Elements(of, 1)
	case of.fields == nil:
		return b.Element(of, i)
	}
	return b.Fields(of, string(key), 1)
}

// Fields charges for one field of n structs, and returns its place.
func (b *Budget) Fields(of *Place, key string, n int) *Place {
	p := of.fields[key]
	if p == nil {
		p = of.worst
	}
	b.Spend(n, PerValue+p.own)
	return p
}

type mapper struct {
	tags   []string
	worst  *Place
	places map[reflect.Type]*Place
}

const (
	mapHeader = 48
	mapGroup  = 8 // the slots that a map starts with
)

func (m mapper) place(declared reflect.Type) *Place {
	if p := m.places[declared]; p != nil {
		return p
	}
	p := &Place{Type: declared, worst: m.worst}
	m.places[declared] = p
	for seen := map[reflect.Type]bool{}; p.Type.Kind() == reflect.Pointer && !seen[p.Type]; {
		seen[p.Type] = true
		p.Type = p.Type.Elem()
		p.own += int(p.Type.Size())
	}
	switch t := p.Type; {
	case t == reflect.TypeFor[time.Time]():
		p.own += 160 // for a zone
	case t.Kind() == reflect.Slice:
		// Some libraries start a slice with room for ten.
		p.first, p.each, p.elem = (10-Growth)*int(t.Elem().Size()), Growth*int(t.Elem().Size()), m.place(t.Elem())
	case t.Kind() == reflect.Array:
		p.elem = m.place(t.Elem())
	case t.Kind() == reflect.Map:
		slot := int(t.Key().Size() + t.Elem().Size())
		p.own += mapHeader
		p.first, p.each, p.elem = mapGroup*slot, Growth*slot, m.place(t.Elem())
	case t.Kind() == reflect.Interface:
		const slot = 32 // of a map[string]any
		p.own += mapHeader
		p.first, p.each, p.elem = mapGroup*slot, Growth*slot/2, p
	case t.Kind() == reflect.Struct:
		p.fields = map[string]*Place{}
		m.fields(p, t, map[reflect.Type]bool{})
	}
	return p
}

// fields adds those of t, which is p's own struct or is embedded in it.
func (m mapper) fields(p *Place, t reflect.Type, seen map[reflect.Type]bool) {
	seen[t] = true
	for i := range t.NumField() {
		f := t.Field(i)
		if !f.IsExported() && !f.Anonymous && f.Tag.Get("protobuf") == "" { // a message may keep its data private
			continue
		}
		place := m.place(f.Type)
		if f.Anonymous && place.Type.Kind() == reflect.Struct && !seen[place.Type] {
			p.own += place.own
			m.fields(p, place.Type, seen)
		}
		keys := []string{f.Name, strings.ToLower(f.Name)}
		for _, tag := range m.tags {
			keys = append(keys, fieldnames.Name(f.Tag, tag))
		}
		for _, key := range keys {
			if key != "" {
				m.claim(p, key, place)
			}
		}
	}
}

// claim gives a key to a field. Of two that have it in any case, only the library knows which gets it.
func (m mapper) claim(p *Place, key string, field *Place) {
	for other, place := range p.fields {
		if place != field && strings.EqualFold(other, key) {
			p.fields[other], p.fields[key] = m.worst, m.worst
		}
	}
	if p.fields[key] == nil {
		p.fields[key] = field
	}
}
