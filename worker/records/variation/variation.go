// Package variation makes records that differ from one another in a single field.
//
// They answer questions that the user's records cannot, since those may never fill the field: is it written
// at all, and what becomes of an edge case in it? The package lists every place in a type as a [Site], and
// can put a value at one without changing the record that it starts from.
package variation

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"

	"serbench/support/values"
	"serbench/support/values/fieldnames"
)

// A Set holds the places in a type, and small copies of some of its records.
type Set struct {
	// Leaves are the values that have no parts to vary, and Fields every struct field.
	// Both include what tags hide, and go from the outermost in.
	Leaves, Fields []Site
	// All has the collections, their elements and the pointers too.
	All []Site
	// Extensions has a made-up string extension for each type of message that allows one.
	Extensions []Site
	// Small holds records whose lists and maps are cut to one element, so that they
	// are quick to encode and always give the same bytes.
	Small []reflect.Value

	model       values.Model
	root        reflect.Type
	withPrivate bool
}

// smallRecords is enough to have seen all but the rare fields filled.
const smallRecords = 100

// New returns the Set for a slice of records, which must not be empty.
func New(m values.Model, records reflect.Value, seed uint64) *Set {
	return newSet(m, records, seed, false)
}

// NewWithPrivate is [New] with sites for the unexported fields too, which a team's own codec may store.
func NewWithPrivate(m values.Model, records reflect.Value, seed uint64) *Set {
	return newSet(m, records, seed, true)
}

func newSet(m values.Model, records reflect.Value, seed uint64, withPrivate bool) *Set {
	s := &Set{model: m, root: records.Type().Elem(), withPrivate: withPrivate}
	rng := rand.New(rand.NewPCG(seed, 3))
	order := rng.Perm(records.Len())
	for i := range smallRecords {
		s.Small = append(s.Small, s.shrunk(records.Index(order[i%len(order)]), rng))
	}
	s.findSites(s.heldTypes(records))
	return s
}

// A Site is one place in a type.
type Site struct {
	Type reflect.Type
	// Via holds the struct fields on the way to it.
	Via []Via
	// IsKey is set for the keys of a map.
	IsKey bool

	model     values.Model
	steps     []step
	path      string
	marshaled bool
}

// A Via is a struct field, and the path that ends in it.
type Via struct {
	reflect.StructField
	Path string
}

// Path names the site's field, as in Lines[].Tags.
func (s Site) Path() string {
	if len(s.Via) == 0 {
		return values.WholeRecord
	}
	return s.Via[len(s.Via)-1].Path
}

// HiddenBy returns the outermost field on the way that one of tags marks with "-".
func (s Site) HiddenBy(tags []string) (Via, bool) {
	for _, f := range s.Via {
		if slices.ContainsFunc(tags, func(tag string) bool { return fieldnames.Hides(f.Tag, tag) }) {
			return f, true
		}
	}
	return Via{}, false
}

// IsElement reports whether the site is an element of a list, or a value of a map.
func (s Site) IsElement() bool {
	return len(s.steps) > 0 && slices.Contains([]stepKind{intoElement, intoValue}, s.steps[len(s.steps)-1].kind)
}

// Inside reports whether the site's type, or one on the way to it, is among those that is chooses.
func (s Site) Inside(is func(reflect.Type) bool) bool {
	return is(s.Type) || slices.ContainsFunc(s.steps, func(next step) bool { return is(next.typ) })
}

// Context is the same for two sites that no codec is likely to tell apart. They have the same type,
// the same kinds of collection and pointer on the way, and the same options in their field's tags.
func (s Site) Context() string {
	var way []stepKind
	for _, next := range s.steps {
		way = append(way, next.kind)
	}
	var options []string
	if len(s.Via) > 0 {
		options = tagOptions.FindAllString(string(s.Via[len(s.Via)-1].Tag), -1)
	}
	return fmt.Sprint(s.Type, slices.Compact(way), options)
}

var tagOptions = regexp.MustCompile(`,[^"]*|\w+:"-"`)

// PassesMarshaler reports whether a type on the way to the site, or its own, has a method that
// writes it as JSON or text.
func (s Site) PassesMarshaler() bool { return s.marshaled }

type stepKind int

const (
	intoField stepKind = iota
	intoPointer
	intoElement // the first of a slice or an array
	intoValue   // of a map's one entry
	intoKey
	intoInterface
)

type step struct {
	kind  stepKind
	field values.Field
	typ   reflect.Type // of what it leads to
}

func (s Site) then(next step, path string) Site {
	s.Type, s.path = next.typ, s.path+path
	s.marshaled = s.marshaled || values.Marshals(next.typ)
	s.steps = append(slices.Clip(s.steps), next)
	return s
}

// revisits is how many fields may be listed for struct types that have been listed at
// another path. A sprawling type has far too many paths to try them all.
const revisits = 2000

