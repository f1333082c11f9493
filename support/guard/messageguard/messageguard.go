// Package messageguard is package protoguard for a message that has a descriptor. It reads that
// when the program starts, so it stays right as the message changes.
package messageguard

import (
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"serbench/support/guard/protoguard"
)

// For returns the function that checks the bytes of a message.
func For(d protoreflect.MessageDescriptor) func(data []byte) error {
	if !risky(d, nil, map[protoreflect.FullName]bool{}) {
		return func([]byte) error { return nil }
	}
	t := table{index: map[protoreflect.FullName]int{}}
	t.number(d)
	return func(data []byte) error { return protoguard.Check(data, t.messages, 0) }
}

// risky reports whether d leads to a map, or to a message that holds itself.
func risky(d protoreflect.MessageDescriptor, open []protoreflect.FullName, safe map[protoreflect.FullName]bool) bool {
	if d.IsMapEntry() || slices.Contains(open, d.FullName()) {
		return true
	}
	for i := 0; i < d.Fields().Len() && !safe[d.FullName()]; i++ {
		if inner := d.Fields().Get(i).Message(); inner != nil && risky(inner, append(open, d.FullName()), safe) {
			return true
		}
	}
	safe[d.FullName()] = true
	return false
}

type table struct {
	messages []protoguard.Message
	index    map[protoreflect.FullName]int
}

// number returns a message's [protoguard.Field.Holds].
func (t *table) number(d protoreflect.MessageDescriptor) int {
	if d == nil {
		return 0
	}
	if n, known := t.index[d.FullName()]; known || !risky(d, nil, map[protoreflect.FullName]bool{}) {
		return n
	}
	t.messages = append(t.messages, nil)
	n := len(t.messages)
	t.index[d.FullName()] = n
	for i := range d.Fields().Len() {
		f := d.Fields().Get(i)
		field := protoguard.Field{Number: uint64(f.Number()), IsMap: f.IsMap()}
		if f.IsMap() {
			field.Holds, field.Key, field.Value = t.number(f.MapValue().Message()), wireType(f.MapKey()), wireType(f.MapValue())
		} else {
			field.Holds = t.number(f.Message())
		}
		if field.IsMap || field.Holds > 0 {
			t.messages[n-1] = append(t.messages[n-1], field)
		}
	}
	return n
}

func wireType(f protoreflect.FieldDescriptor) uint64 {
	switch f.Kind() {
	case protoreflect.StringKind, protoreflect.BytesKind, protoreflect.MessageKind:
		return protoguard.Len
	case protoreflect.FloatKind, protoreflect.Fixed32Kind, protoreflect.Sfixed32Kind:
		return protoguard.I32
	case protoreflect.DoubleKind, protoreflect.Fixed64Kind, protoreflect.Sfixed64Kind:
		return protoguard.I64
	default:
		return protoguard.Varint
	}
}
