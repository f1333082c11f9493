// Package protofake is package fake for protobuf messages. Each is valid: a oneof has one case,
// an enum a declared value, a required field is set, and a well-known type is what its name says.
package protofake

import (
	"math"
	"reflect"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/timestamppb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"serbench/support/values/protovalues"
	"serbench/worker/protocol"
	"serbench/worker/records"
	"serbench/worker/records/fake"
)

// Source returns made-up messages.
func Source[T any](in protocol.Input) (records.Loaded[T], error) {
	f := &filler{Maker: fake.NewMaker(in.Seed)}
	all := make([]T, in.Count)
	for i := range all {
		f.left = fake.ValuesPerRecord
		f.message(protovalues.Of(reflect.ValueOf(&all[i]).Elem()), "", 0)
	}
	return records.Loaded[T]{Records: all}, nil
}

type filler struct {
	fake.Maker
	left int // values that the record may still get
}

// deepest ends a message that requires one of its own type, which no value could satisfy.
const deepest = 12

// message fills m, which is in the field with the given name.
func (f *filler) message(m protoreflect.Message, name string, depth int) {
	if known := f.wellKnown(m.Interface(), name); known != nil {
		proto.Merge(m.Interface(), known)
		return
	}
	chosen := map[protoreflect.OneofDescriptor]protoreflect.FieldDescriptor{}
	var fields []protoreflect.FieldDescriptor
	for i := range m.Descriptor().Fields().Len() {
		fields = append(fields, m.Descriptor().Fields().Get(i))
	}
	for _, field := range append(fields, protovalues.Extensions(m.Descriptor())...) {
		odds := 0.9
		if field.Message() != nil || field.IsList() {
			odds *= math.Pow(0.7, float64(depth))
		}
		if oneof := field.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
			if chosen[oneof] == nil {
				chosen[oneof] = oneof.Fields().Get(f.Rand.IntN(oneof.Fields().Len()))
			}
			if chosen[oneof] != field {
				continue
			}
		}
		if depth < deepest && (field.Cardinality() == protoreflect.Required || f.left > 0 && f.Rand.Float64() < odds) {
			f.field(m, field, depth)
		}
	}
}

func (f *filler) field(m protoreflect.Message, field protoreflect.FieldDescriptor, depth int) {
	name, n := field.JSONName(), 1+f.Rand.IntN(max(2, 4-depth))
	switch {
	case field.IsMap():
		entries := m.Mutable(field).Map()
		for range n {
			key := f.single(field.MapKey(), field.MapKey().Default(), "", depth).MapKey()
			entries.Set(key, f.single(field.MapValue(), entries.NewValue(), name, depth))
		}
	case field.IsList():
		list := m.Mutable(field).List()
		for range n {
			list.Append(f.single(field, list.NewElement(), name, depth))
		}
	default:
		m.Set(field, f.single(field, m.NewField(field), name, depth))
	}
}

// single returns a value of the same type as blank.
func (f *filler) single(field protoreflect.FieldDescriptor, blank protoreflect.Value, name string, depth int) protoreflect.Value {
	f.left--
	var v any
	switch blank := blank.Interface().(type) {
	case protoreflect.Message:
		f.message(blank, name, depth+1)
		v = blank
	case protoreflect.EnumNumber:
		declared := field.Enum().Values()
		v = declared.Get(f.Rand.IntN(declared.Len())).Number()
	case bool:
		v = f.Rand.IntN(2) == 0
	case string:
		v = f.Text(name)
	case []byte:
		data := make([]byte, 16*(1+f.Rand.IntN(3)))
		for i := range data {
			data[i] = byte(f.Rand.IntN(256))
		}
		v = data
	case float32:
		v = float32(f.Float(name))
	case float64:
		v = f.Float(name)
	default:
		t := reflect.TypeOf(blank)
		v = reflect.ValueOf(f.Integer(name, t.Bits()-1)).Convert(t).Interface()
	}
	return protoreflect.ValueOf(v)
}

// wellKnown returns a value for a type whose fields can't hold just anything, or nil.
func (f *filler) wellKnown(m proto.Message, name string) proto.Message {
	switch m.(type) {
	case *timestamppb.Timestamp:
		return timestamppb.New(f.Time())
	case *durationpb.Duration:
		return durationpb.New(time.Duration(1+f.Rand.IntN(600_000)) * time.Millisecond)
	case *fieldmaskpb.FieldMask:
		return &fieldmaskpb.FieldMask{Paths: []string{"name", "update_time"}}
	case *structpb.Value:
		return []*structpb.Value{structpb.NewStringValue(f.Text(name)), structpb.NewNumberValue(f.Float(name)), structpb.NewBoolValue(true)}[f.Rand.IntN(3)]
	case *anypb.Any:
		packed, _ := anypb.New(wrapperspb.String(f.Text(name))) // the text is valid
		return packed
	}
	return nil
}
