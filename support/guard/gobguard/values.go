package gobguard

import (
	"reflect"

	"serbench/support/guard"
	"serbench/support/guard/memory"
	"serbench/support/values"
)

// A target is where the decoder will put a value. That matters because gob reads an interface in one
// way if it has a field for it, and in another if it skips it, and hostile bytes can make the two disagree.
type target struct {
	typ   reflect.Type // nil if it is not known
	fate  fate
	place *memory.Place // set while weighing
}

type fate int

const (
	decoded fate = iota
	skipped
	eitherWay // it is in a field of a registered type, which the guard cannot see
)

func (t target) elem(part, parts int) target {
	inner := target{fate: t.fate}
	switch {
	case t.typ == nil:
	case t.typ.Kind() == reflect.Map && part < parts-1:
		inner.typ = values.Indirect(t.typ.Key())
	case t.typ.Kind() == reflect.Map, t.typ.Kind() == reflect.Slice, t.typ.Kind() == reflect.Array:
		inner.typ = values.Indirect(t.typ.Elem())
	}
	return inner
}

func (t target) field(name string) target {
	switch {
	case t.fate == skipped:
		return target{fate: skipped}
	case t.typ == nil || t.typ.Kind() != reflect.Struct:
		return target{fate: eitherWay}
	}
	if f, ok := t.typ.FieldByName(name); ok && f.IsExported() {
		return target{typ: values.Indirect(f.Type), fate: t.fate}
	}
	return target{fate: skipped}
}

// top passes over a value that stands alone. One that is no struct is sent as a field 0.
func (s *scanner) top(id int64, to target, depth int) {
	if d := s.types[id]; d == nil || d.kind != isStruct {
		s.uint()
	}
	s.value(id, to, depth)
}

func (s *scanner) value(id int64, to target, depth int) {
	switch {
	case depth > guard.MaxDepth:
		s.fail(guard.ErrDepth)
	case s.budget.Err() != nil:
		s.fail(memory.ErrBudget)
	case idBool <= id && id <= idFloat:
		s.uint()
	case id == idComplex:
		s.uint()
		s.uint()
	case id == idBytes || id == idString:
		s.take(s.uint())
	case id == idInterface:
		s.inInterface(to, depth)
	default:
		s.defined(id, to, depth)
	}
}

func (s *scanner) inInterface(to target, depth int) {
	name := s.take(s.uint())
	if len(name) == 0 && to.fate == decoded { // nil, which gob does not allow for when it skips
		return
	}
	id := s.typeID(true)
	size := s.uint()
	if to.fate == skipped {
		s.take(size)
		return
	}
	message, rest := len(s.message), len(s.rest)
	s.budget.Spend(1, perInterface)
	s.top(id, target{fate: to.fate, place: to.place}, depth+1)
	if to.fate == eitherWay && (len(name) == 0 || len(s.rest) != rest || uint64(message-len(s.message)) != size) {
		s.fail(guard.ErrSyntax)
	}
}

func (s *scanner) defined(id int64, to target, depth int) {
	switch d := s.types[id]; {
	case d == nil || d.kind != isStruct && d.kind <= isMap && len(d.parts) == 0:
		s.fail(guard.ErrSyntax)
	case d.kind == isStruct:
		s.fields(len(d.parts), func(i int) {
			var inner target
			if d.parts[i] >= idInterface { // no other holds an interface
				inner = d.target(i, to)
			}
			if s.budget != nil {
				inner.place = s.budget.Member(to.place, d.names[i], i)
			}
			s.value(d.parts[i], inner, depth+1)
		})
	case d.kind > isMap:
		s.take(s.uint())
	default:
		for i, n := 0, s.uint(); uint64(i) < n && s.err == nil; i++ {
			for j, part := range d.parts {
				inner := to.elem(j, len(d.parts))
				if s.budget != nil && j < len(d.parts)-1 {
					inner.place = s.budget.Fields(to.place, "", 0) // a key can be any value
				} else if s.budget != nil {
					inner.place = s.budget.Element(to.place, i)
				}
				s.value(part, inner, depth+1)
			}
		}
	}
}

// target is [target.field], which is remembered while the struct goes to the same place.
func (d *definition) target(i int, of target) target {
	if of.place = nil; d.targets == nil || d.last != of {
		d.last, d.targets = of, map[int]target{}
	}
	t, known := d.targets[i]
	if !known {
		t = of.field(string(d.names[i]))
		d.targets[i] = t
	}
	return t
}
