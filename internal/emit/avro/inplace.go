package avro

import (
	"serbench/internal/emit"
	"serbench/internal/schema"
)

// A type whose only obstacles are times and `any` rarely needs its mirror. The library
// can encode such a value unless a time is zero or an `any` holds more than a scalar,
// which fitsName checks. It can always decode into one, and unwrapName then puts
// the `any`s right.

// inPlace reports whether the library can decode into a value of type t.
func (c *converter) inPlace(t *schema.Type) bool {
	return c.suits(t, func(t *schema.Type) bool { return t.Declared == "" && (t.Kind == schema.Time || t.Kind == schema.Any) })
}

func holdsAny(t *schema.Type) (found bool) {
	schema.Walk(t, []string{"json"}, func(_ string, t *schema.Type) bool {
		found = found || t.Kind == schema.Any
		return !found
	})
	return found
}

// misfit returns the condition on which v, which isn't direct, needs its mirror.
func (c *converter) misfit(t *schema.Type, v emit.Expr) string {
	switch t.Kind {
	case schema.Time:
		return string(v.Dot("IsZero")) + "()"
	case schema.Any:
		return "!datum.IsScalar(" + string(v) + ")"
	}
	c.checked.Add(t)
	return "!fits" + c.schema.Name(t) + "(" + string(v.Pointer(t)) + ")"
}

// unwrap writes the statement that finishes v, if it needs one after being decoded into.
func (c *converter) unwrap(t *schema.Type, v emit.Expr) {
	switch {
	case t.Kind == schema.Any:
		c.P("datum.Unwrap(%s)", v.Addr())
	case holdsAny(t):
		c.unwrapped.Add(t)
		c.P("unwrap%s(%s)", c.schema.Name(t), v.Pointer(t))
	}
}

// declareInPlace writes the functions that have been called for.
func (c *converter) declareInPlace() {
	for t := range c.checked.Drain() {
		c.P("\nfunc fits%s(v *%s) bool {", c.schema.Name(t), t.Go)
		c.parts(t, "_", func(t *schema.Type, v emit.Expr) {
			if !c.isDirect(t) {
				c.P("if %s {\nreturn false\n}", c.misfit(t, v))
			}
		})
		c.P("return true\n}")
	}
	for t := range c.unwrapped.Drain() {
		c.P("\nfunc unwrap%s(v *%s) {", c.schema.Name(t), t.Go)
		c.parts(t, "key", func(part *schema.Type, v emit.Expr) {
			if t.Kind == schema.Map && part.Kind == schema.Any {
				c.P("if datum.Unwrap(&elem) {\n(*v)[key] = elem\n}")
			} else if c.unwrap(part, v); t.Kind == schema.Map {
				c.P("(*v)[key] = elem")
			}
		})
		c.P("}")
	}
}

// parts writes what visit does for each part of *v. A map's keys are called key.
func (c *converter) parts(t *schema.Type, key string, visit func(t *schema.Type, v emit.Expr)) {
	switch t.Kind {
	case schema.Struct:
		for _, f := range members(c.schema, t) {
			visit(f.Type, f.Expr)
		}
		return
	case schema.Optional:
		c.P("if *v != nil {")
		visit(t.Elem, "**v")
	case schema.Map:
		c.P("for %s, elem := range *v {", key)
		visit(t.Elem, "elem")
	default:
		c.P("for i := range *v {")
		visit(t.Elem, "(*v)[i]")
	}
	c.P("}")
}
