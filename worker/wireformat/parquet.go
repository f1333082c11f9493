package wireformat

import (
	"encoding/binary"
	"fmt"
	"strconv"
)

// This file follows parquet.thrift in apache/parquet-format, and Thrift's compact protocol.

const parquetMagic = "PAR1"

// parquet reads a file's footer, and checks the schema in it.
func (p *Parser) parquet() Node {
	const trailer = 4 + len(parquetMagic)
	if !p.skip(parquetMagic) || len(p.data) < p.at+trailer {
		p.fail("it does not start as one does")
	}
	end := len(p.data) - trailer
	p.take(uint64(end-p.at) - uint64(binary.LittleEndian.Uint32(p.data[end:]))) // the pages
	footer := p.thrift(thriftStruct)
	p.take(4)
	if !p.skip(parquetMagic) {
		p.fail("its footer is not as long as it says")
	}

	const schema, physicalType, name, children = 2, 1, 4, 5
	for _, element := range footer.field(schema).Items {
		count := string(element.field(children).Value)
		if element.field(physicalType).Kind == Null && (count == "" || count == "0") {
			panic(syntaxError{fmt.Errorf("the group %q has no columns", element.field(name).Value)})
		}
	}
	return footer
}

// field returns a struct's field, or a null.
func (n Node) field(id int) Node {
	for key, value := range n.Members() {
		if string(key.Value) == strconv.Itoa(id) {
			return *value
		}
	}
	return Node{}
}

// The types of Thrift's that Parquet uses.
const (
	thriftTrue   = 1
	thriftFalse  = 2
	thriftByte   = 3
	thriftI16    = 4
	thriftI32    = 5
	thriftI64    = 6
	thriftDouble = 7
	thriftBinary = 8
	thriftList   = 9
	thriftStruct = 12
)

func (p *Parser) zigzag() int64 {
	x := p.varint()
	return int64(x>>1) ^ -int64(x&1)
}

func (p *Parser) thrift(kind byte) Node {
	switch kind {
	case thriftTrue, thriftFalse, thriftByte: // outside a field, a bool takes a byte
		return p.int(int64(p.next()))
	case thriftI16, thriftI32, thriftI64:
		return p.int(p.zigzag())
	case thriftDouble:
		return p.uint(p.uint64())
	case thriftBinary:
		return Node{Kind: Bytes, Value: p.take(p.varint())}
	case thriftList:
		head := p.next()
		size := uint64(head >> 4)
		if size == 15 {
			size = p.varint()
		}
		return p.counted(List, size, func() Node { return p.thrift(head & 0xf) })
	case thriftStruct:
		return p.thriftFields()
	}
	p.fail("its footer has a value of no known type")
	return Node{}
}

func (p *Parser) thriftFields() Node {
	mark, id := p.begin(), int64(0)
	for head := p.next(); head != 0; head = p.next() {
		id += int64(head >> 4)
		if head>>4 == 0 {
			id = p.zigzag()
		}
		p.add(p.int(id))
		if kind := head & 0xf; kind == thriftTrue || kind == thriftFalse {
			p.add(p.bool(kind == thriftTrue))
		} else {
			p.add(p.thrift(kind))
		}
	}
	return p.end(Map, mark)
}
