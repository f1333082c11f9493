// Package thrift reads Thrift's compact protocol, in which Parquet writes its footer and page headers.
// It needs no schema, and trusts no length.
package thrift

import (
	"encoding/binary"

	"serbench/support/guard"
)

// A Value is a number, a list or a struct.
type Value struct {
	Field int64  // its number in the struct that holds it, or 0
	N     int64  // for a boolean field, [True] or [False]
	Text  string // if it is short enough to be a name
	Items []Value
}

// Get returns a struct's field, or the zero Value.
func (v Value) Get(field int64) Value {
	for _, item := range v.Items {
		if item.Field == field {
			return item
		}
	}
	return Value{}
}

// The values of a boolean field, which are also its types.
const (
	True  = 1
	False = 2
)

// The other types that Parquet uses.
const (
	typeByte               = 3
	typeI16, typeI64       = 4, 6
	typeDouble, typeBinary = 7, 8
	typeList, typeStruct   = 9, 12
)

// A Reader takes values from the start of Data. After an error it returns zeros.
type Reader struct {
	Data []byte
	Err  *error // where the first error goes, which several readers may share
}

// Require sets the error unless ok, and reports whether there has been none.
func (r *Reader) Require(ok bool, otherwise error) bool {
	if !ok && *r.Err == nil {
		*r.Err = otherwise
	}
	return *r.Err == nil
}

// Take returns the next n bytes.
func (r *Reader) Take(n uint64) (taken []byte) {
	if r.Require(n <= uint64(len(r.Data)), guard.ErrLength) {
		taken, r.Data = r.Data[:n], r.Data[n:]
	}
	return taken
}

func (r *Reader) byte() byte {
	if taken := r.Take(1); len(taken) > 0 {
		return taken[0]
	}
	return 0
}

// Uint reads a varint.
func (r *Reader) Uint() uint64 {
	x, n := binary.Uvarint(r.Data)
	if !r.Require(n > 0, guard.ErrLength) {
		return 0
	}
	r.Data = r.Data[n:]
	return x
}

// Int reads a varint in zigzag encoding.
func (r *Reader) Int() int64 {
	x := r.Uint()
	return int64(x>>1) ^ -int64(x&1)
}

// Struct reads one.
func (r *Reader) Struct() Value { return r.value(typeStruct, 0) }

func (r *Reader) value(kind byte, depth int) (v Value) {
	const deepest, longestName = 32, 1 << 10
	switch {
	case !r.Require(depth < deepest, guard.ErrDepth):
	case True <= kind && kind <= typeByte:
		r.Take(1)
	case typeI16 <= kind && kind <= typeI64:
		v.N = r.Int()
	case kind == typeDouble:
		r.Take(8)
	case kind == typeBinary:
		if text := r.Take(r.Uint()); len(text) <= longestName {
			v.Text = string(text)
		}
	case kind == typeList:
		head := r.byte()
		size := uint64(head >> 4)
		if size == 15 {
			size = r.Uint()
		}
		for ; size > 0 && *r.Err == nil; size-- {
			v.Items = append(v.Items, r.value(head&0xf, depth+1))
		}
	case r.Require(kind == typeStruct, guard.ErrSyntax):
		v.Items = r.fields(depth)
	}
	return v
}

// fields requires them in order, as writers have them, so that none is given twice.
func (r *Reader) fields(depth int) (items []Value) {
	field := int64(0)
	for head := r.byte(); head != 0; head = r.byte() {
		next := field + int64(head>>4)
		if head>>4 == 0 {
			next = r.Int()
		}
		r.Require(field < next && next < 1<<15, guard.ErrSyntax)
		field = next
		item := Value{N: int64(head & 0xf)}
		if item.N != True && item.N != False {
			item = r.value(head&0xf, depth+1)
		}
		item.Field = field
		items = append(items, item)
	}
	return items
}

// The sizes of a Parquet file's first bytes, and of what follows its footer.
const (
	magic   = 4
	Trailer = 8
)

// Footer reads that of a Parquet file, and returns the bytes before it too.
func Footer(file []byte) (footer Value, pages []byte, err error) {
	end := len(file) - Trailer
	if end < magic || int64(binary.LittleEndian.Uint32(file[end:])) > int64(end-magic) {
		return footer, nil, guard.ErrLength
	}
	start := end - int(binary.LittleEndian.Uint32(file[end:]))
	footer = (&Reader{file[start:end], &err}).Struct()
	return footer, file[:start], err
}
