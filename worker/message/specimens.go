package message

import (
	"fmt"
	"iter"
	"reflect"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"serbench/support/values"
)

// This file makes the records that package variation can't, as it sets only Go's fields.

func (runtime) Crowded(v reflect.Value, keys int) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for _, w := range ways(Of(v).Descriptor()) {
			for f := range Fields(w.to) {
				if !f.IsMap() {
					continue
				}
				record, m := w.in(v)
				entries := m.Mutable(f).Map()
				for i := range keys {
					entries.Set(nthKey(f.MapKey(), i), entries.NewValue())
				}
				if !yield(values.Path(w.steps+step(f)), record) {
					return
				}
			}
		}
	}
}

func nthKey(f protoreflect.FieldDescriptor, n int) protoreflect.MapKey {
	switch zero := f.Default().Interface(); zero.(type) {
	case string:
		return protoreflect.ValueOf(fmt.Sprint("key", n)).MapKey()
	case bool:
		return protoreflect.ValueOf(n%2 == 0).MapKey()
	default:
		return protoreflect.ValueOf(reflect.ValueOf(n).Convert(reflect.TypeOf(zero)).Interface()).MapKey()
	}
}

func (runtime) Extended(v reflect.Value) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for _, w := range ways(Of(v).Descriptor()) {
			if extension, ok := newExtension(w.to); ok {
				record, m := w.in(v)
				m.Set(extension, protoreflect.ValueOf("text"))
				if !yield(values.Path(w.steps), record) {
					return
				}
			}
		}
	}
}

// newExtension declares one for a message, if that allows any. A team's own may be in a package
// that the type doesn't import.
func newExtension(d protoreflect.MessageDescriptor) (protoreflect.FieldDescriptor, bool) {
	if d.ExtensionRanges().Len() == 0 {
		return nil, false
	}
	file, err := protodesc.NewFile(&descriptorpb.FileDescriptorProto{
		Name:       new("serbench/extension.proto"),
		Dependency: []string{d.ParentFile().Path()},
		Extension: []*descriptorpb.FieldDescriptorProto{{
			Name: new("extension"), Number: new(int32(d.ExtensionRanges().Get(0)[1] - 1)), Extendee: new("." + string(d.FullName())),
			Label: descriptorpb.FieldDescriptorProto_LABEL_OPTIONAL.Enum(), Type: descriptorpb.FieldDescriptorProto_TYPE_STRING.Enum(),
		}},
	}, protoregistry.GlobalFiles)
	if err != nil {
		return nil, false
	}
	return dynamicpb.NewExtensionType(file.Extensions().Get(0)).TypeDescriptor(), true
}

// A way leads from a record to a message in it.
type way struct {
	to     protoreflect.MessageDescriptor
	fields []protoreflect.FieldDescriptor
	steps  string
}

// ways returns the shortest to each type of message in d, and the empty one to d.
func ways(d protoreflect.MessageDescriptor) []way {
	all := []way{{to: d}}
	for i := 0; i < len(all); i++ {
		for f := range Fields(all[i].to) {
			to := f.Message()
			if f.IsMap() {
				to = f.MapValue().Message()
			}
			if to != nil && !slices.ContainsFunc(all, func(w way) bool { return w.to == to }) {
				all = append(all, way{to, append(slices.Clip(all[i].fields), f), all[i].steps + stepInto(f)})
			}
		}
	}
	return all
}

// in returns a pointer to a copy of v, and the message in it that the way leads to.
func (w way) in(v reflect.Value) (record reflect.Value, m protoreflect.Message) {
	m = proto.Clone(Of(v).Interface()).ProtoReflect()
	record = reflect.ValueOf(m.Interface())
	for _, f := range w.fields {
		switch {
		case f.IsMap():
			m = m.Mutable(f).Map().Mutable(nthKey(f.MapKey(), 0)).Message()
		case f.IsList() && m.Has(f):
			m = m.Mutable(f).List().Get(0).Message()
		case f.IsList():
			m = m.Mutable(f).List().AppendMutable().Message()
		default:
			m = m.Mutable(f).Message()
		}
	}
	return record, m
}
