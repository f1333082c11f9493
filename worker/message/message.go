// Package message lets a worker handle the types that protoc-gen-go makes. It goes by their
// descriptors, so the open and the opaque API are alike to it.
package message

import (
	"fmt"
	"iter"
	"reflect"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"serbench/worker/snapshot/protosnap"
	"serbench/worker/values"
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

func (runtime) Crowded(v reflect.Value, keys int) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for _, way := range waysToMaps(Of(v).Descriptor(), nil, map[protoreflect.FullName]bool{}) {
			record := proto.Clone(Of(v).Interface())
			m, steps := record.ProtoReflect(), ""
			for _, f := range way[:len(way)-1] {
				if steps += stepInto(f); f.IsList() {
					m = m.Mutable(f).List().AppendMutable().Message()
				} else {
					m = m.Mutable(f).Message()
				}
			}
			f := way[len(way)-1]
			entries := m.Mutable(f).Map()
			for i := range keys {
				entries.Set(nthKey(f.MapKey(), i), entries.NewValue())
			}
			if !yield(values.Path(steps+step(f)), reflect.ValueOf(record)) {
				return
			}
		}
	}
}

// waysToMaps returns the fields that lead to each map in a type, the map's own last.
func waysToMaps(d protoreflect.MessageDescriptor, way []protoreflect.FieldDescriptor, seen map[protoreflect.FullName]bool) (ways [][]protoreflect.FieldDescriptor) {
	seen[d.FullName()] = true
	for f := range Fields(d) {
		switch next := append(slices.Clip(way), f); {
		case f.IsMap():
			ways = append(ways, next)
		case f.Message() != nil && !seen[f.Message().FullName()]:
			ways = append(ways, waysToMaps(f.Message(), next, seen)...)
		}
	}
	return ways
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
