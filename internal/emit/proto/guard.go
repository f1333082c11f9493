package proto

import (
	"slices"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// Package support/guard/protoguard has the code that goes by the table which a guard writes.

// A message is a type's own, or that of an entry of a map whose keys protobuf doesn't allow.
type message struct {
	t       *schema.Type
	isEntry bool
}

// A guard lists the messages in which a decoder could meet a map, or nest without end.
type guard struct {
	schema *schema.Schema
	listed []message
}

// writeGuard writes CheckName for each root.
func writeGuard(f *emit.File, s *schema.Schema) {
	g := &guard{schema: s}
	for _, root := range s.Roots {
		f.P("\n// Check%s returns an error if data could harm the generated decoder.\nfunc Check%[1]s(data []byte) error {", root.Name)
		if n := g.number(message{t: root.Type}); n > 0 {
			f.P("return protoguard.Check(data, risks, %d)\n}", n-1)
		} else {
			f.P("return nil // the type has no map, and nests only so deep\n}")
		}
	}
	if len(g.listed) == 0 {
		return
	}
	f.P("\n// risks holds the messages that lead to a map or back to themselves.\nvar risks = []protoguard.Message{")
	for i := 0; i < len(g.listed); i++ {
		f.P("{")
		for _, m := range g.members(g.listed[i]) {
			g.field(f, m, g.listed[i].t.Kind == schema.Any)
		}
		f.P("},")
	}
	f.P("}")
}

// number returns one more than a message's index, or 0 if it needs no checking.
func (g *guard) number(m message) int {
	if _, isScalar := scalarOf(m.t); isScalar || !risky(m.t) {
		return 0
	}
	return g.index(m) + 1
}

// index returns a message's place in the list, to which it is added if need be.
func (g *guard) index(m message) int {
	m.t = emit.Plain(m.t)
	i := slices.IndexFunc(g.listed, func(o message) bool { return o.t.Go == m.t.Go && o.isEntry == m.isEntry })
	if i < 0 {
		i = len(g.listed)
		g.listed = append(g.listed, m)
	}
	return i
}

func risky(t *schema.Type) bool {
	return slices.ContainsFunc(schema.Reachable(t), func(t *schema.Type) bool {
		return t.Kind == schema.Map || t.Kind == schema.Any || t.IsRecursive()
	})
}

func (g *guard) members(m message) []emit.Member {
	switch {
	case m.isEntry:
		return emit.EntryMembers(m.t)
	case m.t.Kind == schema.Any:
		return emit.VariantMembers()
	}
	return members(g.schema, m.t)
}

// field lists a member if it needs checking. In a oneof, a list or a map has a message of its own.
func (g *guard) field(f *emit.File, m emit.Member, inOneof bool) {
	t, holds := m.Type, 0
	form := formOf(t)
	if inOneof {
		form = single
	}
	switch form {
	case single:
		holds = g.number(message{t: t})
	case optionalMessage:
		holds = g.number(message{t: t.Elem})
	case repeated:
		holds = g.number(message{t: carrier(t.Elem)})
	case entryList:
		holds = g.number(message{t, true})
	case nativeMap:
		f.P("{Number: %d, Holds: %d, IsMap: true, Key: %s, Value: %s},", m.Index+1, g.number(message{t: carrier(t.Elem)}), wireType(t.Key), wireType(t.Elem))
		return
	}
	if holds > 0 {
		f.P("{Number: %d, Holds: %d},", m.Index+1, holds)
	}
}

func wireType(t *schema.Type) string {
	switch {
	case t.Kind == schema.Float && t.Bits == 32:
		return "protoguard.I32"
	case t.Kind == schema.Float:
		return "protoguard.I64"
	case t.IsNumeric():
		return "protoguard.Varint"
	}
	return "protoguard.Len"
}
