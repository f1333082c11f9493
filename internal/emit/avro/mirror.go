package avro

import (
	"fmt"
	"slices"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// isDirect reports whether the library can be given values of type t as they are.
func (c *converter) isDirect(t *schema.Type) bool {
	if _, known := c.direct[t.Go]; !known {
		c.direct[t.Go] = c.suits(t, func(*schema.Type) bool { return false })
	}
	return c.direct[t.Go]
}

// suits reports whether the library can work on type t, taking the excused parts of it on trust.
func (c *converter) suits(t *schema.Type, excused func(*schema.Type) bool) bool {
	direct := true
	schema.Walk(t, []string{"json"}, func(_ string, t *schema.Type) bool {
		if excused(t) {
			return false
		}
		switch t.Kind {
		case schema.Uint:
			direct = direct && t.Bits > 0 && t.Bits < 64
		case schema.Time, schema.Any, schema.Opaque:
			direct = false
		case schema.Map:
			direct = direct && t.Key.Go == "string"
		case schema.Optional:
			direct = direct && !boxed(t)
			return direct && (t.Elem.Kind != schema.Time || t.Elem.Declared != "")
		case schema.Struct:
			all := members(c.schema, t)
			direct = direct && !slices.ContainsFunc(slices.Concat(t.Fields, t.Ignored), func(f schema.Field) bool {
				return f.Embedded || f.Tag.Get("avro") != ""
			}) && !slices.ContainsFunc(all, func(m member) bool { return m.name != t.Fields[m.Index].Name })
		}
		direct = direct && !wrapped(t) && t.Go != schema.Number().Go && (t.Kind == schema.Struct || !t.Methods.Has(schema.TextMethods))
		return direct
	})
	return direct
}

// isLeaf reports whether t's mirror is a plain type that is converted in place.
func isLeaf(t *schema.Type) bool {
	return t.Kind <= schema.Bytes || t.Kind == schema.Opaque || t.IsByteArray()
}

// mirror spells the type that the library is given for t.
func (c *converter) mirror(t *schema.Type) string {
	switch {
	case c.isDirect(t):
		return t.Go
	case t.Kind == schema.Any:
		return "any"
	case t.Kind == schema.Opaque:
		return "[]byte"
	case t.Kind == schema.Uint && (t.Bits == 0 || t.Bits == 64):
		return "int64"
	case isLeaf(t):
		return t.Underlying()
	}
	c.mirrors.Add(t)
	return "mirror" + c.schema.Name(t)
}

func (c *converter) put(t *schema.Type, m, v emit.Expr) {
	switch {
	case t.Kind == schema.Opaque:
		c.P("%s = c.Bytes(%s)", m, v.MarshalOpaque(t))
	case t.Kind == schema.Any:
		c.P("%s = datum.Wrap(%s, c.Widen)", m, v)
	case c.isDirect(t) || isLeaf(t):
		c.P("%s = %s", m, v.Convert(t.Go, c.mirror(t)))
	default:
		c.mirrors.Add(t)
		c.P("c.put%s(%s, %s)", c.schema.Name(t), m.Addr(), v.Pointer(t))
	}
}

func (c *converter) get(t *schema.Type, m, v emit.Expr) {
	switch {
	case t.Kind == schema.Opaque:
		c.P("c.Check(%s)", v.UnmarshalOpaque(t, m))
	case t.Kind == schema.Any:
		c.P("datum.Unwrap(%s)\n%s = %s", m.Addr(), v, m)
	case c.isDirect(t) || isLeaf(t):
		c.P("%s = %s", v, m.Convert(c.mirror(t), t.Go))
	default:
		c.P("c.get%s(%s, %s)", c.schema.Name(t), v.Pointer(t), m.Addr())
	}
}

func (c *converter) declare(t *schema.Type) {
	name, m := c.schema.Name(t), emit.Expr("*m")
	shape := c.shape(t)
	switch {
	case wrapped(t):
		c.P("\ntype mirror%s struct{ Value %s }", name, shape)
		m = "m.Value"
	case t.Kind == schema.Struct:
		c.P("\ntype mirror%s %s", name, shape)
	default:
		c.P("\ntype mirror%s = %s", name, shape)
	}
	c.P("\nfunc (c *converter) put%s(m *mirror%[1]s, v *%s) {", name, t.Go)
	c.putBody(t, shape, m)
	c.P("}\n\nfunc (c *converter) get%s(v *%s, m *mirror%[1]s) {", name, t.Go)
	c.getBody(t, m)
	c.P("}")
}

// shape spells what t's mirror is made of.
func (c *converter) shape(t *schema.Type) string {
	switch {
	case t.Kind == schema.Time, t.Kind == schema.Optional && t.Elem.Kind == schema.Time:
		return "*time.Time"
	case t.Kind == schema.Optional && boxed(t):
		return "*struct{ Value " + c.mirror(t.Elem) + " }"
	case t.Kind == schema.Optional:
		return "*" + c.mirror(t.Elem)
	case t.Kind == schema.Array:
		return fmt.Sprintf("[%d]%s", t.Len, c.mirror(t.Elem))
	case t.Kind == schema.List:
		return "[]" + c.mirror(t.Elem)
	case t.Kind == schema.Map && t.Key.Kind == schema.String:
		return "map[string]" + c.mirror(t.Elem)
	case t.Kind == schema.Map:
		return fmt.Sprintf("[]struct {\nKey %s\nValue %s\n}", c.mirror(t.Key), c.mirror(t.Elem))
	}
	shape := "struct {\n"
	for _, m := range members(c.schema, t) {
		shape += m.name + " " + c.mirror(m.Type) + "\n"
	}
	return shape + "}"
}

func (c *converter) putBody(t *schema.Type, shape string, m emit.Expr) {
	switch {
	case t.Kind == schema.Time:
		c.P("if !v.IsZero() {\n*m = v\n}")
	case t.Kind == schema.Optional && t.Elem.Kind == schema.Time:
		c.P("%s = (*time.Time)(*v)", m)
	case t.Kind == schema.Optional:
		c.P("if *v != nil {\n%s = new(%s)", m, shape[1:])
		c.put(t.Elem, inside(t, m), "**v")
		c.P("}")
	case t.Kind == schema.Map && t.Key.Kind == schema.String:
		c.P("%s = make(%s, len(*v))\nfor key, elem := range *v {\nvar x %s", m, shape, c.mirror(t.Elem))
		c.put(t.Elem, "x", "elem")
		c.P("%s = x\n}", m.Index(string(emit.Expr("key").Convert(t.Key.Go, "string"))))
	case t.Kind == schema.Map:
		c.P("%s = make(%s, len(*v))\ni := 0\nfor key, elem := range *v {", m, shape)
		c.put(t.Key, m.Index("i").Dot("Key"), "key")
		c.put(t.Elem, m.Index("i").Dot("Value"), "elem")
		c.P("i++\n}")
	case t.Kind == schema.Struct:
		for _, f := range members(c.schema, t) {
			c.put(f.Type, m.Dot(f.name), f.Expr)
		}
	default:
		if t.Kind == schema.List {
			c.P("%s = make(%s, len(*v))", m, shape)
		}
		c.P("for i := range *v {")
		c.put(t.Elem, m.Index("i"), "(*v)[i]")
		c.P("}")
	}
}

// inside returns the mirror of what a pointer of type t points to, given its own.
func inside(t *schema.Type, m emit.Expr) emit.Expr {
	if boxed(t) {
		return m.Deref().Dot("Value")
	}
	return m.Deref()
}

func (c *converter) getBody(t *schema.Type, m emit.Expr) {
	switch {
	case t.Kind == schema.Time:
		c.P("if *m != nil {\n*v = **m\n}")
	case t.Kind == schema.Optional && t.Elem.Kind == schema.Time:
		c.P("*v = (*%s)(%s)", t.Elem.Go, m)
	case t.Kind == schema.Optional:
		c.P("if %s != nil {\n*v = new(%s)", m, t.Elem.Go)
		c.get(t.Elem, inside(t, m), "**v")
		c.P("}")
	case t.Kind == schema.Map:
		c.P("*v = make(%s, len(%s))", t.Go, m)
		if t.Key.Kind == schema.String {
			c.P("for name, x := range %s {\nkey := %s\nvar elem %s", m, emit.Expr("name").Convert("string", t.Key.Go), t.Elem.Go)
			c.get(t.Elem, "x", "elem")
		} else {
			c.P("for _, x := range %s {\nvar key %s\nvar elem %s", m, t.Key.Go, t.Elem.Go)
			c.get(t.Key, "x.Key", "key")
			c.get(t.Elem, "x.Value", "elem")
		}
		c.P("(*v)[key] = elem\n}")
	case t.Kind == schema.Struct:
		for _, f := range members(c.schema, t) {
			c.get(f.Type, m.Dot(f.name), f.Expr)
		}
	default:
		if t.Kind == schema.List {
			c.P("*v = make(%s, len(%s))", t.Go, m)
		}
		c.P("for i := range *v {")
		c.get(t.Elem, m.Index("i"), "(*v)[i]")
		c.P("}")
	}
}
