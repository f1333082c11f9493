package schema

import (
	"cmp"
	"fmt"
	"strings"
)

// A Root is a type for which a codec is wanted.
type Root struct {
	Name string // the suffix of the codec's functions: MarshalName, UnmarshalName
	Type *Type
}

// RecordRoots returns the roots for records of type t: one alone, and a batch.
func RecordRoots(t *Type) []Root { return []Root{{Type: t}, {Name: "Batch", Type: ListOf(t)}} }

// A Schema is a set of roots, with a name settled for every type in them. Names
// are ASCII, start with a capital, and differ in more than case, so they are
// safe in Go and in every schema language.
type Schema struct {
	Roots []Root

	names   map[string]string // by Type.Go
	taken   Namespace
	nilable map[string]bool
	slots   map[string]Slots
}

// Names that emitters may use for types of their own.
const (
	AnyName     = "Value"
	AnyKindName = "ValueKind"
	TimeName    = "Timestamp"
	InstantName = "Instant"
	// EntrySuffix turns a map's name into the name of its entries.
	EntrySuffix = "Entry"
)

// New settles the names for a set of roots.
func New(roots ...Root) *Schema {
	s := &Schema{Roots: roots, names: map[string]string{}, nilable: map[string]bool{}}
	for _, name := range []string{AnyName, AnyKindName, TimeName, InstantName} {
		s.taken.Claim(name)
	}
	var types []*Type
	for _, root := range roots {
		types = append(types, Reachable(root.Type)...)
	}
	for _, v := range Variants() {
		types = append(types, Reachable(v.Type)...)
	}
	// The user's own names get first pick.
	for _, t := range types {
		if t.Declared != "" {
			s.settle(t)
		}
	}
	for _, t := range types {
		s.settle(t)
		if t.Elem != nil && t.Kind != Optional && t.Elem.IsStructPointer() {
			s.nilable[t.Elem.Elem.Go] = true
		}
	}
	return s
}

// IsStructPointer reports whether t is a pointer to a struct.
func (t *Type) IsStructPointer() bool { return t.Kind == Optional && t.Elem.Kind == Struct }

// Name returns the name of a type that is in the schema.
func (s *Schema) Name(t *Type) string { return s.names[t.Go] }

// Nilable reports whether some collection holds pointers to the struct t.
func (s *Schema) Nilable(t *Type) bool { return s.nilable[t.Go] }

// Slots says where a struct's fields are in a format that numbers them, from 0.
type Slots struct {
	Fields []int
	// Keys, if set, has for each field the key that it was first written under, or "".
	Keys  []string
	Nil   int // the marker's, if the struct is [Schema.Nilable]
	Count int // of the slots ever used; those that nothing has now are retired
}

// Key returns the key that the i-th field of a struct has to keep, or "".
func (s *Schema) Key(t *Type, i int) string {
	if keys := s.slots[t.Go].Keys; i < len(keys) {
		return keys[i]
	}
	return ""
}

// WithSlots returns s with the slots of some structs, by Type.Go, decided already.
func (s *Schema) WithSlots(slots map[string]Slots) *Schema {
	with := *s
	with.slots = slots
	return &with
}

// Slots returns those of a struct. Unless decided otherwise, they follow its fields.
func (s *Schema) Slots(t *Type) Slots {
	slots, decided := s.slots[t.Go]
	if decided {
		return slots
	}
	for i := range t.Fields {
		slots.Fields = append(slots.Fields, i)
	}
	if slots.Nil, slots.Count = len(t.Fields), len(t.Fields); s.Nilable(t) {
		slots.Count++
	}
	return slots
}

func (s *Schema) settle(t *Type) string {
	name, settled := s.names[t.Go]
	switch {
	case settled:
	case t.Kind == Any:
		name = AnyName
	case t.Kind == Time:
		name = TimeName
	case t.Kind == Map:
		name = s.taken.Claim(s.propose(t), EntrySuffix)
	default:
		name = s.taken.Claim(s.propose(t))
	}
	s.names[t.Go] = name
	return name
}

func (s *Schema) propose(t *Type) string {
	const longest = 60 // deep nesting would make names grow without end
	var name string
	switch {
	case t.Declared != "":
		name = t.Declared
	case t.Kind == List:
		name = s.settle(t.Elem) + "List"
	case t.Kind == Array:
		name = fmt.Sprintf("%sArray%d", s.settle(t.Elem), t.Len)
	case t.Kind == Map && t.Key.Go == "string":
		name = s.settle(t.Elem) + "Map"
	case t.Kind == Map:
		name = s.settle(t.Elem) + "By" + s.settle(t.Key)
	case t.Kind == Optional:
		name = "Optional" + s.settle(t.Elem)
	case t.Kind == Bytes:
		name = "Bytes"
	case t.Kind == Struct:
		name = "Anonymous"
	default:
		name = t.Go
	}
	name = strings.TrimLeft(ascii(name), "0123456789")
	return Camel(cmp.Or(name[:min(len(name), longest)], "Type"))
}
