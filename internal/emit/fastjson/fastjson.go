// Package fastjson binds a type to valyala/fastjson, which has no binding of its
// own: values are built in an Arena, and read from a parsed tree into every field.
package fastjson

import (
	"cmp"
	"fmt"
	"strconv"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// Runtime is the package that the fastjson row is built on.
const Runtime = "github.com/valyala/fastjson"

const parse = `defer raise.Recover(&err)
	p := tree.Parsers.Get()
	defer tree.Parsers.Put(p)
	x := raise.Must(p.ParseBytes(data))`

// Emit writes the adapter.
func Emit(r emit.Request) (emit.Package, error) {
	b := &binder{emit.Writer{File: r.NewFile("valyala/fastjson", "strconv", "time", Runtime, emit.Helper("tree"), emit.Helper("jsonrules"), emit.Helper("raise")), Schema: r.Schema}}
	for _, root := range r.Schema.Roots {
		name, v := b.Need(root.Type), emit.Expr("*v").Pointer(root.Type)
		write := fmt.Sprintf("tree.Write(b, %s, build%s)", v, name)
		if root.Type.Kind == schema.List && root.Type.Declared == "" {
			write = fmt.Sprintf("tree.WriteList(b, %s, build%s)", v, b.Need(root.Type.Elem))
		}
		emit.Marshal(b.File, root, "defer raise.Recover(&err)\nreturn tree.Marshal(func(b *tree.Builder) []byte { return %s }), nil", write)
		emit.Reuse(b.File, root, "b := new(tree.Builder)", "defer raise.Recover(&err)\nreturn %s, nil", write)
		emit.Unmarshal(b.File, root, parse+"\nread%s(x, %s)\nreturn nil", name, v)
		r.Access(b.File, root, func(path []schema.Field, batch bool) {
			b.P(parse)
			if batch {
				b.P("for _, x := range x.GetArray() {")
			}
			keys := ""
			for _, f := range path {
				key, _ := f.Key("json")
				keys += strconv.Quote(cmp.Or(key, f.Name)) + ","
			}
			t := path[len(path)-1].Type
			b.P("var field %s\nif x := x.Get(%s); x != nil {", t.Go, keys)
			b.read(t, "field")
			b.P("}\nto = append(to, field)")
			if batch {
				b.P("}")
			}
			b.P("return to, nil")
		})
	}
	for t := range b.Functions.Drain() {
		name := r.Schema.Name(t)
		b.P("\nfunc build%s(a *fastjson.Arena, v *%s) *fastjson.Value {", name, t.Go)
		b.buildBody(t)
		b.P("}\n\nfunc read%s(x *fastjson.Value, v *%s) {", name, t.Go)
		b.readBody(t)
		b.P("}")
	}
	return r.Adapter(b.File)
}

// A binder writes buildName and readName for each type that takes more than a call.
type binder struct{ emit.Writer }

// isSimple reports whether t is built and read in place.
func isSimple(t *schema.Type) bool { return emit.JSONFormOf(t) <= emit.JSONRaw && !emit.JSONNilable(t) }

// build returns the expression that makes a *fastjson.Value of v.
func (b *binder) build(t *schema.Type, v emit.Expr) emit.Expr {
	if isSimple(t) {
		return scalar(t, v)
	}
	return emit.Expr(fmt.Sprintf("build%s(a, %s)", b.Need(t), v.Pointer(t)))
}

func scalar(t *schema.Type, v emit.Expr) emit.Expr {
	switch emit.JSONFormOf(t) {
	case emit.JSONBool:
		return "tree.Bool(a, " + v.Convert(t.Go, "bool") + ")"
	case emit.JSONInt:
		return "tree.Int(a, " + v.Convert(t.Go, "int64") + ")"
	case emit.JSONUint:
		return "tree.Uint(a, " + v.Convert(t.Go, "uint64") + ")"
	case emit.JSONFloat:
		if t.Bits == 32 {
			return "tree.Float32(a, jsonrules.Finite(" + v.Convert(t.Go, "float32") + "))"
		}
		return "a.NewNumberFloat64(jsonrules.Finite(" + v.Convert(t.Go, "float64") + "))"
	case emit.JSONString:
		return "tree.String(a, " + v.Convert(t.Go, "string") + ")"
	case emit.JSONTime:
		return "tree.Time(a, *jsonrules.InRange(" + v.Pointer(t) + "))"
	case emit.JSONText:
		return "tree.String(a, " + v.JSONText(t) + ")"
	}
	return "tree.Raw(a, " + v.JSONRaw(t) + ")"
}

func (b *binder) buildBody(t *schema.Type) {
	if emit.JSONNilable(t) {
		b.P("if *v == nil {\nreturn a.NewNull()\n}")
	}
	switch emit.JSONFormOf(t) {
	case emit.JSONPointer:
		b.P("return %s", b.build(t.Elem, "**v"))
	case emit.JSONArray:
		b.P("list := a.NewArray()\nfor i := range *v {\nlist.SetArrayItem(i, %s)\n}\nreturn list", b.build(t.Elem, "(*v)[i]"))
	case emit.JSONMap:
		b.P("o := tree.NewMap(a)\nfor key, elem := range *v {\no.Set(%s, %s)\n}\nreturn o.Value()", emit.Expr("key").JSONKey(t.Key), b.build(t.Elem, "elem"))
	case emit.JSONObject:
		b.P("o := a.NewObject()")
		emit.WriteJSONFields(b.File, t, func(f schema.JSONField, value emit.Expr) {
			switch t := f.Type(); {
			case !f.Quoted:
				b.P("o.Set(%q, %s)", f.Key, b.build(t, value))
			case t.Kind == schema.Optional:
				b.P("if %s == nil {\no.Set(%q, a.NewNull())\n} else {\no.Set(%[2]q, a.NewString(%s))\n}", value, f.Key, value.Deref().JSONKey(t.Elem))
			default:
				b.P("o.Set(%q, a.NewString(%s))", f.Key, value.JSONKey(t))
			}
		})
		b.P("return o")
	case emit.JSONAny:
		emit.SwitchAny(b.File, "return a.NewNull()", func(m emit.Member) { b.P("return %s", b.build(m.Type, m.Expr)) },
			"return tree.Raw(a, jsonrules.Other(x))")
	default:
		b.P("return %s", scalar(t, "*v"))
	}
}

// read writes the statement that sets v from the *fastjson.Value x.
func (b *binder) read(t *schema.Type, v emit.Expr) {
	switch {
	case !isSimple(t):
		b.P("read%s(x, %s)", b.Need(t), v.Pointer(t))
	case emit.JSONFormOf(t) == emit.JSONRaw: // whose own method gets a null too
		b.readScalar(t, v)
	default:
		b.P("if !tree.IsNull(x) {")
		b.readScalar(t, v)
		b.P("}")
	}
}

const text = "raise.Must(x.StringBytes())"

func (b *binder) readScalar(t *schema.Type, v emit.Expr) {
	switch form := emit.JSONFormOf(t); form {
	case emit.JSONBool:
		b.P("%s = %s", v, emit.Expr("raise.Must(x.Bool())").Convert("bool", t.Go))
	case emit.JSONInt, emit.JSONUint:
		wide := schema.Basic(t.Kind, 64).Go
		call := emit.Expr("raise.Must(x." + schema.Camel(wide) + "())")
		if t.Bits == 64 {
			b.P("%s = %s", v, call.Convert(wide, t.Go))
		} else {
			b.P("%s = jsonrules.Narrow[%s](%s)", v, t.Go, call)
		}
	case emit.JSONFloat:
		b.P("%s = %s", v, emit.Expr(fmt.Sprintf("tree.Float(x, %d)", t.Bits)).Convert("float64", t.Go))
	case emit.JSONString:
		b.P("%s = %s", v, emit.Expr("jsonrules.Text(string("+text+"))").Convert("string", t.Go))
	case emit.JSONTime:
		b.P("raise.Check(%s(%s))", v.Pointer(t).Deref().Dot("UnmarshalText"), text)
	case emit.JSONText:
		b.P("%s", v.SetJSONText(t, text))
	default:
		b.P("%s", v.SetJSONRaw(t, "x.MarshalTo(nil)"))
	}
}

func (b *binder) readBody(t *schema.Type) {
	form := emit.JSONFormOf(t)
	if isSimple(t) {
		b.read(t, "*v")
		return
	}
	b.P("if tree.IsNull(x) {\n%sreturn\n}", emit.OnJSONNull(t))
	const visit = "raise.Must(x.Object()).Visit(func(name []byte, x *fastjson.Value) {"
	switch form {
	case emit.JSONPointer:
		b.P("if *v == nil {\n*v = new(%s)\n}", t.Elem.Go)
		b.read(t.Elem, "**v")
	case emit.JSONArray:
		b.P("list := raise.Must(x.Array())")
		if t.Kind == schema.List {
			b.P("*v = make(%s, len(list))", t.Go)
		} else {
			b.P("if len(list) > len(*v) {\nlist = list[:len(*v)]\n}")
		}
		b.P("for i, x := range list {")
		b.read(t.Elem, "(*v)[i]")
		b.P("}")
	case emit.JSONMap:
		b.P("if *v == nil {\n*v = make(%s, x.GetObject().Len())\n}\n%s\nvar key %s\nvar elem %s", t.Go, visit, t.Key.Go, t.Elem.Go)
		b.P("%s", emit.Expr("key").SetJSONKey(t.Key, "string(name)"))
		b.read(t.Elem, "elem")
		b.P("(*v)[key] = elem\n})")
	case emit.JSONObject:
		b.P(visit)
		emit.ReadJSONFields(b.File, t, "[]byte", func(f schema.JSONField, value emit.Expr) {
			switch t := f.Type(); {
			case !f.Quoted:
				b.read(t, value)
			case t.Kind == schema.Optional:
				b.P("if !tree.IsNull(x) {\n%s = new(%s)\n%s\n}", value, t.Elem.Go, value.Deref().SetJSONKey(t.Elem, "string("+text+")"))
			default:
				b.P("if !tree.IsNull(x) {\n%s\n}", value.SetJSONKey(t, "string("+text+")"))
			}
		})
		b.P("})")
	case emit.JSONAny:
		b.P("*v = tree.Any(x)")
	default:
		b.readScalar(t, "*v")
	}
}
