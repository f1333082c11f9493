// Package gencode writes code for the wire format of andyleap/gencode. It is
// serbench's own implementation of that format, not the upstream generator.
//
// Fields follow in order, with no tags or names, which makes the row a floor for
// the others. Sized numbers are fixed-width and little-endian; int and uint are
// varints. Strings, bytes and slices have a varint length, a pointer has a presence
// byte, and a time is what MarshalBinary gives. The format has no map or open
// `any`, so a map is a slice of pairs, and `any` a union with a varint tag.
package gencode

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// Emit writes the adapter.
func Emit(r emit.Request) (emit.Package, error) {
	g := &generator{emit.Writer{File: r.NewFile("Gencode's wire format", "encoding/binary", "fmt", "math", "time", emit.Helper("wire"), emit.Helper("convert"), emit.Helper("raise")), Schema: r.Schema}}
	for _, root := range r.Schema.Roots {
		name, v := g.Need(root.Type), emit.Expr("*v").Pointer(root.Type)
		emit.Marshal(g.File, root, "var c convert.Status\ndata = append%s(&c, make([]byte, 0, size%[1]s(%s)), %[2]s)\nreturn data, c.Err", name, v)
		emit.Reuse(g.File, root, "var buf []byte", "var c convert.Status\nbuf = append%s(&c, buf[:0], %s)\nreturn buf, c.Err", name, v)
		emit.Unmarshal(g.File, root, "r := wire.NewReader(data)\nread%s(&r, %s)\nreturn r.Close()", name, v)
		r.Weigh(g.File, root, "defer raise.Recover(&err)\nr, v := wire.NewReader(data), new(%s)\nr.Memory = b\nread%s(&r, %s)\nreturn nil", root.Type.Go, name, v)
	}
	for t := range g.Functions.Drain() {
		name := r.Schema.Name(t)
		g.P("\nfunc size%s(v *%s) (n int) {", name, t.Go)
		g.walk(t, g.size, "n += wire.UvarintSize(uint64(len(*v)))", "n++", "n++", "")
		g.P("return n\n}\n\nfunc append%s(c *convert.Status, b []byte, v *%s) []byte {", name, t.Go)
		g.walk(t, g.append, "b = binary.AppendUvarint(b, uint64(len(*v)))", "b = wire.AppendBool(b, *v != nil)", "b = append(b, %d)",
			"wide := c.Widen(x)\nb = append"+schema.AnyName+"(c, b, &wide)")
		g.P("return b\n}\n\nfunc read%s(r *wire.Reader, v *%s) {", name, t.Go)
		nests := t.Kind == schema.Any || t.IsRecursive()
		if nests {
			g.P("r.Enter()")
		}
		g.readBody(t)
		if nests {
			g.P("r.Leave()")
		}
		g.P("}")
	}
	return r.Adapter(g.File)
}

// A generator writes sizeName, appendName and readName for each type with parts.
type generator struct{ emit.Writer }

func isLeaf(t *schema.Type) bool {
	return t.Kind <= schema.Time || t.Kind == schema.Opaque || t.IsByteArray()
}

// walk writes the body that sizing and appending share. It calls part for each part
// of *v, and is given their code for a length, a presence byte, a union's tag (with
// %d for its number, if wanted) and a value that no variant holds.
func (g *generator) walk(t *schema.Type, part func(*schema.Type, emit.Expr), length, presence, tag, other string) {
	switch {
	case isLeaf(t):
		part(t, "*v")
	case t.Kind == schema.Struct:
		for _, m := range emit.Members(t, nil) {
			part(m.Type, m.Expr)
		}
	case t.Kind == schema.Optional:
		g.P("%s\nif *v != nil {", presence)
		part(t.Elem, "**v")
		g.P("}")
	case t.Kind == schema.Any:
		tagged := func(n int) string { return strings.Replace(tag, "%d", strconv.Itoa(n), 1) }
		emit.SwitchAny(g.File, tagged(0), func(m emit.Member) {
			g.P("%s", tagged(m.Index+1))
			variant := schema.Variants()[m.Index].Type
			part(variant, m.Expr.Convert(m.Type.Go, variant.Go))
		}, other)
	case t.Kind == schema.Map:
		g.P("%s", length)
		g.loop("key, elem", func() {
			part(t.Key, "key")
			part(t.Elem, "elem")
		})
	default:
		if t.Kind == schema.List {
			g.P("%s", length)
		}
		g.loop("i", func() { part(t.Elem, "(*v)[i]") })
	}
}

// loop writes a range over *v. The size of a fixed-width part doesn't mention it,
// so only the variables that the body uses are declared.
func (g *generator) loop(variables string, body func()) {
	code, names := g.Capture(body), strings.Split(variables, ", ")
	for i, name := range names {
		if !slices.Contains(schema.Words(code), name) {
			names[i] = "_"
		}
	}
	if declared := strings.TrimRight(strings.Join(names, ", "), "_, "); declared != "" {
		g.P("for %s := range *v {\n%s}", declared, code)
	} else {
		g.P("for range *v {\n%s}", code)
	}
}

// leastSize returns the fewest bytes that a value of type t takes.
func leastSize(t *schema.Type) int {
	switch {
	case t.IsNumeric() && t.Bits > 0:
		return t.Bits / 8
	case t.Kind == schema.Time:
		return 15
	case t.Kind == schema.Array:
		return t.Len * leastSize(t.Elem)
	case t.Kind == schema.Struct:
		n := 0
		for _, f := range t.Fields {
			n += leastSize(f.Type)
		}
		return n
	}
	return 1
}

