package proto

import (
	"serbench/internal/emit"
	"serbench/internal/schema"
)

// A converter writes, for each message, putName to fill it from the user's
// value and getName to do the reverse. Slices, maps and pointers that have the
// same type on both sides are shared, not copied.
type converter struct {
	*emit.File
	schema        *schema.Schema
	oneofOptional bool
}

func (c converter) all(l *layout) {
	c.P("\n// A converter copies between Go values and protobuf messages.\ntype converter struct{ convert.Status }")
	for _, t := range l.messages.All() {
		name, message := c.schema.Name(t), c.message(t)
		c.P("\nfunc (c *converter) put%s(m *%s, v *%s) {", name, message, t.Go)
		c.putBody(t)
		c.P("}\n\nfunc (c *converter) get%s(v *%s, m *%s) {\nif m == nil {\nreturn\n}", name, t.Go, message)
		c.getBody(t)
		c.P("}")
	}
	for _, t := range l.entries.All() {
		name := c.schema.Name(t) + schema.EntrySuffix
		c.P("\nfunc (c *converter) put%s(m *pb.%[1]s, k *%s, v *%s) {", name, t.Key.Go, t.Elem.Go)
		c.put(name, emit.EntryMembers(t))
		c.P("}\n\nfunc (c *converter) get%s(k *%s, v *%s, m *pb.%[1]s) {", name, t.Key.Go, t.Elem.Go)
		c.get(name, emit.EntryMembers(t))
		c.P("}")
	}
}

// message spells the generated struct of t's message.
func (c converter) message(t *schema.Type) string {
	if t.Kind == schema.Time {
		return "timestamppb.Timestamp"
	}
	return "pb." + c.schema.Name(t)
}

// element spells the generated type that holds t in a collection.
func (c converter) element(t *schema.Type) string {
	if s, ok := scalarOf(t); ok {
		return s.goType
	}
	return "*" + c.message(carrier(t))
}

// put fills the fields of m, a message with the given name.
func (c converter) put(message string, members []emit.Member) {
	for _, m := range members {
		t, name := m.Type, schema.Camel(m.Name)
		if c.oneofOptional && formOf(t) == optionalScalar {
			c.P("if %s != nil {\nm.%s = &pb.%s_%s{%[4]s: %s}\n}", m.Expr, schema.Camel(presencePrefix+m.Name),
				message, name, m.Expr.Deref().Convert(t.Elem.Go, c.element(t.Elem)))
		} else {
			c.putField(t, emit.Expr("m").Dot(name), m.Expr)
		}
	}
}

// get is the reverse of put.
func (c converter) get(message string, members []emit.Member) {
	for _, m := range members {
		t, name := m.Type, schema.Camel(m.Name)
		if c.oneofOptional && formOf(t) == optionalScalar {
			c.P("if set, ok := m.%s.(*pb.%s_%s); ok {", schema.Camel(presencePrefix+m.Name), message, name)
			if c.shares(t) {
				c.P("%s = &set.%s\n}", m.Expr, name)
			} else {
				c.P("x := %s(set.%s)\n%s = &x\n}", t.Elem.Go, name, m.Expr)
			}
		} else {
			c.getField(t, emit.Expr("m").Dot(name), m.Expr)
		}
	}
}

// shares reports whether t's values need no conversion to sit in a field.
func (c converter) shares(t *schema.Type) bool {
	plain := func(t *schema.Type) bool {
		s, ok := scalarOf(t)
		return ok && s.goType == t.Go
	}
	switch formOf(t) {
	case optionalScalar:
		return plain(t.Elem)
	case repeated:
		return t.Kind == schema.List && plain(t.Elem)
	case nativeMap:
		return plain(t.Key) && plain(t.Elem)
	}
	return false
}

func (c converter) putBody(t *schema.Type) {
	switch t.Kind {
	case schema.Time:
		c.P("m.Seconds, m.Nanos = v.Unix(), int32(v.Nanosecond())")
	case schema.Any:
		emit.SwitchAny(c.File, "", func(m emit.Member) {
			name := schema.Camel(m.Name)
			c.P("kind := new(pb.%s_%s)", schema.AnyName, name)
			c.putSingle(m.Type, emit.Expr("kind").Dot(name), m.Expr, "")
			c.P("m.Kind = kind")
		}, "wide := c.Widen(x)\nc.put"+schema.AnyName+"(m, &wide)")
	default:
		c.put(c.schema.Name(t), members(c.schema, t))
	}
}

func (c converter) putField(t *schema.Type, field, value emit.Expr) {
	if c.shares(t) {
		c.P("%s = %s", field, value)
		return
	}
	switch formOf(t) {
	case single:
		if t.Kind == schema.Any {
			c.P("if %s != nil {", value)
			defer c.P("}")
		}
		c.putSingle(t, field, value, "")
	case optionalScalar:
		c.P("if %s != nil {\nx := %s\n%s = &x\n}", value, value.Deref().Convert(t.Elem.Go, c.element(t.Elem)), field)
	case optionalMessage:
		c.P("if %s != nil {", value)
		c.putMessage(t.Elem, field, value.Deref(), "")
		c.P("}")
	case repeated:
		c.P("if n := len(%s); n > 0 {\n%s = make([]%s, n)", value, field, c.element(t.Elem))
		place := c.reserve(t.Elem)
		c.P("for i := range %s {", value)
		c.putSingle(t.Elem, field.Index("i"), value.Index("i"), place)
		c.P("}\n}")
	case nativeMap:
		c.P("if n := len(%s); n > 0 {\n%s = make(map[%s]%s, n)", value, field, c.element(t.Key), c.element(t.Elem))
		key := string(emit.Expr("key").Convert(t.Key.Go, c.element(t.Key)))
		place := c.reserve(t.Elem)
		c.P("for key, elem := range %s {", value)
		if place != "" {
			c.P("i := len(%s)", field)
		}
		c.putSingle(t.Elem, field.Index(key), "elem", place)
		c.P("}\n}")
	case entryList:
		name := c.schema.Name(t) + schema.EntrySuffix
		c.P("for key, elem := range %s {\nentry := new(pb.%s)\nc.put%[2]s(entry, &key, &elem)", value, name)
		c.P("%s = append(%[1]s, entry)\n}", field)
	}
}

