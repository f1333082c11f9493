package emit

import (
	"fmt"
	"strconv"
	"strings"

	"serbench/internal/schema"
)

// This file holds what the emitters of JSON share, so that they all write what
// encoding/json would. Their code uses the support packages jsonrules and raise.

// A JSONForm is how a type appears in JSON.
type JSONForm int

// The forms.
const (
	JSONBool JSONForm = iota
	JSONInt
	JSONUint
	JSONFloat
	JSONString
	JSONTime
	JSONText  // a string that is made by [Expr.JSONText]
	JSONRaw   // text that is made by [Expr.JSONRaw]
	JSONArray // a list or an array
	JSONMap
	JSONObject // a struct
	JSONPointer
	JSONAny
)

// JSONFormOf returns t's form. Like encoding/json, it defers to t's own methods.
func JSONFormOf(t *schema.Type) JSONForm {
	switch {
	case t.Kind == schema.Time:
		return JSONTime
	case t.Methods.Has(schema.JSONMethods), t.Go == schema.Number().Go, t.Is == schema.Interface:
		return JSONRaw
	case t.Methods.Has(schema.TextMethods), t.Kind == schema.Bytes, t.Kind == schema.Opaque:
		return JSONText
	}
	return map[schema.Kind]JSONForm{
		schema.Bool: JSONBool, schema.Int: JSONInt, schema.Uint: JSONUint, schema.Float: JSONFloat, schema.String: JSONString,
		schema.List: JSONArray, schema.Array: JSONArray, schema.Map: JSONMap, schema.Struct: JSONObject,
		schema.Optional: JSONPointer, schema.Any: JSONAny,
	}[t.Kind]
}

// JSONNilable reports whether a nil t is written as null.
func JSONNilable(t *schema.Type) bool {
	form := JSONFormOf(t)
	return form == JSONPointer || form == JSONMap || form == JSONArray && t.Kind == schema.List ||
		t.Kind == schema.Bytes && !t.Methods.Has(schema.JSONMethods|schema.TextMethods)
}

// OnJSONNull returns the statement, if any, with which a null is read into *v.
func OnJSONNull(t *schema.Type) string {
	if JSONNilable(t) || JSONFormOf(t) == JSONAny {
		return "*v = nil\n"
	}
	return ""
}

// JSONText returns e, whose form is [JSONText], as a string.
func (e Expr) JSONText(t *schema.Type) Expr {
	switch {
	case t.Methods.Has(schema.TextMethods):
		return "string(raise.Must(" + e.Dot("MarshalText") + "()))"
	case t.Kind == schema.Opaque:
		e = "raise.Must(" + e.MarshalOpaque(t) + ")"
	}
	return "jsonrules.Base64(" + e + ")"
}

// SetJSONText returns the statement that undoes [Expr.JSONText], given the bytes of
// the string.
func (e Expr) SetJSONText(t *schema.Type, text Expr) string {
	switch {
	case t.Methods.Has(schema.TextMethods):
		return fmt.Sprintf("raise.Check(%s(%s))", e.Dot("UnmarshalText"), text)
	case t.Kind == schema.Opaque:
		return fmt.Sprintf("raise.Check(%s)", e.UnmarshalOpaque(t, "jsonrules.FromBase64("+text+")"))
	}
	return fmt.Sprintf("%s = jsonrules.FromBase64(%s)", e, text)
}

// JSONRaw returns e, whose form is [JSONRaw], as bytes of JSON.
func (e Expr) JSONRaw(t *schema.Type) Expr {
	if t.Is == schema.Interface {
		return "raise.Must(" + nilOnly("MarshalJSON", t, e) + ")"
	}
	if t.Methods.Has(schema.JSONMethods) {
		return "jsonrules.Compact(raise.Must(" + e.Dot("MarshalJSON") + "()))"
	}
	return "jsonrules.Number(" + e + ")"
}

// SetJSONRaw returns the statement that undoes [Expr.JSONRaw].
func (e Expr) SetJSONRaw(t *schema.Type, raw Expr) string {
	if t.Is == schema.Interface {
		return fmt.Sprintf("raise.Check(%s)", e.UnmarshalOpaque(t, raw))
	}
	if t.Methods.Has(schema.JSONMethods) {
		return fmt.Sprintf("raise.Check(%s(%s))", e.Dot("UnmarshalJSON"), raw)
	}
	return fmt.Sprintf("jsonrules.SetNumber(%s, %s)", e.Addr(), raw)
}

