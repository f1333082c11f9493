// Package message lets a worker handle the types that protoc-gen-go makes. It goes by their
// descriptors, so the open and the opaque API are alike to it.
package message

import (
	"iter"
	"reflect"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"serbench/support/values"
	"serbench/support/values/snapshot/protosnap"
)

// runtime implements [values.Messages].
type runtime struct{}

// Of returns the message that the addressable v is.
func Of(v reflect.Value) protoreflect.Message {
	return v.Addr().Interface().(proto.Message).ProtoReflect()
}

func (runtime) Is(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && reflect.PointerTo(t).Implements(reflect.TypeFor[proto.Message]())
}

func (runtime) Snapshot(v reflect.Value) any { return protosnap.Take(v) }

// step returns a field's part of a path.
func step(f protoreflect.FieldDescriptor) string { return "." + f.TextName() }

// stepInto returns the part of a path that leads to a field's values.
func stepInto(f protoreflect.FieldDescriptor) string {
	if f.IsList() || f.IsMap() {
		return step(f) + "[]"
	}
	return step(f)
}

// Fields yields those of a message's type.
func Fields(d protoreflect.MessageDescriptor) iter.Seq[protoreflect.FieldDescriptor] {
	return func(yield func(protoreflect.FieldDescriptor) bool) {
		for i := 0; i < d.Fields().Len() && yield(d.Fields().Get(i)); {
			i++
		}
	}
}

// walk visits m and the messages in it.
func walk(m protoreflect.Message, steps string, visit func(m protoreflect.Message, steps string)) {
	visit(m, steps)
	for f, v := range m.Range {
		switch {
		case f.IsMap() && f.MapValue().Message() != nil:
			for _, elem := range v.Map().Range {
				walk(elem.Message(), steps+stepInto(f), visit)
			}
		case f.IsMap() || f.Message() == nil:
		case f.IsList():
			for i := range v.List().Len() {
				walk(v.List().Get(i).Message(), steps+stepInto(f), visit)
			}
		default:
			walk(v.Message(), steps+step(f), visit)
		}
	}
}

func (runtime) Unfilled(records reflect.Value) []string {
	paths, filled := map[protoreflect.FieldDescriptor]string{}, map[protoreflect.FieldDescriptor]bool{}
	for _, record := range records.Seq2() {
		walk(Of(record), "", func(m protoreflect.Message, steps string) {
			for f := range Fields(m.Descriptor()) {
				filled[f] = filled[f] || m.Has(f)
				if path := steps + step(f); paths[f] == "" || path < paths[f] {
					paths[f] = path
				}
			}
		})
	}
	var unfilled []string
	for f, path := range paths {
		if !filled[f] {
			unfilled = append(unfilled, values.Path(path))
		}
	}
	slices.Sort(unfilled)
	return unfilled
}