// reserve allocates the messages of a collection of n elems at once, and returns
// the address of the i-th. Scalars need none.
func (c converter) reserve(elem *schema.Type) (place emit.Expr) {
	if _, ok := scalarOf(elem); ok {
		return ""
	}
	c.P("all := make([]%s, n)", c.message(carrier(elem)))
	return "&all[i]"
}

// putSingle sets field to a scalar, or to a message, at place if that is given.
func (c converter) putSingle(t *schema.Type, field, value, place emit.Expr) {
	switch s, isScalar := scalarOf(t); {
	case t.Kind == schema.Opaque:
		c.P("%s = c.Bytes(%s)", field, value.MarshalOpaque(t))
	case t.IsByteArray():
		c.P("%s = %s", field, value.Index(":"))
	case isScalar:
		c.P("%s = %s", field, value.Convert(t.Go, s.goType))
	case t.IsStructPointer():
		c.P("%s = %s\nif %s == nil {\n%s = true\n} else {", field, place, value, place[1:].Dot(schema.Camel(emit.NilMarker)))
		c.P("c.put%s(%s, %s)\n}", c.schema.Name(t.Elem), place, value)
	default:
		c.putMessage(t, field, value, place)
	}
}

func (c converter) putMessage(t *schema.Type, field, value, place emit.Expr) {
	if place == "" {
		c.P("%s = new(%s)", field, c.message(t))
		place = field
	} else {
		c.P("%s = %s", field, place)
	}
	c.P("c.put%s(%s, %s)", c.schema.Name(t), place, value.Pointer(t))
}

func (c converter) getBody(t *schema.Type) {
	switch t.Kind {
	case schema.Time:
		c.P("*v = time.Unix(m.Seconds, int64(m.Nanos)).UTC()")
	case schema.Any:
		c.P("switch kind := m.Kind.(type) {")
		for _, m := range emit.VariantMembers() {
			name := schema.Camel(m.Name)
			c.P("case *pb.%s_%s:", schema.AnyName, name)
			if _, ok := scalarOf(m.Type); ok {
				c.P("*v = kind.%s", name)
				continue
			}
			c.P("x := %s{}", m.Type.Go)
			c.getSingle(m.Type, emit.Expr("kind").Dot(name), m.Expr)
			c.P("*v = x")
		}
		c.P("}")
	default:
		c.get(c.schema.Name(t), members(c.schema, t))
	}
}

func (c converter) getField(t *schema.Type, field, value emit.Expr) {
	switch form := formOf(t); {
	case c.shares(t):
		c.P("%s = %s", value, field)
	case form == single:
		c.getSingle(t, field, value)
	case form == optionalScalar:
		c.P("if %s != nil {\nx := %s\n%s = &x\n}", field, field.Deref().Convert(c.element(t.Elem), t.Elem.Go), value)
	case form == optionalMessage:
		c.P("if %s != nil {\n%s = new(%s)", field, value, t.Elem.Go)
		c.P("c.get%s(%s, %s)\n}", c.schema.Name(t.Elem), value.Deref().Pointer(t.Elem), field)
	case form == repeated:
		if t.Kind == schema.Array {
			c.P("if c.Fits(len(%s), %d) {", field, t.Len)
		} else {
			c.P("if n := len(%s); n > 0 {\n%s = make(%s, n)", field, value, t.Go)
		}
		c.P("for i, x := range %s {", field)
		c.getSingle(t.Elem, "x", value.Index("i"))
		c.P("}\n}")
	default:
		c.P("if n := len(%s); n > 0 {\n%s = make(%s, n)", field, value, t.Go)
		key := emit.Expr("key")
		if form == nativeMap {
			key = key.Convert(c.element(t.Key), t.Key.Go)
			c.P("for key, x := range %s {\nvar elem %s", field, t.Elem.Go)
			c.getSingle(t.Elem, "x", "elem")
		} else {
			c.P("for _, x := range %s {\nvar key %s\nvar elem %s", field, t.Key.Go, t.Elem.Go)
			c.P("c.get%s%s(&key, &elem, x)", c.schema.Name(t), schema.EntrySuffix)
		}
		c.P("%s = elem\n}\n}", value.Index(string(key)))
	}
}

func (c converter) getSingle(t *schema.Type, field, value emit.Expr) {
	switch s, isScalar := scalarOf(t); {
	case t.Kind == schema.Opaque:
		c.P("c.Check(%s)", value.UnmarshalOpaque(t, field))
	case t.IsByteArray():
		c.P("if c.Fits(len(%s), %d) {\ncopy(%s, %[1]s)\n}", field, t.Len, value.Index(":"))
	case isScalar:
		c.P("%s = %s", value, field.Convert(s.goType, t.Go))
	case t.IsStructPointer():
		c.P("if !%s() {\n%s = new(%s)", field.Dot("Get"+schema.Camel(emit.NilMarker)), value, t.Elem.Go)
		c.P("c.get%s(%s, %s)\n}", c.schema.Name(t.Elem), value, field)
	default:
		c.P("c.get%s(%s, %s)", c.schema.Name(t), value.Pointer(t), field)
	}
}
