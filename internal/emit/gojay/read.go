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
	w.P("if peek.Null(dec) {\nreturn\n}")
	switch v := emit.Expr("*v"); emit.JSONFormOf(t) {
	case emit.JSONPointer:
		w.P("*v = new(%s)", t.Elem.Go)
		w.read(t.Elem, v.Deref())
	case emit.JSONArray, emit.JSONMap:
		w.P("*v = %s{}\nraise.Check(dec.%s(%s))", t.Go, shape(t), w.wrap(t, v))
	case emit.JSONText:
		w.P("var text string\nraise.Check(dec.String(&text))\n%s", v.SetJSONText(t, "[]byte(text)"))
	case emit.JSONRaw:
		w.P("var raw gojay.EmbeddedJSON\nraise.Check(dec.EmbeddedJSON(&raw))\n%s", v.SetJSONRaw(t, "raw"))
	default: // a uint, for which gojay has no method
		w.P("var x uint64\nraise.Check(dec.Uint64(&x))\n*v = %s(x)", t.Go)
	}
}

// readContent decodes one element or member into *v.
func (w *writer) readContent(t *schema.Type) {
	switch t.Kind {
	case schema.Array:
		w.P("i := dec.Index()")
		w.read(t.Elem, "(*v)[i]")
	case schema.List:
		w.P("if cap(*v) == 0 {\n*v = make(%s, 0, 4)\n}\nvar zero %s\n*v = append(*v, zero)", t.Go, t.Elem.Go)
		w.read(t.Elem, "(*v)[len(*v)-1]")
	case schema.Map:
		w.P("var key %s\nvar elem %s\n%s", t.Key.Go, t.Elem.Go, emit.Expr("key").SetJSONKey(t.Key, "name"))
		w.read(t.Elem, "elem")
		w.P("(*v)[key] = elem")
	default:
		emit.ReadJSONFields(w.File, t, "name", func(f schema.JSONField, value emit.Expr) {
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
