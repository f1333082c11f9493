package protoc

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"serbench/internal/schema"
)

// Messages returns all that a file declares, the nested ones too.
func Messages(file protoreflect.FileDescriptor) []protoreflect.MessageDescriptor {
	var all []protoreflect.MessageDescriptor
	var add func(list protoreflect.MessageDescriptors)
	add = func(list protoreflect.MessageDescriptors) {
		for i := range list.Len() {
			if m := list.Get(i); !m.IsMapEntry() {
				all = append(all, m)
				add(m.Messages())
			}
		}
	}
	add(file.Messages())
	return all
}

// Describe lists the fields of a message and of those in it, for a person to read. It is an
// outline, and no file to compile.
func Describe(m *schema.Message) string {
	var out strings.Builder
	var enums []protoreflect.EnumDescriptor
	fmt.Fprintf(&out, "// An outline of the message's own schema, in %s.\n", m.Descriptor.ParentFile().Path())
	for _, d := range m.Messages() {
		fields := schema.MessageFields(d)
		for _, f := range fields {
			if f.Enum() != nil && !slices.Contains(enums, f.Enum()) {
				enums = append(enums, f.Enum())
			}
		}
		if d.IsMapEntry() || d != m.Descriptor && strings.HasPrefix(string(d.FullName()), "google.protobuf.") && d.ParentFile() != m.Descriptor.ParentFile() {
			continue
		}
		fmt.Fprintf(&out, "\nmessage %s {\n", d.FullName())
		for _, f := range fields {
			describeField(&out, f)
		}
		out.WriteString("}\n")
	}
	for _, e := range enums {
		fmt.Fprintf(&out, "\nenum %s {\n", e.FullName())
		for i := range e.Values().Len() {
			fmt.Fprintf(&out, "  %s = %d;\n", e.Values().Get(i).Name(), e.Values().Get(i).Number())
		}
		out.WriteString("}\n")
	}
	return out.String()
}

func describeField(out *strings.Builder, f protoreflect.FieldDescriptor) {
	line := fmt.Sprintf("%s %s = %d;\n", typeName(f), f.Name(), f.Number())
	switch oneof := f.ContainingOneof(); {
	case oneof != nil && !oneof.IsSynthetic():
		if oneof.Fields().Get(0) == f {
			fmt.Fprintf(out, "  oneof %s {\n", oneof.Name())
		}
		out.WriteString("    " + line)
		if oneof.Fields().Get(oneof.Fields().Len()-1) == f {
			out.WriteString("  }\n")
		}
	case f.IsList(), f.Cardinality() == protoreflect.Required, f.HasPresence() && f.Message() == nil:
		fmt.Fprintf(out, "  %s %s", f.Cardinality(), line)
	default:
		out.WriteString("  " + line)
	}
}

func typeName(f protoreflect.FieldDescriptor) string {
	switch {
	case f.IsMap():
		return fmt.Sprintf("map<%s, %s>", typeName(f.MapKey()), typeName(f.MapValue()))
	case f.Message() != nil:
		return string(f.Message().FullName())
	case f.Enum() != nil:
		return string(f.Enum().FullName())
	}
	return f.Kind().String()
}

var (
	// wordStart matches a lower-case letter that protoc-gen-go makes a capital, with what it drops before it.
	wordStart = regexp.MustCompile(`(?:^|[._]|\d)[a-z]`)
	// underscored matches the start of a name that it puts an X before.
	underscored = regexp.MustCompile(`\._[a-z]?`)
)

// GoName returns the name that protoc-gen-go gives a message's type.
func GoName(d protoreflect.MessageDescriptor) string {
	name := strings.TrimPrefix(string(d.FullName()), string(d.ParentFile().Package())+".")
	name = underscored.ReplaceAllStringFunc("."+name, func(start string) string { return ".X" + strings.ToUpper(start[2:]) })[1:]
	name = wordStart.ReplaceAllStringFunc(name, func(start string) string { return strings.ToUpper(strings.TrimLeft(start, "._")) })
	return strings.ReplaceAll(name, ".", "_")
}
