package wireformat

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"serbench/support/guard/bsonguard"
)

// This file follows bsonspec.org, less the types that it deprecates.

// The element types.
const (
	bsonDouble    = 0x01
	bsonString    = 0x02
	bsonDocument  = 0x03
	bsonArray     = 0x04
	bsonBinary    = 0x05
	bsonObjectID  = 0x07
	bsonBool      = 0x08
	bsonTime      = 0x09
	bsonNull      = 0x0a
	bsonRegex     = 0x0b
	bsonCode      = 0x0d
	bsonInt32     = 0x10
	bsonTimestamp = 0x11
	bsonInt64     = 0x12
	bsonDecimal   = 0x13
	bsonMaxKey    = 0x7f
	bsonMinKey    = 0xff
)

// littleEndian returns the unsigned number that four or eight bytes spell.
func littleEndian(data []byte) uint64 {
	if len(data) == 4 {
		return uint64(binary.LittleEndian.Uint32(data))
	}
	return binary.LittleEndian.Uint64(data)
}

// bson reads the bytes of exactly one value.
func (p *Parser) bson(elementType byte, data []byte) (n Node) {
	switch elementType {
	case bsonDocument:
		n = p.bsonElements(Map, data)
	case bsonArray:
		n = p.bsonElements(List, data)
	case bsonString, bsonCode:
		text, isTerminated := bytes.CutSuffix(data[4:], []byte{0})
		if n = (Node{Kind: String, Value: text}); !isTerminated {
			p.check(errors.New("a string does not end in a zero byte"))
		}
	case bsonBinary:
		const userDefined = 0x80
		n = Node{Kind: Bytes, Value: data[5:]}
		if subtype := data[4]; subtype >= userDefined {
			n = p.private(fmt.Sprint("binary subtype ", subtype), n.Value)
		}
	case bsonBool:
		n = p.bool(data[0] != 0)
	case bsonDouble:
		n = p.float(math.Float64frombits(littleEndian(data)))
	case bsonInt32:
		n = p.int(int64(int32(littleEndian(data))))
	case bsonInt64, bsonTimestamp:
		n = p.int(int64(littleEndian(data)))
	case bsonTime:
		n = p.time(time.UnixMilli(int64(littleEndian(data))))
	case bsonObjectID:
		n = p.scalar(String, fmt.Appendf(p.text, "ObjectId(%x)", data))
	case bsonDecimal:
		n = p.scalar(String, fmt.Appendf(p.text, "Decimal128(%x)", data))
	case bsonRegex:
		pattern, options, _ := bytes.Cut(data[:len(data)-1], []byte{0})
		n = p.scalar(String, fmt.Appendf(p.text, "/%s/%s", pattern, options))
	case bsonNull, bsonMinKey, bsonMaxKey:
	default:
		p.check(fmt.Errorf("the element type %#x is deprecated", elementType))
	}
	n.raw, n.wireType = data, elementType
	return n
}

func (p *Parser) bsonElements(kind Kind, data []byte) Node {
	mark := p.begin()
	p.check(bsonguard.Members(data, 0, func(elementType byte, key, value []byte) error {
		if kind == Map {
			p.add(Node{Kind: String, Value: key})
		}
		p.add(p.bson(elementType, value))
		return nil
	}))
	return p.end(kind, mark)
}

func appendBSON(b []byte, n Node) []byte {
	_, value := bsonValue(n)
	return append(b, value...)
}

func bsonValue(n Node) (elementType byte, value []byte) {
	if n.raw != nil {
		return n.wireType, n.raw
	}
	length := func(size int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(size)) }
	switch n.Kind {
	case Bool:
		if string(n.Value) == "true" {
			return bsonBool, []byte{1}
		}
		return bsonBool, []byte{0}
	case Number:
		if v, err := strconv.ParseInt(string(n.Value), 10, 64); err == nil {
			return bsonInt64, binary.LittleEndian.AppendUint64(nil, uint64(v))
		}
		return bsonDouble, binary.LittleEndian.AppendUint64(nil, math.Float64bits(n.asFloat()))
	case String:
		return bsonString, fmt.Appendf(length(len(n.Value)+1), "%s\x00", n.Value)
	case Bytes:
		return bsonBinary, fmt.Appendf(length(len(n.Value)), "\x00%s", n.Value)
	case List, Map:
	default:
		return bsonNull, nil
	}

	var elements []byte
	add := func(key string, item Node) {
		elementType, value := bsonValue(item)
		elements = fmt.Appendf(append(elements, elementType), "%s\x00%s", key, value)
	}
	elementType = bsonDocument
	if n.Kind == List {
		elementType = bsonArray
		for i, item := range n.Items {
			add(strconv.Itoa(i), item)
		}
	}
	for key, item := range n.Members() {
		add(string(key.Value), *item)
	}
	return elementType, fmt.Appendf(length(4+len(elements)+1), "%s\x00", elements)
}
