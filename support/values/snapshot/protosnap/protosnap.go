// Package protosnap is package snapshot for protobuf messages. It goes by their descriptors,
// so a snapshot is the same in the open and the opaque API.
//
// A message has each field under its name, with nil for one that isn't set.
package protosnap

import (
	"fmt"
	"reflect"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"serbench/support/values/snapshot"
)

// Take returns the snapshot of an addressable message, of a slice of them, or of a pointer to either.
func Take(v reflect.Value) any {
	v = reflect.Indirect(v)
	if v.Kind() != reflect.Slice {
		return message(v.Addr().Interface().(proto.Message).ProtoReflect())
	}
	list := make([]any, v.Len())
	for i := range list {
		list[i] = Take(v.Index(i))
	}
	return list
}

func message(m protoreflect.Message) any {
	all, fields := map[string]any{}, m.Descriptor().Fields()
	for i := range fields.Len() {
		f := fields.Get(i)
		var snap any
		if m.Has(f) {
			snap = field(f, m.Get(f))
		}
		all[string(f.Name())] = snap
	}
	return all
}

func field(f protoreflect.FieldDescriptor, v protoreflect.Value) any {
	switch {
	case f.IsList():
		list := make([]any, v.List().Len())
		for i := range list {
			list[i] = single(f, v.List().Get(i))
		}
		return list
	case f.IsMap():
		entries := map[string]any{} // by the snapshots of the keys
		for key, elem := range v.Map().Range {
			entries[fmt.Sprint(single(f.MapKey(), key.Value()))] = single(f.MapValue(), elem)
		}
		return map[string]any{snapshot.Entries: entries}
	}
	return single(f, v)
}

func single(f protoreflect.FieldDescriptor, v protoreflect.Value) any {
	if f.Message() != nil {
		return message(v.Message())
	}
	if f.Enum() != nil {
		if declared := f.Enum().Values().ByNumber(v.Enum()); declared != nil {
			return fmt.Sprint("int:", v.Enum(), " ", declared.Name())
		}
	}
	return snapshot.Take(reflect.ValueOf(v.Interface()))
}
