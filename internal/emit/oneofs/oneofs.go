// Package oneofs gives a message that has oneofs a mirror in plain structs, in which each
// case is an optional field. An emitter can then carry it as it would any type.
package oneofs

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"serbench"
	"serbench/internal/emit"
	"serbench/internal/schema"
)

// Has reports whether there is a oneof in a type.
func Has(t *schema.Type) bool {
	return slices.ContainsFunc(schema.Reachable(t), func(t *schema.Type) bool { return t.Is == schema.Oneof })
}

// A Mirror is a message's plain type.
type Mirror struct {
	Type     *schema.Type
	To, From string // the functions that convert it
	Source   []byte // of the package that has all three
}

// NewMirror returns that of a message. Only the structs that lead to a oneof are copied.
func NewMirror(message *schema.Type, importPath string) (Mirror, error) {
	w := &writer{File: emit.NewFile(importPath, serbench.WorkerPath("codec/mirror")), path: importPath, mirrors: map[string]*schema.Type{}}
	w.Doc = "holds messages with their oneofs as optional fields."
	t := w.mirror(message)
	source, err := w.Source()
	return Mirror{t, schema.Qualify(importPath, "To"+t.Declared), schema.Qualify(importPath, "From"+t.Declared), source}, err
}

type writer struct {
	*emit.File
	path    string
	names   schema.Namespace
	mirrors map[string]*schema.Type // by the message's spelling
}

func (w *writer) mirror(t *schema.Type) *schema.Type {
	switch {
	case !Has(t):
		return t
	case t.Kind == schema.Optional:
		return schema.OptionalOf(w.mirror(t.Elem))
	case t.Kind == schema.List:
		return schema.ListOf(w.mirror(t.Elem))
	case t.Kind == schema.Map:
		return schema.MapOf(t.Key, w.mirror(t.Elem))
	case w.mirrors[t.Go] == nil:
		w.structure(t)
	}
	return w.mirrors[t.Go]
}

func (w *writer) structure(t *schema.Type) {
	name := w.names.Claim(t.Declared + "Plain")
	mirror := &schema.Type{Kind: schema.Struct, Declared: name, Go: schema.Qualify(w.path, name)}
	w.mirrors[t.Go] = mirror

	var to, from []string
	for _, f := range t.Fields {
		if f.Type.Is != schema.Oneof {
			mirror.Fields = append(mirror.Fields, field(f, w.mirror(f.Type)))
			to = append(to, fmt.Sprintf("p.%s = %s", f.Name, w.converted("To", f.Type, "m."+f.Name)))
			from = append(from, fmt.Sprintf("m.%s = %s", f.Name, w.converted("From", f.Type, "p."+f.Name)))
			continue
		}
		to, from = append(to, fmt.Sprintf("switch c := m.%s.(type) {", f.Name)), append(from, "switch {")
		for _, c := range f.Type.Cases {
			held, put, get := schema.OptionalOf(c.Type), "&c."+c.Name, "*p."+c.Name
			if c.Type.Kind == schema.Optional { // a message
				held, put, get = w.mirror(c.Type), w.converted("To", c.Type, "mirror.OrEmpty(c."+c.Name+")"), w.converted("From", c.Type, "p."+c.Name)
			}
			mirror.Fields = append(mirror.Fields, field(c.Field, held))
			to = append(to, fmt.Sprintf("case *%s:\np.%s = %s", c.Wrapper, c.Name, put))
			from = append(from, fmt.Sprintf("case p.%s != nil:\nm.%s = &%s{%[1]s: %[4]s}", c.Name, f.Name, c.Wrapper, get))
		}
		to, from = append(to, "}"), append(from, "}")
	}

	w.P("\ntype %s struct {", name)
	for _, f := range mirror.Fields {
		w.P("%s %s `%s`", f.Name, f.Type.Go, f.Tag)
	}
	w.P("}")
	w.P("\nfunc To%s(m *%s, p *%[1]s) {\n%[3]s\n}", name, t.Go, strings.Join(to, "\n"))
	w.P("\nfunc From%s(p *%[1]s, m *%s) {\n%s\n}", name, t.Go, strings.Join(from, "\n"))
}

// field returns a mirror's field, with the json tag that protoc-gen-go gives an ordinary one.
func field(f schema.Field, t *schema.Type) schema.Field {
	_, name, _ := strings.Cut(f.Tag.Get("protobuf"), ",name=")
	name, _, _ = strings.Cut(name, ",")
	return schema.Field{Name: f.Name, Type: t, Tag: reflect.StructTag(fmt.Sprintf(`json:"%s,omitempty"`, name))}
}

// converted spells a value of the type t, or of its mirror, as the other.
func (w *writer) converted(direction string, t *schema.Type, value string) string {
	if !Has(t) {
		return value
	}
	function, message := "Pointer", t.Elem
	switch t.Kind {
	case schema.List:
		function, message = "List", t.Elem.Elem
	case schema.Map:
		function, message = "Map", t.Elem.Elem
	}
	return fmt.Sprintf("mirror.%s(%s, %s%s)", function, value, direction, w.mirror(message).Declared)
}
