// Package gotypes writes a schema as Go type declarations.
package gotypes

import (
	"fmt"
	"go/format"
	"slices"
	"strconv"
	"strings"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// Package returns a package that declares the structs of an inferred or built-in type,
// which are spelled as belonging to importPath.
func Package(importPath string, root *schema.Type) ([]byte, error) {
	f := emit.NewFile(importPath)
	f.Doc = "holds the types of the records."
	for _, t := range schema.Reachable(root) {
		if t.Kind == schema.Struct {
			f.P("\ntype %s %s", t.Declared, structure(t, func(t *schema.Type) string { return t.Go }, nil))
		}
	}
	return f.Source()
}

// Describe returns the declarations of root and of the types in it, for a person
// to read. Where it is not plain, a comment says how serbench takes a type.
func Describe(root *schema.Type) (string, error) {
	s := schema.New(schema.Root{Type: root})
	declared := func(t *schema.Type) bool {
		standard := t.Go == schema.Qualify("time", "Duration") || strings.HasPrefix(t.Go, schema.Qualify("encoding/json", ""))
		return t.Kind == schema.Struct || t.Declared != "" && !standard && t.Kind != schema.Opaque && t.Kind != schema.Unsupported
	}
	var names schema.Namespace
	named := map[string]string{}
	types := slices.DeleteFunc(schema.Reachable(root), func(t *schema.Type) bool { return !declared(t) })
	for _, t := range types {
		name := t.Declared
		if name == "" {
			name = s.Name(t)
		}
		named[t.Go] = names.Claim(name)
	}
	var spell func(t *schema.Type) string
	spell = func(t *schema.Type) string {
		switch {
		case declared(t):
			return named[t.Go]
		case t.Declared == "" && t.Elem != nil:
			return structure(t, spell, nil)
		}
		return t.String()
	}

	var out strings.Builder
	if !declared(root) {
		fmt.Fprintf(&out, "type %s = %s\n\n", names.Claim("Record"), spell(root))
	}
	for _, t := range types {
		fmt.Fprintf(&out, "type %s %s\n\n", named[t.Go], structure(t, spell, remark))
	}
	text, err := format.Source([]byte(out.String()))
	return strings.TrimSpace(string(text)) + "\n", err
}

// remark explains a field whose type isn't declared.
func remark(t *schema.Type) string {
	for t.Elem != nil && t.Declared == "" {
		t = t.Elem
	}
	switch {
	case t.Is == schema.Interface:
		return "// " + string(t.Is) + ", which most formats can carry only if it is nil"
	case t.Kind == schema.Opaque:
		return "// carried through " + t.Methods.Best().Marshal
	case t.Kind == schema.Unsupported:
		return "// " + string(t.Is) + ", which most formats cannot express"
	}
	return ""
}

// structure spells what t is made of, with its parts as spell gives them.
func structure(t *schema.Type, spell, remark func(*schema.Type) string) string {
	if t.Kind != schema.Struct {
		shallow := *t
		for _, part := range []**schema.Type{&shallow.Key, &shallow.Elem} {
			if *part != nil {
				*part = &schema.Type{Go: spell(*part)}
			}
		}
		if t.Kind == schema.Time {
			return "time.Time"
		}
		return shallow.Underlying()
	}

	var out strings.Builder
	out.WriteString("struct {\n")
	for _, f := range t.Fields {
		if spelled := spell(f.Type); f.Embedded && strings.TrimPrefix(spelled, "*") == f.Name {
			out.WriteString(spelled)
		} else {
			out.WriteString(f.Name + " " + spelled)
		}
		switch tag := string(f.Tag); {
		case tag == "":
		case strconv.CanBackquote(tag) && !strings.ContainsFunc(tag, func(r rune) bool { return !strconv.IsGraphic(r) }):
			out.WriteString(" `" + tag + "`")
		default:
			out.WriteString(" " + strconv.Quote(tag))
		}
		if remark != nil {
			out.WriteString(" " + remark(f.Type))
		}
		out.WriteString("\n")
	}
	return out.String() + "}"
}
