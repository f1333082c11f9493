// Package flatbuffers writes a .fbs file for a schema, and code that builds and
// reads its tables straight from and into the user's types. The code makes the
// same Builder and Table calls as flatc's would, so flatc isn't needed.
package flatbuffers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// A number is a type that FlatBuffers stores in place.
type number struct {
	fbs    string
	goType string
	method string // completes the names of the library's methods: Prepend…, Get…
	size   int
}

func numberOf(t *schema.Type) number {
	if t.Kind == schema.Bool {
		return number{"bool", "bool", "Bool", 1}
	}
	name := schema.Basic(t.Kind, cmp.Or(t.Bits, 64)).Go
	return number{name, name, schema.Camel(name), cmp.Or(t.Bits, 64) / 8}
}

const (
	offsetSize   = 4
	instantSize  = 16
	instantAlign = 8
)

// A storage is the way in which a value is held.
type storage int

const (
	asNumber  storage = iota // in place
	asInstant                // in place, as a struct
	asString
	asBytes
	asVector
	asTable // its own, or one that wraps it
)

// natural returns how t is held where there is no need to wrap it.
func natural(t *schema.Type) storage {
	switch {
	case t.IsNumeric():
		return asNumber
	case t.Kind == schema.Time:
		return asInstant
	case t.Kind == schema.String:
		return asString
	case t.Kind == schema.Bytes, t.Kind == schema.Opaque, t.IsByteArray():
		return asBytes
	case t.Kind == schema.List, t.Kind == schema.Array, t.Kind == schema.Map:
		return asVector
	}
	return asTable
}

// nested returns how t is held in a vector or behind a pointer. A vector can't
// be an element, and a field's absence can't stand for two different nils.
func nested(t *schema.Type) storage {
	if s := natural(t); s != asBytes && s != asVector {
		return s
	}
	return asTable
}

// fieldOf returns what a field of type t holds, and how. Nil is absence.
func fieldOf(t *schema.Type) (*schema.Type, storage) {
	if t.Kind == schema.Optional {
		return t.Elem, nested(t.Elem)
	}
	return t, natural(t)
}

// inPlace returns the size and alignment of a value in a table or vector.
func inPlace(t *schema.Type, s storage) (size, align int) {
	switch s {
	case asNumber:
		return numberOf(t).size, numberOf(t).size
	case asInstant:
		return instantSize, instantAlign
	}
	return offsetSize, offsetSize
}

// kindSlot holds which variant an `any` has: 0 for nil, or else its slot.
const kindSlot = 0

func variantSlots() []emit.Member {
	members := emit.VariantMembers()
	for i := range members {
		members[i].Index++
	}
	return members
}

// A layout finds the tables and vectors that a schema needs.
type layout struct {
	schema  *schema.Schema
	tables  emit.Worklist
	vectors emit.Worklist
	hasTime bool
	text    strings.Builder
}

// Source returns the .fbs file for s. Its root_type is that of the first root.
func Source(s *schema.Schema) string { return newLayout(s).source() }

func newLayout(s *schema.Schema) *layout {
	l := &layout{schema: s}
	for _, root := range s.Roots {
		l.tables.Add(root.Type)
	}
	for l.tables.Pending() || l.vectors.Pending() {
		for t := range l.tables.Drain() {
			l.declare(t)
		}
		for t := range l.vectors.Drain() {
			if t.Kind == schema.Map {
				l.table(s.Name(t)+schema.EntrySuffix, "", emit.EntryMembers(t))
			}
		}
	}
	return l
}

func (l *layout) source() string {
	head := emit.Header + "\nnamespace serbench;\n"
	if l.hasTime {
		head += "\nstruct " + schema.InstantName + " {\n  unix_seconds: int64;\n  nanos: int32;\n  seconds_east_of_utc: int32;\n}\n"
	}
	return head + l.text.String() + "\nroot_type " + l.schema.Name(l.schema.Roots[0].Type) + ";\n"
}

func (l *layout) declare(t *schema.Type) {
	if t.Kind == schema.Any {
		kinds := []string{"Nil"}
		for _, v := range schema.Variants() {
			kinds = append(kinds, v.Name)
		}
		fmt.Fprintf(&l.text, "\nenum %s : uint8 { %s }\n", schema.AnyKindName, strings.Join(kinds, ", "))
		l.table(schema.AnyName, "  kind: "+schema.AnyKindName+";\n", variantSlots())
		return
	}
	members := emit.Members(t, func(name string) bool {
		// flatc keeps these for the accessors of a vector or string.
		return extendsField(t, name, "_length") || extendsField(t, name, "_byte_vector")
	})
	members, retired := emit.Declared(l.schema, t, emit.Numbered(l.schema, t, members))
	for _, slot := range retired {
		members = slices.Insert(members, slot, emit.Member{Name: fmt.Sprint("retired_", slot)})
	}
	l.table(l.schema.Name(t), "", members)
}

// extendsField reports whether name is that of one of t's fields plus suffix.
func extendsField(t *schema.Type, name, suffix string) bool {
	stem, ok := strings.CutSuffix(name, suffix)
	return ok && slices.ContainsFunc(t.Fields, func(f schema.Field) bool { return schema.Snake(f.Name) == stem })
}

func (l *layout) table(name, first string, members []emit.Member) {
	fmt.Fprintf(&l.text, "\ntable %s {\n%s", name, first)
	for _, m := range members {
		if m.Type == nil {
			fmt.Fprintf(&l.text, "  %s: uint8 (deprecated);\n", m.Name)
			continue
		}
		held, how := fieldOf(m.Type)
		spelled := l.spell(held, how)
		if how == asNumber && held != m.Type {
			spelled += " = null"
		}
		fmt.Fprintf(&l.text, "  %s: %s;\n", m.Name, spelled)
	}
	l.text.WriteString("}\n")
}

func (l *layout) spell(t *schema.Type, how storage) string {
	switch how {
	case asNumber:
		return numberOf(t).fbs
	case asInstant:
		l.hasTime = true
		return schema.InstantName
	case asString:
		return "string"
	case asBytes:
		return "[uint8]"
	case asTable:
		l.tables.Add(t)
		return l.schema.Name(t)
	}
	l.vectors.Add(t)
	switch {
	case t.Kind == schema.Map:
		return "[" + l.schema.Name(t) + schema.EntrySuffix + "]"
	case t.Elem.IsStructPointer():
		return "[" + l.spell(t.Elem.Elem, asTable) + "]"
	}
	return "[" + l.spell(t.Elem, nested(t.Elem)) + "]"
}
