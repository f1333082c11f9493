// Package protovalues is the [values.Model] of the types that protoc-gen-go generates.
//
// It goes by their descriptors, so the open and the opaque API are alike to it. Each field appears as the
// Go type that the open API would give it, except that the cases of a oneof appear as optional fields.
package protovalues

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"serbench/support/values"
)

// Model returns the model in which messages have the fields of their descriptors.
func Model() values.Model { return values.Model{Messages: new(messages)} }

// Of returns the message that the addressable v is.
func Of(v reflect.Value) protoreflect.Message {
	return v.Addr().Interface().(proto.Message).ProtoReflect()
}

// UnknownFields is the step that leads to the bytes which a message has no field for.
const UnknownFields = ".(unknown fields)"

type messages struct {
	fields sync.Map // from a struct's reflect.Type to its []values.Field, which is nil if it is no message
}

func (ms *messages) Fields(t reflect.Type) ([]values.Field, bool) {
	if t.Kind() != reflect.Struct {
		return nil, false
	}
	known, ok := ms.fields.Load(t)
	if !ok {
		known, _ = ms.fields.LoadOrStore(t, fieldsOf(t))
	}
	fields := known.([]values.Field)
	return fields, fields != nil
}

func fieldsOf(t reflect.Type) (fields []values.Field) {
	if !reflect.PointerTo(t).Implements(reflect.TypeFor[proto.Message]()) {
		return nil
	}
	m := Of(reflect.New(t).Elem())
	generated := map[string]reflect.StructField{}
	for f := range values.AllFields(t) {
		if f.IsExported() {
			generated[values.ProtoName(f)] = f
		}
	}
	declared := m.Descriptor().Fields()
	for i := range declared.Len() {
		field := newField(m, declared.Get(i))
		if f, ok := generated[declared.Get(i).TextName()]; ok {
			field.Name, field.Tag = f.Name, f.Tag
		}
		fields = append(fields, field)
	}
	for _, extension := range Extensions(m.Descriptor()) {
		fields = append(fields, newField(m, extension))
	}
	unknown := reflect.StructField{Name: "unknown", Type: reflect.TypeFor[[]byte]()}
	return append(fields, values.Field{StructField: unknown, Step: UnknownFields, IsData: true, IsExtra: true, Accessor: unknownFields{}})
}

// Extensions returns those of a message that the program declares, in the order of their numbers.
func Extensions(d protoreflect.MessageDescriptor) (all []protoreflect.FieldDescriptor) {
	protoregistry.GlobalTypes.RangeExtensionsByMessage(d.FullName(), func(t protoreflect.ExtensionType) bool {
		if !strings.HasPrefix(t.TypeDescriptor().ParentFile().Path(), "google/protobuf/") {
			all = append(all, t.TypeDescriptor())
		}
		return true
	})
	slices.SortFunc(all, func(a, b protoreflect.FieldDescriptor) int { return int(a.Number() - b.Number()) })
	return all
}

func (*messages) Constants(t reflect.Type) (all []values.Constant) {
	if t.Kind() != reflect.Int32 || !t.Implements(reflect.TypeFor[protoreflect.Enum]()) {
		return nil
	}
	declared := reflect.Zero(t).Interface().(protoreflect.Enum).Descriptor().Values()
	for i := range declared.Len() {
		all = append(all, values.Constant{Name: string(declared.Get(i).Name()), Value: int64(declared.Get(i).Number())})
	}
	return all
}

func (*messages) NewExtension(t reflect.Type) (values.Field, bool) {
	m := Of(reflect.New(t).Elem())
	d := m.Descriptor()
	if d.ExtensionRanges().Len() == 0 {
		return values.Field{}, false
	}
	file, err := protodesc.NewFile(&descriptorpb.FileDescriptorProto{
		Name:       proto.String("serbench/extension.proto"),
		Dependency: []string{d.ParentFile().Path()},
		Extension: []*descriptorpb.FieldDescriptorProto{{
			Name:     proto.String("extension"),
			Number:   proto.Int32(int32(d.ExtensionRanges().Get(0)[1] - 1)),
			Extendee: proto.String("." + string(d.FullName())),
			Label:    descriptorpb.FieldDescriptorProto_LABEL_OPTIONAL.Enum(),
			Type:     descriptorpb.FieldDescriptorProto_TYPE_STRING.Enum(),
		}},
	}, protoregistry.GlobalFiles)
	if err != nil {
		return values.Field{}, false
	}
	return newField(m, dynamicpb.NewExtensionType(file.Extensions().Get(0)).TypeDescriptor()), true
}

func (*messages) Equal(a, b reflect.Value) bool {
	return proto.Equal(Of(a).Interface(), Of(b).Interface())
}

// ShallowCopy sets each field anew. A copy of the struct would share the pointers that setting a field
// writes through.
func (*messages) ShallowCopy(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	from, to := Of(v), Of(c)
	for f, value := range from.Range {
		to.Set(f, value)
	}
	to.SetUnknown(slices.Clip(from.GetUnknown()))
	return c
}
