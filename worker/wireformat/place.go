package wireformat

import (
	"cmp"
	"iter"
	"reflect"
	"slices"
	"strings"

	"serbench/support/values"
	"serbench/support/values/fieldnames"
)

// Members ranges over a map's keys and values. Any other node has none.
func (n Node) Members() iter.Seq2[*Node, *Node] {
	return func(yield func(key, value *Node) bool) {
		for i := 0; n.Kind == Map && i < len(n.Items); i += 2 {
			if !yield(&n.Items[i], &n.Items[i+1]) {
				return
			}
		}
	}
}

// A Place is where in a Go type a part of a document belongs. As in package differ, a
// path ends at an interface, and a recursive type is folded onto its first appearance.
type Place struct {
	// Type is that of the Go value, less its pointers. It is nil where that can't be told.
	Type reflect.Type
	// Field is the struct field, if the place is one.
	Field *reflect.StructField

	path    string
	model   values.Model
	tags    []string
	parent  *Place
	members map[string]*Place // by key
	fields  []*Place
	inner   *Place
}

// Root returns the place of a whole value of type t, whose fields may have keys from tags.
func Root(m values.Model, t reflect.Type, tags []string) *Place {
	return (&Place{model: m, tags: tags}).child("", t, nil)
}

// Path names the place by Go's field names, as in Lines[].SKU.
func (p *Place) Path() string { return values.Path(p.path) }

func (p *Place) child(step string, t reflect.Type, field *reflect.StructField) *Place {
	if t != nil {
		t = values.Indirect(t)
	}
	return &Place{Type: t, Field: field, path: p.path + step, model: p.model, tags: p.tags, parent: p}
}

// first returns the place at which the type first appears on the way to p.
func (p *Place) first() *Place {
	first := p
	for outer := p.parent; outer != nil; outer = outer.parent {
		if outer.Type == p.Type && p.Type != nil {
			first = outer
		}
	}
	return first
}

func (p *Place) is(kinds ...reflect.Kind) bool {
	return p.Type != nil && slices.Contains(kinds, p.Type.Kind())
}

// Element returns the place of a list's elements or a map's values.
func (p *Place) Element() *Place {
	switch {
	case p.Type == nil:
		return p
	case p.inner != nil:
	case p.is(reflect.Slice, reflect.Array, reflect.Map):
		p.inner = p.child("[]", p.Type.Elem(), nil)
		if first := p.first(); first != p {
			p.inner = first.Element()
		}
	default:
		p.inner = p.child("", nil, nil)
	}
	return p.inner
}

// Member returns the place of the value under a key.
func (p *Place) Member(key *Node) *Place {
	if !p.is(reflect.Struct) || key.Kind != String {
		return p.Element()
	}
	if known := p.members[string(key.Value)]; known != nil {
		return known
	}
	if p.members == nil {
		p.members = map[string]*Place{}
	}
	member := p.first().find(string(key.Value))
	p.members[string(key.Value)] = member
	return member
}

// find returns the field that a key stands for: the one that a tag gives it to, or else
// the one with that name, or else with that name in another case.
func (p *Place) find(key string) *Place {
	if p.fields == nil {
		p.addFields()
	}
	for _, matches := range []func(f *reflect.StructField) bool{
		func(f *reflect.StructField) bool {
			return slices.ContainsFunc(p.tags, func(tag string) bool { return fieldnames.Name(f.Tag, tag) == key })
		},
		func(f *reflect.StructField) bool { return f.Name == key },
		func(f *reflect.StructField) bool { return strings.EqualFold(f.Name, key) },
	} {
		if i := slices.IndexFunc(p.fields, func(f *Place) bool { return matches(f.Field) }); i >= 0 {
			return p.fields[i]
		}
	}
	return p.child("."+cmp.Or(key, `""`), nil, nil)
}

// addFields lists the Go fields that a library could write. Libraries differ in which embedded structs
// they flatten, so each is listed both whole and by its fields.
func (p *Place) addFields() {
	for _, path := range (values.Model{}).Flatten(p.Type, func(fieldnames.Field[values.Field]) bool { return true }) {
		steps := ""
		for _, f := range path {
			steps += p.model.Step(f.StructField)
		}
		if f := path[len(path)-1]; f.IsExported() {
			p.fields = append(p.fields, p.child(steps, f.Type, &f.StructField))
		}
	}
}

// Walk calls visit for n and for every value inside it. key is nil unless the value is in a map.
func Walk(key, n *Node, at *Place, visit func(key, value *Node, at *Place)) {
	visit(key, n, at)
	for key, value := range n.Members() {
		Walk(key, value, at.Member(key), visit)
	}
	for i := 0; n.Kind == List && i < len(n.Items); i++ {
		Walk(nil, &n.Items[i], at.Element(), visit)
	}
}
