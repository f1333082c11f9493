// Package values walks and copies values of any type, and decides which parts of a value are data.
//
// A record is either a plain Go value or a protobuf message. The two differ only in what a struct's fields
// are and how they are read and written, so that is all that a [Model] abstracts. It presents a message's
// fields as ordinary Go slices, maps, pointers and scalars. The walker, the differ, snapshots and test
// values are then written once, for both.
package values

import "reflect"

// A Model says what the fields of a struct are. In the zero Model they are Go's own.
type Model struct {
	// Messages is set if the records are protobuf messages. It is an interface so that only the
	// programs that have such records depend on protobuf.
	Messages Messages
}

// Messages is what only protobuf's runtime can tell. Each value here is an addressable message.
type Messages interface {
	// Fields returns those of a message's type, or false for any other type.
	Fields(t reflect.Type) ([]Field, bool)
	// Constants returns the declared values of an enum's type, or nil for any other type.
	Constants(t reflect.Type) []Constant
	// NewExtension declares a string extension of a message's type, if that allows any.
	NewExtension(t reflect.Type) (Field, bool)
	// Equal is proto.Equal.
	Equal(a, b reflect.Value) bool
	// ShallowCopy returns a message whose fields can be set without changing v.
	ShallowCopy(v reflect.Value) reflect.Value
}

// A Constant is a declared value of an enum.
type Constant struct {
	Name  string
	Value int64
}

// Fields returns all those of a struct type. The caller must not change the slice.
func (m Model) Fields(t reflect.Type) []Field {
	if m.Messages != nil {
		if fields, ok := m.Messages.Fields(t); ok {
			return fields
		}
	}
	return goFieldsOf(t).all
}

// IsMessage reports whether t's fields are those of a protobuf descriptor.
func (m Model) IsMessage(t reflect.Type) bool {
	if m.Messages == nil {
		return false
	}
	_, ok := m.Messages.Fields(t)
	return ok
}

// IsOpaque is like the function [IsOpaque], but the model can see into every message.
func (m Model) IsOpaque(t reflect.Type) bool { return !m.IsMessage(t) && IsOpaque(t) }

// Constants returns the declared values of a message's enum, or nil for any other type.
func (m Model) Constants(t reflect.Type) []Constant {
	if m.Messages == nil {
		return nil
	}
	return m.Messages.Constants(t)
}

// ShallowCopy is like the function [ShallowCopy], but the copy of a message can have its fields set too.
func (m Model) ShallowCopy(v reflect.Value) reflect.Value {
	if m.IsMessage(v.Type()) {
		return m.Messages.ShallowCopy(Addressable(v))
	}
	return ShallowCopy(v)
}
