package gojay

import (
	"serbench/internal/emit"
	"serbench/internal/schema"
)

// direct returns the decoder's method for a bool, number or string, if it has one.
func direct(t *schema.Type) (method string, ok bool) {
	if emit.JSONFormOf(t) > emit.JSONString || t.Underlying() == "uint" {
		return "", false
	}
	return schema.Camel(t.Underlying()), true
}

// read writes the statement that decodes the next value into v.
func (w *writer) read(t *schema.Type, v emit.Expr) {
	form := emit.JSONFormOf(t)
	method, isDirect := direct(t)
	switch {
	case isDirect:
		w.P("raise.Check(dec.%s(%s))", method, v.Addr().Convert("*"+t.Go, "*"+t.Underlying()))
	case form == emit.JSONTime:
		w.P("raise.Check(dec.Time(%s, time.RFC3339Nano))", v.Pointer(t))
	case form == emit.JSONAny:
		w.P("raise.Check(dec.Interface(%s))", v.Pointer(t))
	case form == emit.JSONObject, form == emit.JSONArray && t.Kind == schema.Array:
		w.P("raise.Check(dec.%s(%s))", shape(t), w.wrap(t, v))
	default:
		w.readers.Add(t)
		w.P("read%s(dec, %s)", w.schema.Name(t), v.Addr())
	}
}

// readBody writes the body of the function that decodes into *v.
func (w *writer) readBody(t *schema.Type) {
	switch emit.JSONFormOf(t) {
	case emit.JSONPointer:
		w.unlessNull(t.Elem, func() { w.P("*v = &x") })
	case emit.JSONArray, emit.JSONMap:
		w.unbox(t)
		w.P("if *v = box.v; *v == nil {\n*v = %s{}\n}\n}", t.Go)
	default:
		w.unlessNull(t, func() { w.P("*v = x") })
	}
}

// unbox decodes into a new box, and opens the block for when it wasn't null.
func (w *writer) unbox(t *schema.Type) {
	w.boxes.Add(t)
	w.P("var box *boxed%s\nraise.Check(dec.%sNull(&box))\nif box != nil {", w.schema.Name(t), shape(t))
}

// unlessNull decodes a value into x, and unless it was null goes on with then.
func (w *writer) unlessNull(t *schema.Type, then func()) {
	x := emit.Expr("x")
	switch form := emit.JSONFormOf(t); {
	case form <= emit.JSONString:
		base := t.Underlying()
		if base == "uint" {
			base = "uint64"
		}
		w.P("var p *%s\nraise.Check(dec.%sNull(&p))\nif p != nil {\nx := %s", base, schema.Camel(base), emit.Expr("*p").Convert(base, t.Go))
	case form == emit.JSONTime, form == emit.JSONText:
		w.P("var text *string\nraise.Check(dec.StringNull(&text))\nif text != nil {\nvar x %s", t.Go)
		if form == emit.JSONTime {
			w.P("raise.Check(%s([]byte(*text)))", x.Pointer(t).Deref().Dot("UnmarshalText"))
		} else {
			w.P("%s", x.SetJSONText(t, "[]byte(*text)"))
		}
	case form == emit.JSONRaw:
		w.P("var raw gojay.EmbeddedJSON\nraise.Check(dec.EmbeddedJSON(&raw))\nif string(raw) != \"null\" {\nvar x %s\n%s", t.Go, x.SetJSONRaw(t, "raw"))
	case form == emit.JSONObject, t.Kind == schema.Array:
		w.unbox(t)
		w.P("*v = &box.v\n}")
		return
	default: // it has a nil of its own
		w.P("var x %s", t.Go)
		w.read(t, x)
		w.P("if x != nil {")
	}
	then()
	w.P("}")
}

// readContent decodes one element or member into *v.
func (w *writer) readContent(t *schema.Type) {
	switch t.Kind {
	case schema.Array:
		w.P("i := dec.Index()")
		w.read(t.Elem, "(*v)[i]")
	case schema.List:
		w.P("var zero %s\n*v = append(*v, zero)", t.Elem.Go)
		w.read(t.Elem, "(*v)[len(*v)-1]")
	case schema.Map:
		w.P("var key %s\nvar elem %s\n%s", t.Key.Go, t.Elem.Go, emit.Expr("key").SetJSONKey(t.Key, "name"))
		w.read(t.Elem, "elem")
		w.P("if *v == nil {\n*v = %s{}\n}\n(*v)[key] = elem", t.Go)
	default:
		emit.ReadJSONFields(w.File, t, "name", func(f schema.JSONField, value emit.Expr) {
			t := f.Type()
			if !f.Quoted {
				w.read(t, value)
				return
			}
			w.P("var text *string\nraise.Check(dec.StringNull(&text))\nif text != nil {")
			if t.Kind == schema.Optional {
				w.P("%s = new(%s)", value, t.Elem.Go)
				t, value = t.Elem, value.Deref()
			}
			w.P("%s\n}", value.SetJSONKey(t, "*text"))
		})
	}
}
