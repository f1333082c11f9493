package wireformat

import (
	"encoding/binary"
	"strconv"
)

// This file follows protobuf.dev/programming-guides/encoding.

// The wire types.
const (
	protoVarint   = 0
	protoI64      = 1
	protoLen      = 2
	protoGroup    = 3
	protoGroupEnd = 4
	protoI32      = 5
)

func (p *Parser) varint() uint64 {
	x, n := binary.Uvarint(p.data[p.at:])
	if n <= 0 {
		p.fail("a varint does not end")
	}
	p.at += n
	return x
}

func (p *Parser) protobuf() Node {
	mark := p.begin()
	for p.at < len(p.data) {
		tag := p.varint()
		if tag>>3 == 0 {
			p.fail("no field has the number 0")
		}
		p.add(p.uint(tag >> 3))

		start, wireType := p.at, byte(tag&7)
		n := p.protobufValue(wireType)
		n.raw, n.wireType = p.data[start:p.at], wireType
		p.add(n)
	}
	return p.end(Map, mark)
}

func (p *Parser) protobufValue(wireType byte) Node {
	switch wireType {
	case protoVarint:
		return p.uint(p.varint())
	case protoI64:
		return p.uint(p.uint64())
	case protoI32:
		return p.uint(p.uint32())
	case protoLen:
		return Node{Kind: Bytes, Value: p.take(p.varint())}
	case protoGroup:
		start := p.at
		for open := 1; open > 0; {
			switch inner := byte(p.varint() & 7); inner {
			case protoGroup:
				open++
			case protoGroupEnd:
				open--
			default:
				p.protobufValue(inner)
			}
		}
		return Node{Kind: Bytes, Value: p.data[start:p.at]}
	}
	p.fail("there is no such wire type")
	return Node{}
}

// appendProtobuf writes an integer as a varint, and any other new value as its bytes.
func appendProtobuf(b []byte, n Node) []byte {
	for key, value := range n.Members() {
		number, _ := strconv.ParseUint(string(key.Value), 10, 64)
		tag := func(wireType byte) []byte { return binary.AppendUvarint(b, number<<3|uint64(wireType)) }
		bits, _, isInteger := value.asInteger()
		switch {
		case value.raw != nil:
			b = append(tag(value.wireType), value.raw...)
		case value.Kind == Number && isInteger:
			b = binary.AppendUvarint(tag(protoVarint), bits)
		default:
			b = append(binary.AppendUvarint(tag(protoLen), uint64(len(value.Value))), value.Value...)
		}
	}
	return b
}
