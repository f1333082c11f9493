package flatbuffers

import (
	"cmp"
	"fmt"
	"slices"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// A builder writes buildName for each table and vectorOfName for each vector.
type builder struct {
	*emit.File
	schema *schema.Schema
}

func (b builder) table(t *schema.Type) {
	b.P("\nfunc (c *converter) build%s(b *flatbuffers.Builder, v *%s) flat.Offset {", b.schema.Name(t), t.Go)
	if t.Kind == schema.Any {
		emit.SwitchAny(b.File, "b.StartObject(0)", func(m emit.Member) {
			m.Index++
			b.object([]emit.Member{m})
			b.P("b.PrependUint8Slot(%d, %d, 0)", kindSlot, m.Index)
		}, "wide := c.Widen(x)\nreturn c.build"+schema.AnyName+"(b, &wide)")
	} else {
		b.object(emit.Numbered(b.schema, t, emit.Members(t, nil)))
	}
	b.P("return b.EndObject()\n}")
}

// object builds what a table points to, starts the table, and fills its slots.
func (b builder) object(members []emit.Member) {
	slots := 0
	for _, m := range members {
		slots = max(slots, m.Index+1)
		if _, how := fieldOf(m.Type); how > asInstant {
			b.child(m)
		}
	}
	b.P("b.StartObject(%d)", slots)

	// Widest first, as flatc has it, so that no padding is needed between them.
	align := func(m emit.Member) int {
		_, align := inPlace(fieldOf(m.Type))
		return align
	}
	for _, m := range slices.SortedStableFunc(slices.Values(members), func(x, y emit.Member) int { return cmp.Compare(align(y), align(x)) }) {
		b.slot(m)
	}
}

// child builds what a member points to. Its offset stays 0 if it is absent.
func (b builder) child(m emit.Member) {
	held, how := fieldOf(m.Type)
	value, present := m.Expr, ""
	switch m.Type.Kind {
	case schema.Optional:
		value, present = value.Deref(), " != nil"
	case schema.Bytes, schema.List, schema.Map, schema.Any:
		present = " != nil"
	case schema.String:
		present = ` != ""`
	}
	if present == "" {
		b.P("at%d := %s", m.Index, b.offset(held, how, value))
	} else {
		b.P("var at%d flat.Offset\nif %s%s {\nat%[1]d = %[4]s\n}", m.Index, m.Expr, present, b.offset(held, how, value))
	}
}

// offset returns the call that builds a value which isn't held in place.
func (b builder) offset(t *schema.Type, how storage, value emit.Expr) string {
	switch {
	case how == asTable:
		return fmt.Sprintf("c.build%s(b, %s)", b.schema.Name(t), value.Pointer(t))
	case how == asVector:
		return fmt.Sprintf("c.vectorOf%s(b, %s)", b.schema.Name(t), value.Addr())
	case how == asString:
		return fmt.Sprintf("b.CreateString(%s)", value.Convert(t.Go, "string"))
	case t.Kind == schema.Opaque:
		value = "c.Bytes(" + value.MarshalOpaque(t) + ")"
	case t.IsByteArray():
		value = value.Index(":")
	}
	return fmt.Sprintf("b.CreateByteVector(%s)", value)
}

func (b builder) slot(m emit.Member) {
	held, how := fieldOf(m.Type)
	switch {
	case how > asInstant:
		b.P("b.PrependUOffsetTSlot(%d, at%[1]d, 0)", m.Index)
	case held != m.Type:
		b.P("if %s != nil {\n%s\nb.Slot(%d)\n}", m.Expr, b.prepend(held, m.Expr.Deref()), m.Index)
	case how == asInstant:
		b.P("b.PrependStructSlot(%d, %s, 0)", m.Index, b.prepend(held, m.Expr))
	case held.Kind == schema.Bool:
		b.P("b.PrependBoolSlot(%d, %s, false)", m.Index, m.Expr.Convert(held.Go, "bool"))
	default:
		n := numberOf(held)
		b.P("b.Prepend%sSlot(%d, %s, 0)", n.method, m.Index, m.Expr.Convert(held.Go, n.goType))
	}
}

// prepend returns the call that writes a value in place.
func (b builder) prepend(t *schema.Type, value emit.Expr) string {
	if t.Kind == schema.Time {
		return fmt.Sprintf("flat.PrependTime(b, %s)", value.Convert(t.Go, t.Underlying()))
	}
	n := numberOf(t)
	return fmt.Sprintf("b.Prepend%s(%s)", n.method, value.Convert(t.Go, n.goType))
}

func (b builder) vector(t *schema.Type) {
	name, how := b.schema.Name(t), nested(t.Elem)
	b.P("\nfunc (c *converter) vectorOf%s(b *flatbuffers.Builder, v *%s) flat.Offset {", name, t.Go)
	if t.Kind != schema.Map && how <= asInstant {
		size, align := inPlace(t.Elem, how)
		b.P("b.StartVector(%d, len(*v), %d)\nfor i := len(*v) - 1; i >= 0; i-- {", size, align)
		b.P("%s\n}\nreturn b.EndVector(len(*v))\n}", b.prepend(t.Elem, "(*v)[i]"))
		return
	}

	b.P("var room [16]flat.Offset\nelems := flat.Room(&room, len(*v))")
	switch {
	case t.Kind == schema.Map:
		b.P("for key, elem := range *v {\nelems = append(elems, c.build%s%s(b, &key, &elem))", name, schema.EntrySuffix)
	case t.Elem.IsStructPointer():
		b.P("for _, elem := range *v {\nif elem == nil {\nelems = append(elems, flat.NilTable(b, %d))", b.schema.Slots(t.Elem.Elem).Nil)
		b.P("} else {\nelems = append(elems, %s)\n}", b.offset(t.Elem.Elem, asTable, "*elem"))
	default:
		b.P("for i := range *v {\nelems = append(elems, %s)", b.offset(t.Elem, how, "(*v)[i]"))
	}
	b.P("}\nreturn flat.Vector(b, elems)\n}")

	if t.Kind == schema.Map {
		b.P("\nfunc (c *converter) build%s%s(b *flatbuffers.Builder, k *%s, v *%s) flat.Offset {", name, schema.EntrySuffix, t.Key.Go, t.Elem.Go)
		b.object(emit.EntryMembers(t))
		b.P("return b.EndObject()\n}")
	}
}
