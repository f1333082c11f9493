// Package gojay writes the methods that francoispqt/gojay encodes and decodes with.
// Its own generator aborts on maps and mishandles []byte.
//
// The methods go on small wrappers. A wrappedName points to a value of the user's, and
// costs nothing to make.
package gojay

import (
	"fmt"
	"strconv"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// Runtime is the package that the gojay row is built on.
const Runtime = "github.com/francoispqt/gojay"

// Emit writes the adapter.
func Emit(r emit.Request) (emit.Package, error) {
	w := &writer{File: r.NewFile("francoispqt/gojay", "bytes", "strconv", "time", Runtime, emit.Helper("jsonrules"), emit.Helper("peek"), emit.Helper("raise")), schema: r.Schema}
	const guard = "defer raise.Recover(&err)\n"
	for _, root := range r.Schema.Roots {
		// gojay's top level takes no null or scalar of a user's type, and accepts an
		// object that is cut short. So a value goes as the one element of an array.
		name := "only" + root.Name
		const setup = "var buf bytes.Buffer\nenc := gojay.NewEncoder(&buf)"
		if t := root.Type; emit.JSONFormOf(t) == emit.JSONObject {
			emit.Marshal(w.File, root, guard+"return gojay.MarshalJSONObject(%s)", w.wrap(t, "*v"))
			emit.Reuse(w.File, root, setup, guard+"buf.Reset()\nerr = enc.EncodeObject(%s)\nreturn buf.Bytes(), err", w.wrap(t, "*v"))
		} else {
			emit.Marshal(w.File, root, guard+"data, err = gojay.MarshalJSONArray(%s{v})\nreturn data[1 : len(data)-1], err", name)
			emit.Reuse(w.File, root, setup, guard+"buf.Reset()\nerr = enc.EncodeArray(%s{v})\nreturn buf.Bytes()[1 : buf.Len()-1], err", name)
			w.P("\nfunc (%s) IsNil() bool { return false }\n\nfunc (w %[1]s) MarshalJSONArray(enc *gojay.Encoder) {", name)
			w.write(t, "*w.v", "")
			w.P("}")
		}
		emit.Unmarshal(w.File, root, guard+`array := jsonrules.Bracket(data)
			defer array.Release()
			return gojay.UnmarshalJSONArray(array.Bytes(), %s{v})`, name)
		w.P("\ntype %s struct{ v *%s }\n\nfunc (w %[1]s) UnmarshalJSONArray(dec *gojay.Decoder) error {", name, root.Type.Go)
		w.read(root.Type, "*w.v")
		w.P("return peek.End(dec)\n}")
	}
	for w.wrappers.Pending() || w.readers.Pending() {
		for t := range w.wrappers.Drain() {
			w.wrapper(t)
		}
		for t := range w.readers.Drain() {
			w.P("\nfunc read%s(dec *gojay.Decoder, v *%s) {", r.Schema.Name(t), t.Go)
			w.readBody(t)
			w.P("}")
		}
	}
	return r.Adapter(w.File)
}

type writer struct {
	*emit.File
	schema            *schema.Schema
	wrappers, readers emit.Worklist
}

// shape returns "Array" or "Object", as in the names of gojay's methods.
func shape(t *schema.Type) string {
	if emit.JSONFormOf(t) == emit.JSONArray {
		return "Array"
	}
	return "Object"
}

// wrap returns v as a value that has gojay's methods.
func (w *writer) wrap(t *schema.Type, v emit.Expr) string {
	w.wrappers.Add(t)
	return fmt.Sprintf("wrapped%s{%s}", w.schema.Name(t), v.Pointer(t))
}

func (w *writer) wrapper(t *schema.Type) {
	name := "wrapped" + w.schema.Name(t)
	if t.Kind == schema.Any {
		w.anyWriters()
		return
	}
	w.P("\ntype %s struct{ v *%s }\n\nfunc (%[1]s) IsNil() bool { return false }", name, t.Go)
	w.P("\nfunc (w %s) MarshalJSON%s(enc *gojay.Encoder) {", name, shape(t))
	if t.Kind != schema.Struct || len(schema.JSONFields(t)) > 0 {
		w.P("v := w.v")
	}
	w.writeContent(t)
	w.P("}")
	if shape(t) == "Array" {
		w.P("\nfunc (w %s) UnmarshalJSONArray(dec *gojay.Decoder) error {", name)
	} else {
		w.P("\nfunc (%s) NKeys() int { return 0 }", name)
		w.P("\nfunc (w %s) UnmarshalJSONObject(dec *gojay.Decoder, name string) error {", name)
	}
	if t.Kind != schema.Struct || len(schema.JSONFields(t)) > 0 {
		w.P("v := w.v")
	}
	w.readContent(t)
	w.P("return nil\n}")
}

// call writes a call of one of the encoder's methods: the variant for an object's
// member if there is a key, or else that for an array's element.
func (w *writer) call(method string, key, args emit.Expr) {
	switch {
	case key == "":
		w.P("enc.%s(%s)", method, args)
	case args == "":
		w.P("enc.%sKey(%s)", method, key)
	default:
		w.P("enc.%sKey(%s, %s)", method, key, args)
	}
}

func (w *writer) write(t *schema.Type, v, key emit.Expr) {
	if emit.JSONNilable(t) {
		w.P("if %s == nil {", v)
		w.call("Null", key, "")
		w.P("} else {")
		defer w.P("}")
	}
	switch emit.JSONFormOf(t) {
	case emit.JSONBool:
		w.call("Bool", key, v.Convert(t.Go, "bool"))
	case emit.JSONString:
		w.call("String", key, "jsonrules.Text("+v.Convert(t.Go, "string")+")")
	case emit.JSONFloat:
		w.call(schema.Camel(t.Underlying()), key, "jsonrules.Finite("+v.Convert(t.Go, t.Underlying())+")")
	case emit.JSONInt, emit.JSONUint:
		wide := schema.Basic(t.Kind, 64).Go
		w.call(schema.Camel(wide), key, v.Convert(t.Go, wide))
	case emit.JSONTime:
		w.call("Time", key, "jsonrules.InRange("+v.Pointer(t)+"), time.RFC3339Nano")
	case emit.JSONText:
		w.call("String", key, "jsonrules.Text("+v.JSONText(t)+")")
	case emit.JSONRaw:
		w.raw(v.JSONRaw(t), key)
	case emit.JSONPointer:
		w.write(t.Elem, v.Deref(), key)
	case emit.JSONAny:
		if w.wrappers.Add(t); key == "" {
			w.P("writeAny(enc, %s)", v.Pointer(t))
		} else {
			w.P("writeAnyKey(enc, %s, %s)", key, v.Pointer(t))
		}
	default:
		w.call(shape(t), key, emit.Expr(w.wrap(t, v)))
	}
}

func (w *writer) raw(json, key emit.Expr) {
	w.P("{\nraw := gojay.EmbeddedJSON(%s)", json)
	w.call("AddEmbeddedJSON", key, "&raw")
	w.P("}")
}

func (w *writer) anyWriters() {
	for _, key := range []emit.Expr{"", "key"} {
		if key == "" {
			w.P("\nfunc writeAny(enc *gojay.Encoder, v *any) {")
		} else {
			w.P("\nfunc writeAnyKey(enc *gojay.Encoder, key string, v *any) {")
		}
		emit.SwitchAny(w.File, w.Capture(func() { w.call("Null", key, "") }), func(m emit.Member) { w.write(m.Type, m.Expr, key) },
			w.Capture(func() { w.raw("jsonrules.Other(x)", key) }))
		w.P("}")
	}
}

func (w *writer) writeContent(t *schema.Type) {
	switch emit.JSONFormOf(t) {
	case emit.JSONArray:
		w.P("for i := range *v {")
		w.write(t.Elem, "(*v)[i]", "")
		w.P("}")
	case emit.JSONMap:
		if form := emit.JSONFormOf(t.Elem); form > emit.JSONRaw && form != emit.JSONAny {
			w.P("var key %s\nvar elem %s // it escapes, so all share one\nfor key, elem = range *v {", t.Key.Go, t.Elem.Go)
		} else {
			w.P("for key, elem := range *v {")
		}
		w.write(t.Elem, "elem", "jsonrules.Text("+emit.Expr("key").JSONKey(t.Key)+")")
		w.P("}")
	default:
		emit.WriteJSONFields(w.File, t, func(f schema.JSONField, value emit.Expr) {
			switch t, key := f.Type(), emit.Expr(strconv.Quote(f.Key)); {
			case !f.Quoted:
				w.write(t, value, key)
			case t.Kind == schema.Optional:
				w.P("if %s == nil {\nenc.NullKey(%s)\n} else {\nenc.StringKey(%[2]s, %s)\n}", value, key, value.Deref().JSONKey(t.Elem))
			default:
				w.call("String", key, value.JSONKey(t))
			}
		})
	}
}