func (s *Set) findSites(held map[string][]reflect.Type) {
	listed, left := map[reflect.Type]bool{}, revisits
	for queue := []Site{{Type: s.root, model: s.model, marshaled: values.Marshals(s.root)}}; len(queue) > 0; queue = queue[1:] {
		site := queue[0]
		t := site.Type
		s.All = append(s.All, site)
		switch kind := t.Kind(); {
		case isLeaf(s.model, t):
			s.Leaves = append(s.Leaves, site)
		case site.repeats(s.root) || kind == reflect.Struct && listed[t] && left < 0:
			s.Leaves = append(s.Leaves, site) // tried as a whole
		case kind == reflect.Pointer:
			queue = append(queue, site.then(step{kind: intoPointer, typ: t.Elem()}, ""))
		case kind == reflect.Slice, kind == reflect.Array && t.Len() > 0:
			queue = append(queue, site.then(step{kind: intoElement, typ: t.Elem()}, "[]"))
		case kind == reflect.Map:
			key := site.then(step{kind: intoKey, typ: t.Key()}, "[]")
			key.IsKey = true
			s.Leaves, s.All = append(s.Leaves, key), append(s.All, key)
			queue = append(queue, site.then(step{kind: intoValue, typ: t.Elem()}, "[]"))
		case kind == reflect.Interface:
			s.Leaves = append(s.Leaves, site)
			for _, dynamic := range held[values.Path(site.path)] {
				if dynamic.AssignableTo(t) {
					queue = append(queue, site.then(step{kind: intoInterface, typ: dynamic}, ""))
				}
			}
		case kind == reflect.Struct:
			fields := site.fields(s.withPrivate)
			if listed[t] {
				left -= len(fields)
			}
			if !listed[t] && s.model.IsMessage(t) {
				if f, ok := s.model.Messages.NewExtension(t); ok {
					s.Extensions = append(s.Extensions, site.then(step{kind: intoField, field: f, typ: f.Type}, ""))
				}
			}
			listed[t] = true
			queue = append(queue, fields...)
			s.Fields = append(s.Fields, fields...)
		}
	}
}

// repeats reports whether the site lies inside a value of its own named type.
func (s Site) repeats(root reflect.Type) bool {
	if len(s.steps) == 0 || s.Type.Name() == "" {
		return false
	}
	outer := s.steps[:len(s.steps)-1]
	return s.Type == root || slices.ContainsFunc(outer, func(o step) bool { return o.typ == s.Type })
}

// fields returns the sites of a struct's fields that a library could get at. A struct's
// own methods can write its unexported text too.
func (s Site) fields(withPrivate bool) []Site {
	marshalsItself := len(values.Forms(s.Type)) > 0
	var sites []Site
	for _, f := range s.model.Fields(s.Type) {
		promotes := f.Anonymous && f.Type.Kind() == reflect.Struct
		private := marshalsItself && f.Name != "_" && f.Type.Kind() == reflect.String || withPrivate && holdsData(s.model, f.StructField)
		if f.IsExtra || !f.IsExported() && !promotes && !private {
			continue
		}
		site := s.then(step{kind: intoField, field: f, typ: f.Type}, f.Step)
		site.Via = append(slices.Clip(s.Via), Via{f.StructField, values.Path(site.path)})
		sites = append(sites, site)
	}
	return sites
}

// holdsData reports whether an unexported field could be a part of its record. One that leads to
// another package's struct is rather a lock, a connection or the like.
func holdsData(m values.Model, f reflect.StructField) bool {
	t := f.Type
	for i := 0; i < 8 && !isLeaf(m, t) && slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}, t.Kind()); i++ {
		t = t.Elem()
	}
	return f.Name != "_" && (isLeaf(m, t) || t.Kind() == reflect.Struct && (t.PkgPath() == f.PkgPath || t.Name() == ""))
}

// isLeaf reports whether values of type t are made whole, and not from their parts.
func isLeaf(m values.Model, t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Struct:
		return !m.IsMessage(t) && (values.IsTime(t) || values.IsOpaque(t) || values.IsClosedMessage(t))
	case reflect.Slice, reflect.Array:
		return t.Elem().Kind() == reflect.Uint8
	}
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}

// heldTypes returns, by path, the types with struct fields that the records' interfaces hold.
func (s *Set) heldTypes(records reflect.Value) map[string][]reflect.Type {
	held := map[string][]reflect.Type{}
	for _, record := range records.Seq2() {
		s.model.Walk(record, func(c *values.Cursor) bool {
			if v := c.Value; v.Kind() == reflect.Interface && !v.IsNil() && hasFields(s.model, v.Elem().Type()) {
				if at, t := c.Path(), v.Elem().Type(); !slices.Contains(held[at], t) {
					held[at] = append(held[at], t)
				}
			}
			return true
		})
	}
	return held
}

func hasFields(m values.Model, t reflect.Type) bool {
	for range 8 { // a type can be its own element
		switch t.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
			t = t.Elem()
		default:
			return t.Kind() == reflect.Struct && !isLeaf(m, t)
		}
	}
	return false
}