// JSONKey returns e as a string, as a map's key or a quoted field has it.
func (e Expr) JSONKey(t *schema.Type) Expr {
	switch {
	case t.Kind == schema.String:
		return e.Convert(t.Go, "string")
	case t.Methods.Has(schema.TextMethods):
		return e.JSONText(t)
	case t.Kind == schema.Int:
		return "strconv.FormatInt(" + e.Convert(t.Go, "int64") + ", 10)"
	case t.Kind == schema.Uint:
		return "strconv.FormatUint(" + e.Convert(t.Go, "uint64") + ", 10)"
	case t.Kind == schema.Float:
		return "string(jsonrules.Other(" + e.Convert(t.Go, t.Underlying()) + "))"
	}
	return "strconv.FormatBool(" + e.Convert(t.Go, "bool") + ")"
}

// SetJSONKey returns the statement that undoes [Expr.JSONKey], given the string.
func (e Expr) SetJSONKey(t *schema.Type, text Expr) string {
	parse := func(call, goType string) string {
		return fmt.Sprintf("%s = %s", e, Expr("raise.Must(strconv."+call+")").Convert(goType, t.Go))
	}
	switch {
	case t.Methods.Has(schema.TextMethods): // even for a string, though writing passes them over
		return e.SetJSONText(t, "[]byte("+text+")")
	case t.Kind == schema.String:
		return fmt.Sprintf("%s = %s", e, ("jsonrules.Text("+text+")").Convert("string", t.Go))
	case t.Kind == schema.Int:
		return parse(fmt.Sprintf("ParseInt(%s, 10, %d)", text, t.Bits), "int64")
	case t.Kind == schema.Uint:
		return parse(fmt.Sprintf("ParseUint(%s, 10, %d)", text, t.Bits), "uint64")
	case t.Kind == schema.Float:
		return parse(fmt.Sprintf("ParseFloat(%s, %d)", text, t.Bits), "float64")
	}
	return parse(fmt.Sprintf("ParseBool(%s)", text), "bool")
}

// WriteJSONFields calls write for each member of the struct that v points to, inside
// the condition on which the member is present.
func WriteJSONFields(f *File, t *schema.Type, write func(field schema.JSONField, value Expr)) {
	for _, field := range schema.JSONFields(t) {
		var conditions []string
		value := Expr("v")
		for i, step := range field.Path {
			if value = value.Dot(step.Name); i < len(field.Path)-1 && step.Type.Kind == schema.Optional {
				conditions = append(conditions, string(value)+" != nil")
			}
		}
		if present := presence(field, value); present != "" {
			conditions = append(conditions, present)
		}
		if len(conditions) > 0 {
			f.P("if %s {", strings.Join(conditions, " && "))
		}
		write(field, value)
		if len(conditions) > 0 {
			f.P("}")
		}
	}
}

func presence(f schema.JSONField, value Expr) string {
	switch t := f.Type(); {
	case !f.OmitEmpty && !f.OmitZero:
		return ""
	case t.Kind == schema.Bool:
		return string(value)
	case t.IsNumeric():
		return string(value) + " != 0"
	case t.Kind == schema.String:
		return string(value) + ` != ""`
	case t.Kind == schema.Optional || t.Kind == schema.Any || t.Is == schema.Interface:
		return string(value) + " != nil"
	case t.Kind == schema.List || t.Kind == schema.Map || t.Kind == schema.Bytes:
		if f.OmitEmpty {
			return "len(" + string(value) + ") > 0"
		}
		return string(value) + " != nil"
	case f.OmitZero:
		return "!jsonrules.IsZero(" + string(value.Addr()) + ")"
	}
	return ""
}

// ReadJSONFields writes a switch on the variable name, whose type is nameType, with a case
// for each member of the struct that v points to. read is called once the structs on the
// way to it exist. A key that matches none is tried again without regard to case.
func ReadJSONFields(f *File, t *schema.Type, nameType string, read func(field schema.JSONField, value Expr)) {
	fields := schema.JSONFields(t)
	if len(fields) == 0 {
		return
	}
	name := Expr("name").Convert(nameType, "string")
	var keys []string
	f.P("match:\nswitch %s {", name)
	for _, field := range fields {
		keys = append(keys, strconv.Quote(field.Key))
		f.P("case %q:", field.Key)
		value := Expr("v")
		for i, step := range field.Path {
			if value = value.Dot(step.Name); i < len(field.Path)-1 && step.Type.Kind == schema.Optional {
				f.P("if %s == nil {\n%[1]s = new(%s)\n}", value, step.Type.Elem.Go)
			}
		}
		read(field, value)
	}
	f.P("default:\nif key, ok := jsonrules.Fold(%s, %s); ok {", name, strings.Join(keys, ", "))
	f.P("name = %s\ngoto match\n}\n}", Expr("key").Convert("string", nameType))
}
