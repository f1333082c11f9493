// Package arrowguard checks the counts and sizes in the metadata of an Arrow IPC file.
// The slots and layouts are those of File.fbs, Schema.fbs and Message.fbs.
package arrowguard

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"serbench/support/guard"
)

const trailer = 10 // the footer's size, and ARROW1

// The numbers of some types, from Schema.fbs.
const (
	typeStruct, typeUnion          = 13, 14
	typeFixedBinary, typeFixedList = 15, 16
	typeRunEnds                    = 22 // the views follow it
)

// pair is the size of what a batch says of each of its arrays and buffers.
const pair = 16

// Pad makes sure that a reader's check accepts a file that has just been written.
func Pad(file []byte, check func([]byte) error) ([]byte, error) {
	return guard.Pad(file, trailer, check)
}

// Check returns an error unless data is a file whose claims are in proportion to its size.
func Check(data []byte) error { return scan(data, func(*checker, table, table, int) {}) }

// scan is [Check], which gives visit each record batch with the size of its buffers.
func scan(data []byte, visit func(c *checker, schema, batch table, size int)) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case refusal:
			err = p.error
		default: // an offset or a length led outside the data
			err = guard.ErrLength
		}
	}()
	if !bytes.HasPrefix(data, []byte("ARROW1")) {
		return errors.New("the data is not in Arrow's IPC file format; the stream format is not read")
	}
	end := len(data) - trailer
	c := &checker{left: guard.Expanded(len(data)), unread: 2 * len(data)}
	footer := c.root(data[end-uint32At(data, end) : end : end])
	c.keyValues(footer, 4)
	schema := footer.table(1)
	c.keyValues(schema, 2)
	for _, field := range c.tables(schema, 1) {
		c.field(field, 0)
	}

	const blockSize = 24
	for _, slot := range []int{2, 3} { // dictionaries, and record batches
		for blocks := c.vector(footer, slot, blockSize); len(blocks) > 0; blocks = blocks[blockSize:] {
			start, metadata, body := uint64At(blocks, 0), uint32At(blocks, 8), uint64At(blocks, 16)
			c.read(metadata)
			c.read(body)
			block := data[start : start+metadata+body : len(data)]
			batch, size := c.message(block[:metadata:metadata], block[metadata:len(block):len(block)])
			visit(c, schema, batch, size)
		}
	}
	return nil
}

type refusal struct{ error }

type checker struct {
	left   int // the bytes and values that may still be claimed
	unread int // the bytes that may still be visited: shared offsets would repeat them
}

func (c *checker) spend(n int) {
	if n < 0 || n > c.left {
		panic(refusal{guard.ErrExpansion})
	}
	c.left -= n
}

func (c *checker) read(n int) {
	if n < 0 || n > c.unread {
		panic(refusal{guard.ErrLength})
	}
	c.unread -= n
}

func (c *checker) field(f table, depth int) {
	if depth > guard.MaxDepth {
		panic(refusal{guard.ErrDepth})
	}
	c.vector(f, 0, 1) // its name
	c.keyValues(f, 6)
	switch kind := f.kind(); {
	case kind == typeUnion:
		c.vector(f.table(3), 1, 4)
	case kind == typeFixedBinary, kind == typeFixedList, kind >= typeRunEnds, f.field(4) != 0:
		// No adapter writes these, and in each a few bytes can stand for very many.
		panic(refusal{fmt.Errorf("the column %q is of a fixed size, a view, or encoded as runs or with a dictionary; cast it to a plain type first", c.vector(f, 0, 1))})
	}
	for _, child := range c.tables(f, 5) {
		c.field(child, depth+1)
	}
}

func (c *checker) keyValues(t table, slot int) {
	for _, pair := range c.tables(t, slot) {
		c.vector(pair, 0, 1)
		c.vector(pair, 1, 1)
	}
}

func (c *checker) message(metadata, body []byte) (batch table, size int) {
	const recordBatch = 3
	if uint32At(metadata, 0) != 0xffffffff {
		panic(refusal{guard.ErrSyntax})
	}
	message := c.root(metadata[8:])
	if message.data[message.field(1)] != recordBatch || message.long(3) != len(body) {
		panic(refusal{guard.ErrSyntax})
	}
	c.keyValues(message, 4)
	batch = message.table(2)
	c.spend(batch.long(0))
	c.vector(batch, 4, 8)

	// Every value that is written here takes a bit at least.
	for buffers := c.vector(batch, 2, pair); len(buffers) > 0; buffers = buffers[pair:] {
		start := uint64At(buffers, 0)
		buffer := body[start : start+uint64At(buffers, 8)]
		n := len(buffer)
		if compressed := batch.field(3) != 0; compressed && n > 0 {
			n = max(n, uint64At(buffer, 0))
		}
		c.spend(n)
		size += n
	}
	bits := 8 * size
	for nodes := c.vector(batch, 1, pair); len(nodes) > 0; nodes = nodes[pair:] {
		if n := uint64At(nodes, 0); n < 0 || n > bits || batch.long(0) > bits {
			panic(refusal{guard.ErrLength})
		}
	}
	return batch, size
}

// A table is one in a FlatBuffer. Its methods panic on an offset that leads outside data.
type table struct {
	data []byte
	at   int
}

func uint32At(data []byte, at int) int { return int(binary.LittleEndian.Uint32(data[at:])) }
func uint64At(data []byte, at int) int { return int(binary.LittleEndian.Uint64(data[at:])) }

func (c *checker) root(data []byte) table { return table{data, uint32At(data, 0)} }

// field returns the position of a slot's field, or 0 if it is absent.
func (t table) field(slot int) int {
	vtable := t.data[t.at-int(int32(uint32At(t.data, t.at))):]
	if 4+2*slot >= int(binary.LittleEndian.Uint16(vtable)) {
		return 0
	}
	if offset := int(binary.LittleEndian.Uint16(vtable[4+2*slot:])); offset != 0 {
		return t.at + offset
	}
	return 0
}

// kind returns the number of a field's type.
func (t table) kind() byte {
	if at := t.field(2); at != 0 {
		return t.data[at]
	}
	return 0
}

func (t table) long(slot int) int {
	if at := t.field(slot); at != 0 {
		return uint64At(t.data, at)
	}
	return 0
}

func (t table) follow(at int) table { return table{t.data, at + uint32At(t.data, at)} }

func (t table) table(slot int) table {
	at := t.field(slot)
	if at == 0 {
		panic(refusal{guard.ErrSyntax})
	}
	return t.follow(at)
}

// vector returns the bytes of a slot's elements.
func (c *checker) vector(t table, slot, size int) []byte {
	if t.field(slot) == 0 {
		return nil
	}
	at := t.table(slot).at
	length := size * uint32At(t.data, at)
	c.read(length)
	return t.data[at+4 : at+4+length]
}

func (c *checker) tables(t table, slot int) []table {
	var all []table
	for i := range len(c.vector(t, slot, 4)) / 4 {
		all = append(all, t.follow(t.table(slot).at+4+4*i))
	}
	return all
}
