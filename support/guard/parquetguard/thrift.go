package parquetguard

import (
	"encoding/binary"

	"serbench/support/guard"
)

// A value is a number, a list or a struct in Thrift's compact protocol.
type value struct {
	field int64 // its number in the struct that holds it
	n     int64
	text  string // if it is short enough to be a name
	items []value
}

// get returns a struct's field, or zero.
func (v value) get(field int64) value {
	for _, item := range v.items {
		if item.field == field {
			return item
		}
	}
	return value{}
}

// The types that Parquet uses.
const (
	typeTrue, typeFalse, typeByte = 1, 2, 3
	typeI16, typeI64              = 4, 6
	typeDouble, typeBinary        = 7, 8
	typeList, typeStruct          = 9, 12
)

// parse reads the struct that data starts with.
func (c *checker) parse(data []byte) (v value, rest []byte) {
	p := parser{c, data}
	v = p.value(typeStruct, 0)
	return v, p.data
}

type parser struct {
	*checker
	data []byte
}

// take returns the next n bytes, or nil if there are fewer.
func (p *parser) take(n uint64) (taken []byte) {
	if p.require(n <= uint64(len(p.data)), guard.ErrLength) {
		taken, p.data = p.data[:n], p.data[n:]
	}
	return taken
}

func (p *parser) byte() byte {
	if !p.require(len(p.data) > 0, guard.ErrLength) {
		return 0
	}
	b := p.data[0]
	p.data = p.data[1:]
	return b
}

func (p *parser) uint() uint64 {
	x, n := binary.Uvarint(p.data)
	if !p.require(n > 0, guard.ErrLength) {
		return 0
	}
	p.data = p.data[n:]
	return x
}

func (p *parser) int() int64 {
	x := p.uint()
	return int64(x>>1) ^ -int64(x&1)
}

func (p *parser) value(kind byte, depth int) (v value) {
	const deepest = 32
	switch {
	case !p.require(depth < deepest, guard.ErrDepth):
	case typeTrue <= kind && kind <= typeByte:
		p.take(1)
	case typeI16 <= kind && kind <= typeI64:
		v.n = p.int()
	case kind == typeDouble:
		p.take(8)
	case kind == typeBinary:
		const longestName = 1 << 10
		if text := p.take(p.uint()); len(text) <= longestName {
			v.text = string(text)
		}
	case kind == typeList:
		head := p.byte()
		size := uint64(head >> 4)
		if size == 15 {
			size = p.uint()
		}
		for ; size > 0 && p.err == nil; size-- {
			v.items = append(v.items, p.value(head&0xf, depth+1))
		}
	case p.require(kind == typeStruct, guard.ErrSyntax):
		v.items = p.fields(depth)
	}
	return v
}

// fields requires them in order, as writers have them, so that none is given twice.
func (p *parser) fields(depth int) (items []value) {
	field := int64(0)
	for head := p.byte(); head != 0; head = p.byte() {
		next := field + int64(head>>4)
		if head>>4 == 0 {
			next = p.int()
		}
		p.require(field < next && next < 1<<15, guard.ErrSyntax)
		field = next
		item := value{n: int64(head & 0xf)} // a boolean is its type
		if item.n != typeTrue && item.n != typeFalse {
			item = p.value(head&0xf, depth+1)
		}
		item.field = field
		items = append(items, item)
	}
	return items
}
