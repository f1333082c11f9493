package values

import (
	"iter"
	"reflect"
	"strings"

	"serbench/support/values/snapshot"
)

// Messages is what only protobuf's runtime can tell about a generated message. Every value
// here is an addressable message, unless something else is said. Steps are as for [Path].
type Messages interface {
	Is(t reflect.Type) bool
	// Diff calls differs for each place at which proto.Equal tells two messages apart, with
	// plain Go values. That of a field which isn't set is not valid.
	Diff(was, got reflect.Value, differs func(steps string, was, got reflect.Value))
	// Unfilled is [Unfilled].
	Unfilled(records reflect.Value) []string
	// Crowded yields, for each map in the type, a pointer to a copy of v with so many keys there.
	Crowded(v reflect.Value, keys int) iter.Seq2[string, reflect.Value]
	// Extended does so for each message in the type that can have an extension, with one there.
	Extended(v reflect.Value) iter.Seq2[string, reflect.Value]
	// Snapshot is [Snapshot].
	Snapshot(v reflect.Value) any
	// Restore puts a snapshot's fields into v. It leaves each Go value in them to set.
	Restore(v reflect.Value, snap map[string]any, set func(v reflect.Value, snap any, steps string))
}

// messages is set once, before any work. It can't be imported, or every worker would have
// to download protobuf.
var messages Messages

// KnowMessages makes this package, and those that build on it, go by m.
func KnowMessages(m Messages) { messages = m }

// Message returns what to go by, if t is a message and the records are.
func Message(t reflect.Type) (Messages, bool) { return messages, messages != nil && messages.Is(t) }

// Snapshot is [snapshot.Take] for a record or a slice of them, which may be messages.
func Snapshot(v reflect.Value) any {
	t := v.Type()
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if m, ok := Message(t); ok {
		return m.Snapshot(v)
	}
	return snapshot.Take(v)
}

// IsClosedMessage reports whether t is a message in protobuf's opaque API. Its data is in
// private fields, which can be copied, but only its methods can set.
func IsClosedMessage(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() > 0 && IsClosingTag(t.Field(0).Tag)
}

// ClosedFieldPrefix starts the name of each field that holds such a message's data.
const ClosedFieldPrefix = "xxx_hidden_"

// IsClosingTag reports whether a struct's first field has the tag of such a message.
func IsClosingTag(tag reflect.StructTag) bool {
	return strings.HasPrefix(tag.Get("protogen"), "opaque.")
}

// parts yields the fields of a struct that hold data, those of a closed message too.
func parts(v reflect.Value) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		if messages != nil && IsClosedMessage(v.Type()) && v.CanAddr() {
			for f := range AllFields(v.Type()) {
				if name, ok := strings.CutPrefix(f.Name, ClosedFieldPrefix); ok && !yield(name, Settable(v.Field(f.Index[0]))) {
					return
				}
			}
			return
		}
		for _, f := range FieldsOf(v.Type()) {
			if !yield(f.Name, v.Field(f.Index[0])) {
				return
			}
		}
	}
}
