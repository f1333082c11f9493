package flatbuffers

import (
	"fmt"
	"slices"
	"strings"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// A reader writes readName for each table and elementsOfName for each vector.
type reader struct {
	*emit.File
	schema *schema.Schema
}

func (r reader) table(t *schema.Type) {
	r.P("\nfunc (c *converter) read%s(t flat.Table, v *%s) {", r.schema.Name(t), t.Go)
	if t.Kind == schema.Any {
		r.P("switch t.GetUint8Slot(%d, 0) {", 4+2*kindSlot)
		for _, m := range variantSlots() {
			r.P("case %d:\nvar x %s", m.Index, m.Type.Go)
			r.fields([]emit.Member{m})
			r.P("*v = x")
		}
		r.P("}")
	} else {
		r.fields(emit.Numbered(r.schema, t, emit.Members(t, nil)))
	}
	r.P("}")
}

func (r reader) fields(members []emit.Member) {
	for _, m := range members {
		r.P("if p := t.Field(%d); p != 0 {", m.Index)
		held, how := fieldOf(m.Type)
		if held != m.Type {
			r.P("t.Reserve(1, memory.Size[%[2]s]())\n%[1]s = new(%[2]s)", m.Expr, held.Go)
			m.Expr = m.Expr.Deref()
		}
		r.value(held, how, m.Expr)
		r.P("}")
	}
}

// value reads what is at the position p of the table t into dst.
func (r reader) value(t *schema.Type, how storage, dst emit.Expr) {
	assign := func(call, goType string) { r.P("%s = %s", dst, emit.Expr(call).Convert(goType, t.Go)) }
	switch {
	case how == asTable:
		r.P("c.read%s(t.Child(p), %s)", r.schema.Name(t), dst.Pointer(t))
	case how == asVector:
		r.P("c.elementsOf%s(t, p, %s)", r.schema.Name(t), dst.Addr())
	case how == asNumber:
		assign(fmt.Sprintf("t.Get%s(p)", numberOf(t).method), numberOf(t).goType)
	case how == asInstant:
		assign("t.Time(p)", t.Underlying())
	case how == asString:
		assign("t.Text(p)", "string")
	case t.Kind == schema.Opaque:
		r.P("c.Check(%s)", dst.UnmarshalOpaque(t, "t.Blob(p)"))
	case t.IsByteArray():
		r.P("if x := t.View(p); c.Fits(len(x), %d) {\ncopy(%s, x)\n}", t.Len, dst.Index(":"))
	default:
		assign("t.Blob(p)", "[]byte")
	}
}

func (r reader) vector(t *schema.Type) {
	name, how := r.schema.Name(t), nested(t.Elem)
	if t.Kind == schema.Map {
		how = asTable
	}
	size, _ := inPlace(t.Elem, how)
	r.P("\nfunc (c *converter) elementsOf%s(t flat.Table, p flat.Offset, v *%s) {", name, t.Go)
	r.P("p, n := t.List(p, %d)", size)
	if t.Kind == schema.Array {
		r.P("if !c.Fits(n, %d) {\nreturn\n}", t.Len)
	} else {
		r.P("%s\n*v = make(%s, n)", emit.Reserve("t", t), t.Go)
	}

	r.P("for i := 0; i < n; i, p = i+1, p+%d {", size)
	switch {
	case t.Kind == schema.Map:
		r.P("var key %s\nvar elem %s", t.Key.Go, t.Elem.Go)
		r.P("c.read%s%s(t.Child(p), &key, &elem)\n(*v)[key] = elem", name, schema.EntrySuffix)
	case t.Elem.IsStructPointer():
		elem := t.Elem.Elem
		r.P("if child := t.Child(p); child.Field(%d) == 0 {\nt.Reserve(1, memory.Size[%[2]s]())\n(*v)[i] = new(%[2]s)", r.schema.Slots(elem).Nil, elem.Go)
		r.P("c.read%s(child, (*v)[i])\n}", r.schema.Name(elem))
	default:
		r.value(t.Elem, how, "(*v)[i]")
	}
	r.P("}\n}")

	if t.Kind == schema.Map {
		r.P("\nfunc (c *converter) read%s%s(t flat.Table, k *%s, v *%s) {", name, schema.EntrySuffix, t.Key.Go, t.Elem.Go)
		r.fields(emit.EntryMembers(t))
		r.P("}")
	}
}

// access writes the body of a function that reads one field of each record.
func (r reader) access(path []schema.Field, batch bool) {
	r.P("defer flat.Recover(&err)\nt := flat.Root(data, new(flat.Budget))")
	if batch {
		r.P("p, n := t.List(t.Field(0), %d)\nfor i := 0; i < n; i, p = i+1, p+%[1]d {\nt := t.Child(p)", offsetSize)
	}
	holder, last := r.schema.Roots[0].Type, path[len(path)-1]
	r.P("var field %s", last.Type.Go)
	for _, f := range path {
		r.P("if p := t.Field(%d); p != 0 {", slices.IndexFunc(holder.Fields, func(g schema.Field) bool { return g.Name == f.Name }))
		if holder = f.Type; holder.Kind == schema.Struct {
			r.P("t := t.Child(p)")
		}
	}
	r.value(last.Type, natural(last.Type), "field")
	r.P("%sto = append(to, field)", strings.Repeat("}\n", len(path)))
	if batch {
		r.P("}")
	}
	r.P("return to, nil")
}
