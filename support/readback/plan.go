package readback

import (
	"encoding/json"
	"reflect"
	"sync"

	"serbench/support/values"
)

// A plan says which parts of a type to look at. It leaves out those that cannot have what is wanted,
// which for most codecs is nearly all.
type plan struct {
	root    *node
	rules   Rules
	wanted  Hazard
	dynamic sync.Map // from a reflect.Type that an interface has held to its *node
}

type form int

const (
	text form = iota
	number
	float
	integer
	instant
	rawJSON
	pointer
	list
	table
	structure
	variant
	// These are common, and much faster to look at without reflection.
	anyMap
	textMap
)

// A node is the plan for one type. It is nil if there is nothing to look at.
type node struct {
	form      form
	key, elem *node
	fields    []field
	// elements is what a collection's keys and elements may be as a whole.
	elements Hazard
}

type field struct {
	index int
	step  string
	*node
}

func newPlan(t reflect.Type, r Rules, wanted Hazard) *plan {
	p := &plan{rules: r, wanted: wanted | Deep | Foreign}
	if r.IsMessage {
		p.wanted = Deep
	}
	p.root = planner{p, map[reflect.Type]*node{}, r.delegates}.node(t)
	return p
}

// held returns the node for the type of an interface's value.
func (p *plan) held(t reflect.Type) *node {
	known, ok := p.dynamic.Load(t)
	if !ok {
		known, _ = p.dynamic.LoadOrStore(t, planner{p, map[reflect.Type]*node{}, mayMarshalItself}.node(t))
	}
	return known.(*node)
}

type planner struct {
	*plan
	nodes     map[reflect.Type]*node
	delegates func(reflect.Type) bool
}

func (p planner) node(t reflect.Type) *node {
	// A type that holds itself finds its own node here. So it is always looked at, for its depth.
	if n, known := p.nodes[t]; known {
		return n
	}
	n := new(node)
	p.nodes[t] = n
	if !p.fill(n, t) {
		p.nodes[t] = nil
	}
	return p.nodes[t]
}

// fill reports whether there is anything to look at.
func (p planner) fill(n *node, t reflect.Type) bool {
	is := func(f form, possible Hazard) bool {
		n.form = f
		return p.wanted&possible != 0 || n.key != nil || n.elem != nil || n.fields != nil
	}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[json.RawMessage]():
		return is(rawJSON, InvalidJSON|DeepJSON)
	case t == reflect.TypeFor[json.Number]():
		return is(number, OddNumber)
	case t == reflect.TypeFor[map[string]any]() && !p.rules.IsMessage:
		return is(anyMap, Deep)
	case t == reflect.TypeFor[map[string]string]() && !p.rules.IsMessage:
		return is(textMap, InvalidText|SpecialText|ZeroElement)
	case p.delegates(t) && !p.rules.IsMessage || values.IsOpaque(t):
		return false
	case values.IsTime(t):
		return is(instant, ZeroTime|OldTime|FarTime|OddZone)
	case kind == reflect.String:
		return is(text, InvalidText|SpecialText)
	case kind == reflect.Float32, kind == reflect.Float64:
		return is(float, NotFinite|Fraction)
	case reflect.Int <= kind && kind <= reflect.Uint64:
		return is(integer, LargeInteger)
	case kind == reflect.Interface:
		return is(variant, Deep)
	case kind == reflect.Pointer:
		n.elem = p.node(t.Elem())
		return is(pointer, NilPointer|PointerToZero)
	case kind == reflect.Map:
		n.key, n.elem, n.elements = p.node(t.Key()), p.node(t.Elem()), p.wanted&elementHazards(t.Elem())
		return is(table, n.elements)
	case (kind == reflect.Slice || kind == reflect.Array) && t.Elem().Kind() != reflect.Uint8:
		n.elem, n.elements = p.node(t.Elem()), p.wanted&elementHazards(t.Elem())
		return is(list, n.elements)
	case kind == reflect.Struct:
		for _, f := range (values.Model{}).Fields(t) {
			if !p.rules.writes(f.StructField) {
				continue
			}
			if inner := p.node(f.Type); inner != nil {
				n.fields = append(n.fields, field{f.Index[0], f.Step, inner})
			}
		}
		return is(structure, 0)
	}
	return false
}

func elementHazards(t reflect.Type) Hazard {
	return ZeroElement | when(values.CanBeNil(t.Kind()), NilElement)
}
