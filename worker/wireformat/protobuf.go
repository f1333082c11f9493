package wireformat

import (
	"encoding/binary"
	"strconv"

	"serbench/support/guard/protoguard"
)

// This file follows protobuf.dev/programming-guides/encoding.

func (p *Parser) protobuf() Node {
	mark := p.begin()
	for p.at < len(p.data) {
		field := p.data[p.at:]
		number, wireType, content, rest, err := protoguard.Next(field, 0)
		if p.check(err); number == 0 {
			p.fail("a field has the number 0")
		}
		_, tagSize := binary.Uvarint(field)
		raw, n := field[tagSize:len(field)-len(rest)], Node{Kind: Bytes, Value: content}
		p.add(p.uint(number))
		switch wireType {
		case protoguard.Varint:
			x, _ := binary.Uvarint(raw)
			n = p.uint(x)
		case protoguard.I32, protoguard.I64:
			n = p.uint(littleEndian(content))
		}
		n.raw, n.wireType, p.at = raw, byte(wireType), len(p.data)-len(rest)
		p.add(n)
	}
	return p.end(Map, mark)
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
			b = binary.AppendUvarint(tag(protoguard.Varint), bits)
		default:
			b = append(binary.AppendUvarint(tag(protoguard.Len), uint64(len(value.Value))), value.Value...)
		}
	}
	return b
}
