// Package arrow writes the Arrow schema of a type, and the calls that append its
// values to builders and read them from arrays. Each root gets WriteName and
// ReadName, for IPC files; the first gets Column too.
package arrow

import (
	"cmp"
	"fmt"
	"slices"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// The packages that the arrow row is built on.
const (
	Runtime = "github.com/apache/arrow-go/v18/arrow"
	IPC     = Runtime + "/ipc"
)

// Emit writes the adapter.
func Emit(r emit.Request) (emit.Package, error) {
	g := &generator{emit.Writer{File: r.NewFile("Apache Arrow", "io", "runtime", "time", Runtime, Runtime+"/array", emit.Helper("column"), emit.Helper("raise")), Schema: r.Schema}}
	flush := "(*column.Writer).Write"
	if r.Extras {
		// The library's zstd takes every core, and has no option for that. Other rows get one.
		flush = `func(out *column.Writer, batch arrow.RecordBatch) error {
			if compression == "zstd" {
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			}
			return out.Write(batch)
		}`
	}
	for _, root := range r.Schema.Roots {
		t := root.Type
		all := members(t)
		g.P("\n// Write%s writes records as an IPC file. compression is none, lz4 or zstd.", root.Name)
		g.P("func Write%s(w io.Writer, records []%s, compression string) (err error) {\ndefer raise.Recover(&err)", root.Name, t.Go)
		g.P("return column.Write(w, records, compression, fields%s(), func(columns []array.Builder, v *%s) {", root.Name, t.Go)
		for _, m := range all {
			g.append(m.Type, fmt.Sprintf("columns[%d]", m.Index), m.Expr)
		}
		g.P("}, %s)\n}\n\n// Read%s appends the records in an IPC file to records.", flush, root.Name)
		parameter, earlier := "", "nil"
		if r.Home != "" {
			parameter, earlier = ", earlier ...string", "earlier"
		}
		g.P("func Read%s(r *io.SectionReader, records []%s%s) (_ []%[2]s, err error) {\ndefer raise.Recover(&err)", root.Name, t.Go, parameter)
		g.P("return column.Read(r, records, fields%s(), %s, func(columns []arrow.Array, i int, v *%s) {", root.Name, earlier, t.Go)
		for _, m := range all {
			g.read(m.Type, fmt.Sprintf("columns[%d]", m.Index), "i", m.Expr)
		}
		g.P("})\n}\n\nfunc fields%s() []arrow.Field {\nreturn %s\n}", root.Name, g.fields(all))
	}
	if path := schema.AccessPath(r.Schema.Roots[0].Type); r.Extras && path != nil {
		g.column(r.Schema.Roots[0].Type, path)
	}
	for t := range g.Functions.Drain() {
		name := r.Schema.Name(t)
		g.P("\nfunc typeOf%s() arrow.DataType { return %s }", name, g.composite(t))
		g.P("\nfunc append%s(to array.Builder, v *%s) {", name, t.Go)
		g.appendBody(t)
		g.P("}\n\nfunc read%s(from arrow.Array, i int, v *%s) {\nif from.IsNull(i) {\nreturn\n}", name, t.Go)
		g.readBody(t)
		g.P("}")
	}
	return r.Adapter(g.File)
}

// A generator writes typeOfName, appendName and readName for each type with parts.
type generator struct{ emit.Writer }

// members lays out a record, with the names that its fields have in JSON.
func members(t *schema.Type) []emit.Member {
	all := emit.Members(t, nil)
	for i, f := range t.Fields {
		key, _ := f.Key("json")
		all[i].Name = cmp.Or(key, f.Name)
	}
	return all
}

func (g *generator) fields(members []emit.Member) string {
	text := "[]arrow.Field{\n"
	for _, m := range members {
		text += fmt.Sprintf("column.Field(%q, %s),\n", m.Name, g.typeOf(m.Type))
	}
	return text + "}"
}

// primitive returns Arrow's name for a bool or number, and its Go type.
func primitive(t *schema.Type) (name, goType string) {
	if t.Kind == schema.Bool {
		return "Boolean", "bool"
	}
	goType = schema.Basic(t.Kind, cmp.Or(t.Bits, 64)).Go
	return schema.Camel(goType), goType
}

func isBinary(t *schema.Type) bool {
	return t.Kind == schema.Bytes || t.Kind == schema.Opaque || t.IsByteArray()
}

// boxed reports whether what a pointer points to has a null of its own, and so needs
// a struct around it.
func boxed(pointer *schema.Type) bool {
	return slices.Contains([]schema.Kind{schema.Bytes, schema.List, schema.Map, schema.Optional, schema.Any}, pointer.Elem.Kind)
}

func (g *generator) typeOf(t *schema.Type) string {
	switch {
	case t.Kind == schema.Bool:
		return "arrow.FixedWidthTypes.Boolean"
	case t.IsNumeric():
		name, _ := primitive(t)
		return "arrow.PrimitiveTypes." + name
	case t.Kind == schema.String:
		return "arrow.BinaryTypes.String"
	case isBinary(t):
		return "arrow.BinaryTypes.Binary"
	case t.Kind == schema.Time:
		return "arrow.FixedWidthTypes.Timestamp_ns"
	case t.Kind == schema.Any:
		return "column.AnyType()"
	}
	return "typeOf" + g.Need(t) + "()"
}

func (g *generator) composite(t *schema.Type) string {
	switch {
	case t.Kind == schema.Struct:
		return "arrow.StructOf(" + g.fields(members(t)) + "...)"
	case t.Kind == schema.Map:
		return fmt.Sprintf("arrow.MapOf(%s, %s)", g.typeOf(t.Key), g.typeOf(t.Elem))
	case t.Kind != schema.Optional:
		return "arrow.ListOf(" + g.typeOf(t.Elem) + ")"
	case boxed(t):
		return `arrow.StructOf(column.Field("value", ` + g.typeOf(t.Elem) + "))"
	}
	return g.typeOf(t.Elem)
}

// append writes the statement that appends v to the array.Builder b.
func (g *generator) append(t *schema.Type, b string, v emit.Expr) {
	switch {
	case t.IsNumeric():
		name, goType := primitive(t)
		g.P("%s.(*array.%sBuilder).Append(%s)", b, name, v.Convert(t.Go, goType))
	case t.Kind == schema.String:
		g.P("%s.(*array.StringBuilder).Append(%s)", b, v.Convert(t.Go, "string"))
	case t.Kind == schema.Bytes:
		g.P("if %s == nil {\n%s.AppendNull()\n} else {\n%[2]s.(*array.BinaryBuilder).Append(%[1]s)\n}", v, b)
	case t.Kind == schema.Opaque:
		g.P("%s.(*array.BinaryBuilder).Append(raise.Must(%s))", b, v.MarshalOpaque(t))
	case t.IsByteArray():
		g.P("%s.(*array.BinaryBuilder).Append(%s)", b, v.Index(":"))
	case t.Kind == schema.Time:
		g.P("column.AppendTime(%s, %s)", b, v.Convert(t.Go, t.Underlying()))
	case t.Kind == schema.Any:
		g.P("column.AppendAny(%s, %s)", b, v)
	default:
		g.P("append%s(%s, %s)", g.Need(t), b, v.Addr())
	}
}

func (g *generator) appendBody(t *schema.Type) {
	if t.Kind != schema.Struct && t.Kind != schema.Array {
		g.P("if *v == nil {\nto.AppendNull()\nreturn\n}")
	}
	switch {
	case t.Kind == schema.Struct:
		g.P("b := to.(*array.StructBuilder)\nb.Append(true)")
		for _, m := range members(t) {
			g.append(m.Type, fmt.Sprintf("b.FieldBuilder(%d)", m.Index), m.Expr)
		}
	case t.Kind == schema.Map:
		g.P("b := to.(*array.MapBuilder)\nb.Append(true)\nfor key, elem := range *v {")
		g.append(t.Key, "b.KeyBuilder()", "key")
		g.append(t.Elem, "b.ItemBuilder()", "elem")
		g.P("}")
	case t.Kind != schema.Optional:
		g.P("b := to.(*array.ListBuilder)\nb.Append(true)\nfor i := range *v {")
		g.append(t.Elem, "b.ValueBuilder()", "(*v)[i]")
		g.P("}")
	case boxed(t):
		g.P("b := to.(*array.StructBuilder)\nb.Append(true)")
		g.append(t.Elem, "b.FieldBuilder(0)", "**v")
	default:
		g.append(t.Elem, "to", "**v")
	}
}

// read writes the statement that sets v from the element i of the arrow.Array a.
func (g *generator) read(t *schema.Type, a, i string, v emit.Expr) {
	assign := func(goType, format string, args ...any) {
		g.P("%s = %s", v, emit.Expr(fmt.Sprintf(format, args...)).Convert(goType, t.Go))
	}
	bytes := emit.Expr(fmt.Sprintf("column.Bytes(%s, %s)", a, i))
	switch {
	case t.IsNumeric():
		name, goType := primitive(t)
		g.P("if c := %s.(*array.%s); c.IsValid(%s) {", a, name, i)
		assign(goType, "c.Value(%s)", i)
		g.P("}")
	case t.Kind == schema.String:
		assign("string", "column.Text(%s, %s)", a, i)
	case t.Kind == schema.Bytes:
		g.P("if !%s.IsNull(%s) {\n%s = %s\n}", a, i, v, bytes)
	case t.Kind == schema.Opaque:
		g.P("if !%s.IsNull(%s) {\nraise.Check(%s)\n}", a, i, v.UnmarshalOpaque(t, bytes))
	case t.IsByteArray():
		g.P("column.Fill(%s, %s, %s)", v.Index(":"), a, i)
	case t.Kind == schema.Time:
		assign(t.Underlying(), "column.Time(%s, %s)", a, i)
	case t.Kind == schema.Any:
		g.P("%s = column.Any(%s, %s)", v, a, i)
	default:
		g.P("read%s(%s, %s, %s)", g.Need(t), a, i, v.Addr())
	}
}

func (g *generator) readBody(t *schema.Type) {
	switch t.Kind {
	case schema.Struct:
		if len(t.Fields) > 0 {
			g.P("a := from.(*array.Struct)")
		}
		for _, m := range members(t) {
			g.read(m.Type, fmt.Sprintf("a.Field(%d)", m.Index), "i", m.Expr)
		}
	case schema.Map:
		g.P("a := from.(*array.Map)\nstart, end := column.Offsets(a, i)\n*v = make(%s, end-start)", t.Go)
		g.P("for j := int(start); j < int(end); j++ {\nvar key %s\nvar elem %s", t.Key.Go, t.Elem.Go)
		g.read(t.Key, "a.Keys()", "j", "key")
		g.read(t.Elem, "a.Items()", "j", "elem")
		g.P("(*v)[key] = elem\n}")
	case schema.Optional:
		g.P("*v = new(%s)", t.Elem.Go)
		if boxed(t) {
			g.P("from = from.(*array.Struct).Field(0)")
		}
		g.read(t.Elem, "from", "i", "**v")
	default:
		g.P("a := from.(*array.List)\nstart, end := column.Offsets(a, i)")
		if t.Kind == schema.List {
			g.P("*v = make(%s, end-start)", t.Go)
		} else {
			g.P("column.Expect(int(end-start), len(v))")
		}
		g.P("for j := 0; j < int(end-start); j++ {")
		g.read(t.Elem, "a.ListValues()", "int(start)+j", "(*v)[j]")
		g.P("}")
	}
}

// column writes the function that reads the field at path of every record.
func (g *generator) column(t *schema.Type, path []schema.Field) {
	from := ""
	for _, f := range path {
		index := slices.IndexFunc(t.Fields, func(other schema.Field) bool { return other.Name == f.Name })
		if t = f.Type; from == "" {
			from = fmt.Sprintf("columns[%d]", index)
		} else {
			from += fmt.Sprintf(".(*array.Struct).Field(%d)", index)
		}
	}
	g.P("\nfunc Column(r *io.SectionReader) (_ []%s, err error) {\ndefer raise.Recover(&err)", t.Go)
	g.P("return column.Read(r, nil, nil, nil, func(columns []arrow.Array, i int, v *%s) {", t.Go)
	g.read(t, from, "i", "*v")
	g.P("})\n}")
}
