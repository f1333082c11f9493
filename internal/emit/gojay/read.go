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

// decoder returns the expression for the decoder, once it has checked what gojay doesn't.
func decoder(t *schema.Type) string {
	switch t.Kind {
	case schema.Int:
		return "peek.Integer(dec)"
	case schema.Uint:
		return "peek.Unsigned(dec)"
	}
	return "dec"
}

// read writes the statement that decodes the next value into v.
func (w *writer) read(t *schema.Type, v emit.Expr) {
	form := emit.JSONFormOf(t)
	method, isDirect := direct(t)
	switch {
	case isDirect:
		w.P("raise.Check(%s.%s(%s))", decoder(t), method, v.Addr().Convert("*"+t.Go, "*"+t.Underlying()))
		if form == emit.JSONString {
			w.P("%s = %s", v, ("jsonrules.Text("+v.Convert(t.Go, "string")+")").Convert("string", t.Go))
		}
	case form == emit.JSONTime:
		w.P("if !peek.Null(dec) {\nraise.Check(dec.Time(%s, time.RFC3339Nano))\n}", v.Pointer(t))
	case form == emit.JSONObject, form == emit.JSONArray && t.Kind == schema.Array:
		w.P("raise.Check(dec.%s(%s))", shape(t), w.wrap(t, v))
	default:
		w.readers.Add(t)
		w.P("read%s(dec, %s)", w.schema.Name(t), v.Pointer(t))
	}
}

// readBody writes the body of the function that decodes into *v.
func (w *writer) readBody(t *schema.Type) {
	if t.Kind != schema.Optional && t.Methods.Has(schema.JSONMethods) {
		w.P("if peek.Null(dec) {\n%s\nreturn\n}", emit.Expr("*v").SetJSONRaw(t, `[]byte("null")`))
	} else {
		w.P("if peek.Null(dec) {\n%sreturn\n}", emit.OnJSONNull(t))
	}
	switch v := emit.Expr("*v"); emit.JSONFormOf(t) {
	case emit.JSONPointer:
		w.P("if *v == nil {\n*v = new(%s)\n}", t.Elem.Go)
		w.read(t.Elem, v.Deref())
	case emit.JSONArray:
		w.P("*v = %s{}\nraise.Check(dec.Array(%s))", t.Go, w.wrap(t, v))
	case emit.JSONMap:
		w.P("if *v == nil {\n*v = %s{}\n}\nraise.Check(dec.Object(%s))", t.Go, w.wrap(t, v))
	case emit.JSONAny:
		// Interface would unescape a string twice.
		w.P("if peek.String(dec) {\nvar text string\nraise.Check(dec.String(&text))\n*v = jsonrules.Text(text)\nreturn\n}")
		w.P("raise.Check(dec.Interface(v))")
	case emit.JSONText:
		w.P("var text string\nraise.Check(dec.String(&text))\n%s", v.SetJSONText(t, "[]byte(text)"))
	case emit.JSONRaw:
		w.P("var raw gojay.EmbeddedJSON\nraise.Check(dec.EmbeddedJSON(&raw))\n%s", v.SetJSONRaw(t, "raw"))
	default: // a uint, for which gojay has no method
		w.P("var x uint64\nraise.Check(peek.Unsigned(dec).Uint64(&x))\n*v = %s(x)", t.Go)
	}
}

// readContent decodes one element or member into *v.
func (w *writer) readContent(t *schema.Type) {
	switch t.Kind {
	case schema.Array:
		w.P("i := dec.Index()\nif i >= len(*v) {\nreturn dec.Interface(new(any))\n}")
		w.read(t.Elem, "(*v)[i]")
	case schema.List:
		w.P("if cap(*v) == 0 {\n*v = make(%s, 0, 4)\n}\nvar zero %s\n*v = append(*v, zero)", t.Go, t.Elem.Go)
		w.read(t.Elem, "(*v)[len(*v)-1]")
	case schema.Map:
		w.P("var key %s\nvar elem %s\n%s", t.Key.Go, t.Elem.Go, emit.Expr("key").SetJSONKey(t.Key, "name"))
		w.read(t.Elem, "elem")
		w.P("(*v)[key] = elem")
	default:
		emit.ReadJSONFields(w.File, t, "string", func(f schema.JSONField, value emit.Expr) {
			t := f.Type()
			if !f.Quoted {
				w.read(t, value)
				return
			}
			w.P("if !peek.Null(dec) {\nvar text string\nraise.Check(dec.String(&text))")
			if t.Kind == schema.Optional {
				w.P("%s = new(%s)", value, t.Elem.Go)
				t, value = t.Elem, value.Deref()
			}
			w.P("%s\n}", value.SetJSONKey(t, "text"))
		})
	}
}
