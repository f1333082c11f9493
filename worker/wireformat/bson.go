package wireformat

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"time"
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

func (p *Parser) uint32() uint64 { return uint64(binary.LittleEndian.Uint32(p.take(4))) }
func (p *Parser) uint64() uint64 { return binary.LittleEndian.Uint64(p.take(8)) }

func (p *Parser) cString() []byte {
	text := p.take(uint64(bytes.IndexByte(p.data[p.at:], 0))) // -1 is past any end
	p.at++
	return text
}

func (p *Parser) bson(elementType byte) (n Node) {
	start := p.at
	switch elementType {
	case bsonDocument:
		n = p.bsonElements(Map)
	case bsonArray:
		n = p.bsonElements(List)
	case bsonString, bsonCode:
		n = Node{Kind: String, Value: p.take(p.uint32() - 1)}
		p.expect(0)
	case bsonBinary:
		const userDefined = 0x80
		size, subtype := p.uint32(), p.next()
		n = Node{Kind: Bytes, Value: p.take(size)}
		if subtype >= userDefined {
			n = p.private(fmt.Sprint("binary subtype ", subtype), n.Value)
		}
	case bsonBool:
		n = p.bool(p.next() != 0)
	case bsonDouble:
		n = p.float(math.Float64frombits(p.uint64()))
	case bsonInt32:
		n = p.int(int64(int32(p.uint32())))
	case bsonInt64, bsonTimestamp:
		n = p.int(int64(p.uint64()))
	case bsonTime:
		n = p.time(time.UnixMilli(int64(p.uint64())))
	case bsonObjectID:
		n = p.scalar(String, fmt.Appendf(p.text, "ObjectId(%x)", p.take(12)))
	case bsonDecimal:
		n = p.scalar(String, fmt.Appendf(p.text, "Decimal128(%x)", p.take(16)))
	case bsonRegex:
		n = p.scalar(String, fmt.Appendf(p.text, "/%s/%s", p.cString(), p.cString()))
	case bsonNull, bsonMinKey, bsonMaxKey:
	default:
		p.fail(fmt.Sprintf("there is no element type %#x", elementType))
	}
	n.raw, n.wireType = p.data[start:p.at], elementType
	return n
}

func (p *Parser) bsonElements(kind Kind) Node {
	start := p.at
	size := p.uint32()
	mark := p.begin()
	for elementType := p.next(); elementType != 0; elementType = p.next() {
		key := p.cString()
		if kind == Map {
			p.add(Node{Kind: String, Value: key})
		}
		p.add(p.bson(elementType))
	}
	if uint64(p.at-start) != size {
		p.fail("a document is not as long as it says")
	}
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
