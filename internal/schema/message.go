package schema

import (
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// A Message is what a type that protoc-gen-go made has besides its Go fields.
type Message struct {
	Descriptor protoreflect.MessageDescriptor
	// Files says where the Go code is for its .proto file, and those that it imports.
	Files map[string]GeneratedFile
	// Methods names the type's exported methods.
	Methods []string
	// HasNoCode is set if the user gave a .proto file, so the Go code is only serbench's.
	HasNoCode bool
}

// A GeneratedFile is the Go code for one .proto file.
type GeneratedFile struct {
	Name                 string   // of the Go file
	Neighbours           []string // the other files of its package
	Package, PackageName string
	Module               string
}

// Messages returns the message and every one that it can hold, map entries too.
func (m *Message) Messages() []protoreflect.MessageDescriptor {
	all := []protoreflect.MessageDescriptor{m.Descriptor}
	for i := 0; i < len(all); i++ {
		for _, f := range MessageFields(all[i]) {
			if inner := f.Message(); inner != nil && !slices.Contains(all, inner) {
				all = append(all, inner)
			}
		}
	}
	return all
}

// MessageFields returns a message's own fields.
func MessageFields(d protoreflect.MessageDescriptor) []protoreflect.FieldDescriptor {
	fields := make([]protoreflect.FieldDescriptor, d.Fields().Len())
	for i := range fields {
		fields[i] = d.Fields().Get(i)
	}
	return fields
}

// A Case is one of a oneof's choices: a struct with one field.
type Case struct {
	Wrapper string // as [Type.Go] spells it
	Field
}