func (g *generator) size(t *schema.Type, v emit.Expr) {
	switch {
	case t.Kind == schema.Int && t.Bits == 0:
		g.P("n += wire.VarintSize(int64(%s))", v)
	case t.Kind == schema.Uint && t.Bits == 0:
		g.P("n += wire.UvarintSize(uint64(%s))", v)
	case t.Kind == schema.String, t.Kind == schema.Bytes:
		g.P("n += wire.TextSize(len(%s))", v)
	case t.Kind == schema.Opaque:
		g.P("n += 32 // a guess: only marshaling would tell")
	case isLeaf(t):
		g.P("n += %d", leastSize(t))
	default:
		g.P("n += size%s(%s)", g.Need(t), v.Pointer(t))
	}
}

func (g *generator) append(t *schema.Type, v emit.Expr) {
	switch unsigned := fmt.Sprint("uint", t.Bits); {
	case t.Kind == schema.Bool:
		g.P("b = wire.AppendBool(b, %s)", v.Convert(t.Go, "bool"))
	case t.Kind == schema.Int && t.Bits == 0:
		g.P("b = binary.AppendVarint(b, int64(%s))", v)
	case t.Kind == schema.Uint && t.Bits == 0:
		g.P("b = binary.AppendUvarint(b, uint64(%s))", v)
	case t.Kind == schema.Float:
		g.P("b = binary.LittleEndian.AppendUint%d(b, math.Float%[1]dbits(%s))", t.Bits, v.Convert(t.Go, t.Underlying()))
	case t.IsNumeric() && t.Bits == 8:
		g.P("b = append(b, %s)", v.Convert(t.Go, unsigned))
	case t.IsNumeric():
		g.P("b = binary.LittleEndian.AppendUint%d(b, %s)", t.Bits, v.Convert(t.Go, unsigned))
	case t.Kind == schema.String, t.Kind == schema.Bytes:
		g.P("b = wire.AppendText(b, %s)", v)
	case t.Kind == schema.Time:
		g.P("b = c.Bytes(%s(b))", v.Convert(t.Go, t.Underlying()).Dot("AppendBinary"))
	case t.Kind == schema.Opaque:
		g.P("b = wire.AppendText(b, c.Bytes(%s))", v.MarshalOpaque(t))
	case t.IsByteArray():
		g.P("b = append(b, %s...)", v.Index(":"))
	default:
		g.P("b = append%s(c, b, %s)", g.Need(t), v.Pointer(t))
	}
}

func (g *generator) read(t *schema.Type, v emit.Expr) {
	assign := func(goType, format string, args ...any) {
		g.P("%s = %s", v, emit.Expr(fmt.Sprintf(format, args...)).Convert(goType, t.Go))
	}
	switch {
	case t.Kind == schema.Bool:
		assign("bool", "r.Take(1)[0] != 0")
	case t.Kind == schema.Int && t.Bits == 0:
		assign("int64", "r.Varint()")
	case t.Kind == schema.Uint && t.Bits == 0:
		assign("uint64", "r.Uvarint()")
	case t.Kind == schema.Float:
		assign(t.Underlying(), "math.Float%dfrombits(binary.LittleEndian.Uint%[1]d(r.Take(%d)))", t.Bits, t.Bits/8)
	case t.IsNumeric() && t.Bits == 8:
		assign("uint8", "r.Take(1)[0]")
	case t.IsNumeric():
		assign(fmt.Sprint("uint", t.Bits), "binary.LittleEndian.Uint%d(r.Take(%d))", t.Bits, t.Bits/8)
	case t.Kind == schema.String:
		assign("[]byte", "r.View()")
	case t.Kind == schema.Bytes:
		assign("[]byte", "r.Bytes()")
	case t.Kind == schema.Time:
		assign(t.Underlying(), "r.Time()")
	case t.Kind == schema.Opaque:
		g.P("r.Check(%s)", v.UnmarshalOpaque(t, "r.Bytes()"))
	case t.IsByteArray():
		g.P("r.Fill(%s)", v.Index(":"))
	default:
		g.P("read%s(r, %s)", g.Need(t), v.Pointer(t))
	}
}

func (g *generator) readBody(t *schema.Type) {
	switch t.Kind {
	case schema.Optional:
		g.P("if r.Take(1)[0] != 0 {\nr.Reserve(1, memory.Size[%s]())\n*v = new(%[1]s)", t.Elem.Go)
		g.read(t.Elem, "**v")
		g.P("}")
	case schema.Any:
		g.P("switch tag := r.Uvarint(); tag {\ncase 0:")
		for _, m := range emit.VariantMembers() {
			if g.P("case %d:", m.Index+1); isLeaf(m.Type) {
				g.P("var x %s", m.Type.Go)
			} else {
				g.P("x := %s{}", m.Type.Go)
			}
			g.read(m.Type, m.Expr)
			g.P("*v = x")
		}
		g.P("default:\nr.Check(fmt.Errorf(\"no variant has the tag %%d\", tag))\n}")
	case schema.Map:
		g.P("n := r.Len(%d)\nif n > 0 {\n%s\n*v = make(%s, n)\n}", leastSize(t.Key)+leastSize(t.Elem), emit.Reserve("r", t), t.Go)
		g.P("for ; n > 0; n-- {\nvar key %s\nvar elem %s", t.Key.Go, t.Elem.Go)
		g.read(t.Key, "key")
		g.read(t.Elem, "elem")
		g.P("(*v)[key] = elem\n}")
	case schema.List:
		g.P("if n := r.Len(%d); n > 0 {\n%s\n*v = make(%s, n)\n}\nfor i := range *v {", leastSize(t.Elem), emit.Reserve("r", t), t.Go)
		g.read(t.Elem, "(*v)[i]")
		g.P("}")
	default:
		g.walk(t, g.read, "", "", "", "")
	}
}
