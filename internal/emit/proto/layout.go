// Package proto writes a .proto file for a schema, and the conversions between
// the user's types and the structs that a protobuf generator makes from it.
//
// The messages are what a careful person would write. Only what protobuf can't
// nest directly, such as a list of lists, gets a wrapper message.
package proto

import (
	"fmt"
	"slices"
	"strings"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// A scalar is a type that protobuf has built in.
type scalar struct{ proto, goType string }

// scalarOf returns the scalar that carries t, if there is one.
func scalarOf(t *schema.Type) (scalar, bool) {
	width := "64"
	if t.Bits != 0 && t.Bits <= 32 {
		width = "32"
	}
	switch {
	case t.Kind == schema.Bool, t.Kind == schema.String:
		return scalar{t.Underlying(), t.Underlying()}, true
	case t.Kind == schema.Int:
		return scalar{"int" + width, "int" + width}, true
	case t.Kind == schema.Uint:
		return scalar{"uint" + width, "uint" + width}, true
	case t.Kind == schema.Float && width == "32":
		return scalar{"float", "float32"}, true
	case t.Kind == schema.Float:
		return scalar{"double", "float64"}, true
	case t.Kind == schema.Bytes, t.Kind == schema.Opaque, t.IsByteArray():
		return scalar{"bytes", "[]byte"}, true
	}
	return scalar{}, false
}

// A form is how a type sits in a message as a field.
type form int

const (
	single          form = iota // a scalar or a message
	optionalScalar              // proto3's optional
	optionalMessage             // a message, absent for nil
	repeated
	nativeMap
	entryList // a map whose keys protobuf doesn't allow
)

func formOf(t *schema.Type) form {
	switch {
	case t.Kind == schema.Optional && (t.Elem.IsNumeric() || t.Elem.Kind == schema.String):
		return optionalScalar
	case t.Kind == schema.Optional:
		return optionalMessage
	case t.Kind == schema.List, t.Kind == schema.Array && !t.IsByteArray():
		return repeated
	case t.Kind == schema.Map && (t.Key.Kind == schema.String || t.Key.IsNumeric() && t.Key.Kind != schema.Float):
		return nativeMap
	case t.Kind == schema.Map:
		return entryList
	}
	return single
}

// carrier returns the type whose message carries t as an element of a collection.
func carrier(t *schema.Type) *schema.Type {
	if t.IsStructPointer() {
		return t.Elem
	}
	return t
}

// members lays out t's message. It keeps clear of the names that would make a
// generator rename a field, and so leave our code unable to find it.
func members(s *schema.Schema, t *schema.Type) []emit.Member {
	methods := strings.Fields(`reset string proto_message proto_reflect descriptor marshal marshal_to
		marshal_to_sized_buffer unmarshal size proto_size equal go_string verbose_equal extension_range_array extension_map`)
	return emit.Numbered(s, t, emit.Members(t, func(name string) bool {
		return slices.Contains(methods, name) || strings.HasPrefix(name, "get_") || strings.HasPrefix(name, "xxx") ||
			strings.Contains(name, "_vt") || strings.HasSuffix(name, "_entry") || strings.HasPrefix(name, presencePrefix)
	}))
}

// presencePrefix starts the name of a oneof that only makes a scalar optional.
const presencePrefix = "presence_of_"

// A layout finds the messages that a schema needs.
type layout struct {
	schema        *schema.Schema
	pkg           string
	oneofOptional bool
	messages      emit.Worklist
	entries       emit.Worklist
	text          strings.Builder
}

// Source returns the .proto file for s.
func Source(s *schema.Schema) string { return newLayout(s, "serbench", false).source() }

func newLayout(s *schema.Schema, pkg string, oneofOptional bool) *layout {
	l := &layout{schema: s, pkg: pkg, oneofOptional: oneofOptional}
	for _, root := range s.Roots {
		l.messages.Add(root.Type)
	}
	for l.messages.Pending() || l.entries.Pending() {
		for t := range l.messages.Drain() {
			l.declare(t)
		}
		for t := range l.entries.Drain() {
			l.message(s.Name(t)+schema.EntrySuffix, emit.EntryMembers(t))
		}
	}
	return l
}

func (l *layout) source() string {
	head := emit.Header + "\nsyntax = \"proto3\";\n\npackage " + l.pkg + ";\n"
	if slices.ContainsFunc(l.messages.All(), func(t *schema.Type) bool { return t.Kind == schema.Time }) {
		head += "\nimport \"" + timestampFile + "\";\n"
	}
	return head + l.text.String()
}

const timestampFile = "google/protobuf/timestamp.proto"

func (l *layout) declare(t *schema.Type) {
	switch t.Kind {
	case schema.Time: // imported
	case schema.Any:
		fmt.Fprintf(&l.text, "\n// A Go `any`; nil if no kind is set.\nmessage %s {\n  oneof kind {\n", schema.AnyName)
		for _, m := range emit.VariantMembers() {
			fmt.Fprintf(&l.text, "    %s %s = %d;\n", l.element(m.Type), m.Name, m.Index+1)
		}
		l.text.WriteString("  }\n}\n")
	default:
		all, retired := emit.Declared(l.schema, t, members(l.schema, t))
		l.message(l.schema.Name(t), all, retired...)
	}
}

func (l *layout) message(name string, members []emit.Member, retired ...int) {
	fmt.Fprintf(&l.text, "\nmessage %s {\n", name)
	for _, slot := range retired {
		fmt.Fprintf(&l.text, "  reserved %d;\n", slot+1)
	}
	for _, m := range members {
		if l.oneofOptional && formOf(m.Type) == optionalScalar {
			fmt.Fprintf(&l.text, "  oneof %s%s { %s %[2]s = %[4]d; }\n", presencePrefix, m.Name, l.element(m.Type.Elem), m.Index+1)
		} else {
			fmt.Fprintf(&l.text, "  %s %s = %d;\n", l.field(m.Type), m.Name, m.Index+1)
		}
	}
	l.text.WriteString("}\n")
}

// field spells the type of a field.
func (l *layout) field(t *schema.Type) string {
	switch formOf(t) {
	case optionalScalar:
		return "optional " + l.element(t.Elem)
	case optionalMessage:
		return l.reference(t.Elem)
	case repeated:
		return "repeated " + l.element(t.Elem)
	case nativeMap:
		return fmt.Sprintf("map<%s, %s>", l.element(t.Key), l.element(t.Elem))
	case entryList:
		l.entries.Add(t)
		return "repeated " + l.qualified(l.schema.Name(t)+schema.EntrySuffix)
	}
	return l.element(t)
}

// element spells a type where only a scalar or a message may stand.
func (l *layout) element(t *schema.Type) string {
	if s, ok := scalarOf(t); ok {
		return s.proto
	}
	return l.reference(carrier(t))
}

func (l *layout) reference(t *schema.Type) string {
	l.messages.Add(t)
	if t.Kind == schema.Time {
		return "google.protobuf.Timestamp"
	}
	return l.qualified(l.schema.Name(t))
}

// qualified spells a message's name so that the FooEntry which protobuf declares
// for a map field foo can't hide it.
func (l *layout) qualified(name string) string {
	if strings.HasSuffix(name, "Entry") {
		return "." + l.pkg + "." + name
	}
	return name
}
