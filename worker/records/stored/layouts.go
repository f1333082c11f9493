package stored

import (
	"bytes"
	"encoding/binary"

	"serbench/worker/wireformat"
)

// A layout is one way to set values apart in a file.
type layout struct {
	name string // completes "stored ..."
	// cut returns the first value and what follows it, or false if data does not start with one.
	cut func(data []byte) (value, rest []byte, ok bool)
}

const inSequence = "one after another"

// layouts returns those that are tried. Where two fit equally, the earlier one is taken.
func layouts() []layout {
	return []layout{
		{inSequence, parsed(wireformat.JSON)},
		{inSequence, parsed(wireformat.MessagePack)},
		{inSequence, parsed(wireformat.CBOR)},
		{inSequence, cutBSON},
		{inSequence, cutGob},
		{"one to a line", cutLine},
		{"behind varint lengths", prefixed(binary.Uvarint)},
		{"behind 4-byte big-endian lengths", prefixed(fixed(binary.BigEndian))},
		{"behind 4-byte little-endian lengths", prefixed(fixed(binary.LittleEndian))},
	}
}

// each calls yield with each value in data. What is left at the end, as of a file that was cut short,
// is yielded too, and is not whole.
func (l layout) each(data []byte, yield func(value []byte, isWhole bool) bool) {
	for len(data) > 0 {
		value, rest, ok := l.cut(data)
		if !ok {
			yield(data, false)
			return
		}
		if data = rest; !yield(value, true) {
			return
		}
	}
}

func parsed(syntax wireformat.Syntax) func([]byte) ([]byte, []byte, bool) {
	parser := wireformat.Parser{Syntax: syntax}
	return func(data []byte) (value, rest []byte, ok bool) {
		n, err := parser.Length(data)
		if value = data[:n]; syntax == wireformat.JSON {
			value = bytes.TrimSpace(value)
		}
		return value, data[n:], err == nil
	}
}

func cutLine(data []byte) (value, rest []byte, ok bool) {
	value, rest, _ = bytes.Cut(data, []byte("\n"))
	return bytes.TrimSuffix(value, []byte("\r")), bytes.TrimLeft(rest, "\r\n"), true
}

// A sizer reads a length as [binary.Uvarint] does.
type sizer func(data []byte) (size uint64, width int)

func fixed(order binary.ByteOrder) sizer {
	return func(data []byte) (uint64, int) {
		if len(data) < 4 {
			return 0, 0
		}
		return uint64(order.Uint32(data)), 4
	}
}

func prefixed(read sizer) func([]byte) ([]byte, []byte, bool) {
	return func(data []byte) (value, rest []byte, ok bool) {
		size, width := read(data)
		if width <= 0 || size > uint64(len(data)-width) {
			return nil, nil, false
		}
		return data[width:][:size], data[width:][size:], true
	}
}

// cutBSON goes by the length that a document starts with, which counts itself.
func cutBSON(data []byte) (value, rest []byte, ok bool) {
	size, width := fixed(binary.LittleEndian)(data)
	if width == 0 || size < 5 || size > uint64(len(data)) {
		return nil, nil, false
	}
	return data[:size], data[size:], true
}

// cutGob takes the messages that define types, whose IDs are negative, and then the one that has a value.
func cutGob(data []byte) (value, rest []byte, ok bool) {
	for rest = data; ; {
		var message []byte
		if message, rest, ok = prefixed(gobUint)(rest); !ok {
			return nil, nil, false
		}
		if id, _ := gobUint(message); id%2 == 0 {
			return data[:len(data)-len(rest)], rest, true
		}
	}
}

func gobUint(data []byte) (x uint64, width int) {
	if len(data) == 0 {
		return 0, 0
	} else if data[0] < 0x80 {
		return uint64(data[0]), 1
	}
	if width = 1 + 256 - int(data[0]); width > min(9, len(data)) {
		return 0, 0
	}
	for _, c := range data[1:width] {
		x = x<<8 | uint64(c)
	}
	return x, width
}
