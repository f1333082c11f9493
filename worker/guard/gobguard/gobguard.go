// Package gobguard checks the lengths and the nesting of a gob stream. It follows the
// "Encoding Details" in the documentation of encoding/gob.
package gobguard

import "serbench/worker/guard"

// Check returns an error unless data is a sequence of whole values.
func Check(data []byte) error {
	s := scanner{rest: data, types: map[int64]definition{}}
	for s.err == nil && len(s.rest) > 0 {
		s.message = nil
		s.top(s.typeID(false), 0)
		if len(s.message) > 0 {
			s.fail(guard.ErrSyntax)
		}
	}
	return s.err
}

// The types that need no definition, of which the first four are one number each.
const (
	idBool      = 1
	idFloat     = 4
	idBytes     = 5
	idString    = 6
	idComplex   = 7
	idInterface = 8
)

// The fields of a type's definition, of which one is set. Those after these marshal themselves.
const (
	isArray = iota
	isSlice
	isStruct
	isMap
)

type definition struct {
	kind  int
	parts []int64 // the types of its element, of its key and element, or of its fields
}

// A scanner gives zeros after its first error.
type scanner struct {
	message, rest []byte
	types         map[int64]definition
	err           error
}

func (s *scanner) fail(err error) {
	if s.err == nil {
		s.message, s.rest, s.err = nil, nil, err
	}
}

func (s *scanner) take(n uint64) []byte {
	if n > uint64(len(s.message)) {
		s.fail(guard.ErrLength)
		return nil
	}
	taken := s.message[:n]
	s.message = s.message[n:]
	return taken
}

func (s *scanner) uint() (x uint64) {
	first := s.take(1)
	if first == nil {
		return 0
	}
	if first[0] < 0x80 {
		return uint64(first[0])
	}
	for _, c := range s.take(uint64(-first[0])) {
		x = x<<8 | uint64(c)
	}
	return x
}

func (s *scanner) int() int64 {
	x := s.uint()
	return int64(x>>1) ^ -int64(x&1)
}

// fields calls each with the index of every field that a struct's value has.
func (s *scanner) fields(count int, each func(field int)) {
	for field := -1; ; {
		delta := s.uint()
		if delta == 0 {
			return
		}
		if delta >= uint64(count-field) {
			s.fail(guard.ErrSyntax)
			return
		}
		field += int(delta)
		each(field)
	}
}

// typeID reads the definitions that come before a value, and returns the value's type.
func (s *scanner) typeID(inInterface bool) int64 {
	for s.err == nil {
		if len(s.message) == 0 {
			s.message = s.rest
			next := s.take(s.uint())
			s.message, s.rest = next, s.message
		}
		id := s.int()
		if id >= 0 {
			return id
		}
		s.define(-id)
		if len(s.message) > 0 && inInterface {
			s.uint() // the length of what follows
		} else if len(s.message) > 0 {
			s.fail(guard.ErrSyntax)
		}
	}
	return 0
}

func (s *scanner) define(id int64) {
	const kinds = 7
	nameAndID := func() (id int64) {
		s.fields(2, func(field int) {
			if field == 0 {
				s.take(s.uint())
			} else {
				id = s.int()
			}
		})
		return id
	}
	s.fields(kinds, func(kind int) {
		if _, known := s.types[id]; known {
			s.fail(guard.ErrSyntax)
		}
		d := definition{kind: kind}
		s.fields(3, func(field int) {
			switch {
			case field == 0:
				nameAndID()
			case kind == isStruct:
				for n := s.uint(); n > 0 && s.err == nil; n-- {
					d.parts = append(d.parts, nameAndID())
				}
			case kind == isArray && field == 2:
				s.int() // its length
			default:
				d.parts = append(d.parts, s.int())
			}
		})
		s.types[id] = d
	})
}

// top passes over a value that stands alone. One that is no struct is sent as a field 0.
func (s *scanner) top(id int64, depth int) {
	if d, defined := s.types[id]; !defined || d.kind != isStruct {
		s.uint()
	}
	s.value(id, depth)
}

func (s *scanner) value(id int64, depth int) {
	switch {
	case depth > guard.MaxDepth:
		s.fail(guard.ErrDepth)
	case idBool <= id && id <= idFloat:
		s.uint()
	case id == idComplex:
		s.uint()
		s.uint()
	case id == idBytes || id == idString:
		s.take(s.uint())
	case id == idInterface:
		if name := s.take(s.uint()); len(name) > 0 {
			id := s.typeID(true)
			s.uint() // the length of what follows
			s.top(id, depth+1)
		}
	default:
		s.defined(id, depth)
	}
}

func (s *scanner) defined(id int64, depth int) {
	d, known := s.types[id]
	switch {
	case !known || d.kind != isStruct && d.kind <= isMap && len(d.parts) == 0:
		s.fail(guard.ErrSyntax)
	case d.kind == isStruct:
		s.fields(len(d.parts), func(field int) { s.value(d.parts[field], depth+1) })
	case d.kind > isMap:
		s.take(s.uint())
	default:
		for n := s.uint(); n > 0 && s.err == nil; n-- {
			for _, part := range d.parts {
				s.value(part, depth+1)
			}
		}
	}
}
