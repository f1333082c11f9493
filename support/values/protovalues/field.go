package protovalues

import (
	"reflect"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/runtime/protoimpl"

	"serbench/support/values"
)

// A field converts between the values of one of a message's fields and Go values of a type.
type field struct {
	protoreflect.FieldDescriptor
	goType reflect.Type
	// isOptional is set for a scalar that appears behind a pointer, because zero differs from unset.
	isOptional bool
}

func newField(m protoreflect.Message, d protoreflect.FieldDescriptor) values.Field {
	f := field{FieldDescriptor: d}
	switch blank := m.NewField(d); {
	case d.IsList():
		f.goType = reflect.SliceOf(typeOf(d, blank.List().NewElement()))
	case d.IsMap():
		f.goType = reflect.MapOf(typeOf(d.MapKey(), d.MapKey().Default()), typeOf(d.MapValue(), blank.Map().NewValue()))
	default:
		f.goType = typeOf(d, blank)
		if f.isOptional = d.HasPresence() && !values.CanBeNil(f.goType.Kind()); f.isOptional {
			f.goType = reflect.PointerTo(f.goType)
		}
	}
	return values.Field{
		StructField: reflect.StructField{Name: string(d.Name()), Type: f.goType},
		Step:        "." + d.TextName(),
		IsData:      true,
		Accessor:    f,
		ProtoName:   string(d.Name()),
		IsExtra:     d.IsExtension(),
	}
}

// typeOf returns the Go type of one of a field's values, or of one of its elements.
func typeOf(d protoreflect.FieldDescriptor, blank protoreflect.Value) reflect.Type {
	if d.Message() != nil {
		return goMessage(blank.Message()).Type()
	}
	if d.Enum() != nil {
		if enum, err := protoregistry.GlobalTypes.FindEnumByName(d.Enum().FullName()); err == nil && reflect.TypeOf(enum.New(0)).Kind() == reflect.Int32 {
			return reflect.TypeOf(enum.New(0))
		}
	}
	return reflect.TypeOf(blank.Interface())
}

// goMessage returns the pointer to a message's struct, even if an older generator wrote that.
func goMessage(m protoreflect.Message) reflect.Value {
	return reflect.ValueOf(protoimpl.X.ProtoMessageV1Of(m.Interface()))
}

func (f field) Has(message reflect.Value) bool { return Of(message).Has(f.FieldDescriptor) }

func (f field) Load(message reflect.Value) reflect.Value {
	m, t := Of(message), f.goType
	if !m.Has(f.FieldDescriptor) {
		return reflect.Zero(t)
	}
	switch v := m.Get(f.FieldDescriptor); {
	case f.IsList():
		list := reflect.MakeSlice(t, v.List().Len(), v.List().Len())
		for i := range list.Len() {
			list.Index(i).Set(toGo(v.List().Get(i), t.Elem()))
		}
		return list
	case f.IsMap():
		entries := reflect.MakeMapWithSize(t, v.Map().Len())
		for key, elem := range v.Map().Range {
			entries.SetMapIndex(toGo(key.Value(), t.Key()), toGo(elem, t.Elem()))
		}
		return entries
	case f.isOptional:
		return values.ShallowCopy(toGo(v, t.Elem())).Addr()
	default:
		return toGo(v, t)
	}
}

// toGo returns no nil, since protobuf takes a nil element for an empty one.
func toGo(v protoreflect.Value, t reflect.Type) reflect.Value {
	switch v := v.Interface().(type) {
	case protoreflect.Message:
		if !v.IsValid() {
			v = v.Type().New()
		}
		return goMessage(v)
	case []byte:
		if v == nil {
			v = []byte{}
		}
		return reflect.ValueOf(v)
	default:
		return reflect.ValueOf(v).Convert(t)
	}
}

func (f field) Store(message, v reflect.Value) {
	m, d := Of(message), f.FieldDescriptor
	if values.IsNil(v) {
		m.Clear(d)
		return
	}
	value := m.NewField(d)
	switch {
	case d.IsList():
		for _, elem := range v.Seq2() {
			value.List().Append(fromGo(d, elem))
		}
	case d.IsMap():
		for key, elem := range v.Seq2() {
			value.Map().Set(fromGo(d.MapKey(), key).MapKey(), fromGo(d.MapValue(), elem))
		}
	case f.isOptional:
		value = fromGo(d, v.Elem())
	default:
		value = fromGo(d, v)
	}
	m.Set(d, value)
}

func fromGo(d protoreflect.FieldDescriptor, v reflect.Value) protoreflect.Value {
	switch {
	case d.Enum() != nil:
		return protoreflect.ValueOfEnum(protoreflect.EnumNumber(v.Int()))
	case d.Message() == nil:
		return protoreflect.ValueOf(v.Interface())
	case v.IsNil():
		v = reflect.New(v.Type().Elem())
	}
	return protoreflect.ValueOfMessage(protoimpl.X.MessageOf(v.Interface()))
}

type unknownFields struct{}

func (unknownFields) Has(message reflect.Value) bool { return len(Of(message).GetUnknown()) > 0 }

func (unknownFields) Load(message reflect.Value) reflect.Value {
	return reflect.ValueOf([]byte(Of(message).GetUnknown()))
}

func (unknownFields) Store(message, v reflect.Value) { Of(message).SetUnknown(v.Bytes()) }
