// Package protoguard checks what the generated decoders of vtprotobuf and gogo/protobuf
// don't: the nesting, and that the parts of a map's entry stay inside it.
package protoguard

import (
	"encoding/binary"

	"serbench/support/guard"
)

// A Message is the fields of one type that need checking.
type Message []Field

// A Field is a message, a map or both.
type Field struct {
	Number uint64
	// Holds is one more than the index of the message that it or its map's values are, if
	// that needs checking.
	Holds int
	// Key and Value are the wire types in a map's entries.
	IsMap      bool
	Key, Value uint64
}

// The wire types.
const (
	Varint = 0
	I64    = 1
	Len    = 2
	I32    = 5

	startGroup, endGroup = 3, 4
)

// Check returns an error unless data is safe to decode as the message at index root.
func Check(data []byte, messages []Message, root int) error {
	return check(data, messages, Field{Holds: root + 1}, 0)
}

// check passes over the content of one field: a message, or an entry of a map.
func check(data []byte, messages []Message, of Field, depth int) error {
	if depth > guard.MaxDepth {
		return guard.ErrDepth
	}
	for len(data) > 0 {
		number, wireType, content, rest, err := Next(data, depth)
		if err != nil {
			return err
		}
		data = rest

		var inner Field
		switch {
		case !of.IsMap:
			inner = messages[of.Holds-1].field(number)
		case number == 1 && wireType != of.Key, number == 2 && wireType != of.Value:
			return guard.ErrSyntax
		case number == 2:
			inner.Holds = of.Holds
		}
		if wireType == Len && (inner.IsMap || inner.Holds > 0) {
			if err := check(content, messages, inner, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// Next reads the field that data starts with. The content of a varint is empty.
func Next(data []byte, depth int) (number, wireType uint64, content, rest []byte, err error) {
	tag, n := varint(data)
	if number, wireType = tag>>3, tag&7; n <= 0 || number >= 1<<29 {
		return 0, 0, nil, nil, guard.ErrSyntax
	}
	data = data[n:]
	var size uint64
	switch wireType {
	case Varint, Len:
		if size, n = varint(data); n <= 0 {
			return 0, 0, nil, nil, guard.ErrLength
		}
		if data = data[n:]; wireType == Varint {
			size = 0
		}
	case I64:
		size = 8
	case I32:
		size = 4
	case startGroup:
		content, rest, err = group(data, number, depth+1)
		return number, wireType, content, rest, err
	default:
		return 0, 0, nil, nil, guard.ErrSyntax
	}
	if size > uint64(len(data)) {
		return 0, 0, nil, nil, guard.ErrLength
	}
	return number, wireType, data[:size], data[size:], nil
}

// group reads up to the end of one that has just started.
func group(data []byte, number uint64, depth int) (content, rest []byte, err error) {
	if depth > guard.MaxDepth {
		return nil, nil, guard.ErrDepth
	}
	for rest = data; err == nil; _, _, _, rest, err = Next(rest, depth) {
		if tag, n := varint(rest); n > 0 && tag == number<<3|endGroup {
			return data[:len(data)-len(rest)], rest[n:], nil
		}
	}
	return nil, nil, err
}

// field returns the zero Field for one that needs no checking.
func (m Message) field(number uint64) Field {
	for i := range m {
		if m[i].Number == number {
			return m[i]
		}
	}
	return Field{}
}

func varint(data []byte) (uint64, int) {
	if len(data) > 0 && data[0] < 0x80 {
		return uint64(data[0]), 1
	}
	return binary.Uvarint(data)
}
