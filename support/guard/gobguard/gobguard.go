// Package gobguard checks the lengths and the nesting of a gob stream. It follows the
// "Encoding Details" in the documentation of encoding/gob.
package gobguard

import (
	"reflect"

	"serbench/support/guard"
	"serbench/support/guard/memory"
	"serbench/support/values"
)

// Check returns an error unless data is a sequence of whole values, as a decoder into a T reads it.
func Check[T any](data []byte) error { return scan(data, reflect.TypeFor[T](), nil, nil) }

// Weigh is the [memory.Weigher] for gob.
func Weigh(data []byte, in *memory.Place, b *memory.Budget) error {
	return scan(data, in.Elem().Type, in, b)
}

// What the decoder allocates for a type's definition and each of its fields, and for a value in an interface.
const perDefinition, perInterface = 1000, 300

func scan(data []byte, t reflect.Type, in *memory.Place, b *memory.Budget) error {
	s := scanner{rest: data, types: map[int64]*definition{}, budget: b}
	for i := 0; s.err == nil && len(s.rest) > 0; i++ {
		to := target{typ: values.Indirect(t)}
		if b != nil {
			to.place = b.Element(in, i)
		}
		s.message = nil
		s.top(s.typeID(false), to, 0)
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
	parts []int64  // the types of its element, of its key and element, or of its fields
	names [][]byte // of its fields

	// targets has those of some fields, in the last target that the struct had.
	last    target
	targets map[int]target
}

// A scanner gives zeros after its first error.
type scanner struct {
	message, rest []byte
	types         map[int64]*definition
	budget        *memory.Budget // set while weighing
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
	nameAndID := func() (name []byte, id int64) {
		if !s.budget.Spend(1, perDefinition) {
			s.fail(memory.ErrBudget)
		}
		s.fields(2, func(field int) {
			if field == 0 {
				name = s.take(s.uint())
			} else {
				id = s.int()
			}
		})
		return name, id
	}
	s.fields(kinds, func(kind int) {
		if _, known := s.types[id]; known {
			s.fail(guard.ErrSyntax)
		}
		d := &definition{kind: kind}
		s.fields(3, func(field int) {
			switch {
			case field == 0:
				nameAndID()
			case kind == isStruct:
				for n := s.uint(); n > 0 && s.err == nil; n-- {
					name, id := nameAndID()
					d.names, d.parts = append(d.names, name), append(d.parts, id)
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
