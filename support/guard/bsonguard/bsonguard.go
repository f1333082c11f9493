// Package bsonguard checks the lengths and the nesting of BSON.
package bsonguard

import (
	"bytes"
	"encoding/binary"

	"serbench/support/guard"
)

// Check returns an error unless data is one whole document.
func Check(data []byte) error { return document(data, 1) }

func document(data []byte, depth int) error {
	return Members(data, depth, func(kind byte, _, value []byte) error {
		if inner := nested(kind, value); inner != nil {
			return document(inner, depth+1)
		}
		return nil
	})
}

// nested returns the document in a value, or nil if it has none.
func nested(kind byte, value []byte) []byte {
	switch kind {
	case 0x03, 0x04: // a document, an array
		return value
	case 0x0f: // code, and then its scope
		return value[8+length(value[4:]):]
	}
	return nil
}

// Members calls visit for those of a document, which must be just as long as it says.
func Members(data []byte, depth int, visit func(kind byte, key, value []byte) error) error {
	if depth > guard.MaxDepth {
		return guard.ErrDepth
	}
	if len(data) < 5 || length(data) != len(data) || data[len(data)-1] != 0 {
		return guard.ErrLength
	}
	for rest := data[4 : len(data)-1]; len(rest) > 0; {
		kind := rest[0]
		rest = rest[1:]
		key := cString(rest)
		if key > len(rest) {
			return guard.ErrLength
		}
		name := rest[:key-1]
		rest = rest[key:]
		size, known := valueSize(kind, rest)
		switch {
		case !known:
			return guard.ErrSyntax
		case size > len(rest):
			return guard.ErrLength
		}
		if err := visit(kind, name, rest[:size]); err != nil {
			return err
		}
		rest = rest[size:]
	}
	return nil
}

// valueSize returns the size of the value that data starts with.
func valueSize(kind byte, data []byte) (size int, known bool) {
	switch kind {
	case 0x06, 0x0a, 0x7f, 0xff:
		return 0, true
	case 0x08:
		return 1, true
	case 0x10:
		return 4, true
	case 0x01, 0x09, 0x11, 0x12:
		return 8, true
	case 0x07:
		return 12, true
	case 0x13:
		return 16, true
	case 0x03, 0x04: // a document, an array
		return length(data), true
	case 0x02, 0x0d, 0x0e: // strings
		return 4 + length(data), true
	case 0x0c: // a pointer: a string and an ID
		return 4 + length(data) + 12, true
	case 0x0f: // code with a scope: the length of it all, a string and a document
		size = length(data)
		return size, size > len(data) || size >= 8 && 8+length(data[4:size]) <= size
	case 0x05: // bytes; the old subtype 2 gives their length again
		size = 5 + length(data)
		return size, size > len(data) || data[4] != 2 || 9+length(data[5:]) == size
	case 0x0b: // a pattern and its options
		pattern := cString(data)
		return pattern + cString(data[min(pattern, len(data)):]), true
	}
	return 0, false
}

// length and cString return more than len(data) if data doesn't hold what they look for.

func length(data []byte) int {
	if len(data) < 4 {
		return len(data) + 1
	}
	return int(min(uint64(binary.LittleEndian.Uint32(data)), uint64(len(data))+1))
}

func cString(data []byte) int {
	if end := bytes.IndexByte(data, 0); end >= 0 {
		return end + 1
	}
	return len(data) + 1
}
