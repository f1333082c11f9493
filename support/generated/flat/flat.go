// Package flat holds the parts of a generated FlatBuffers adapter that don't
// depend on the type. The library trusts its input and returns views into it;
// these readers check what they follow, and copy.
package flat

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"time"

	"serbench/support/guard"
	"serbench/support/guard/memory"

	flatbuffers "github.com/google/flatbuffers/go"
)

// An Offset is a position in a buffer.
type Offset = flatbuffers.UOffsetT

// A Table reads one table. Its methods panic on damaged data; see [Recover].
type Table struct {
	flatbuffers.Table
	budget *Budget
	depth  int
}

// A Budget is the bytes that may still be read. Offsets can share their target, so that a few
// bytes stand for a huge value. The builder here shares nothing, but others may share strings.
type Budget struct {
	reading uint64
	// Memory, if set, limits what is allocated too.
	Memory *memory.Budget
}

// Reserve is called before n values of a size are allocated.
func (t *Table) Reserve(n, size int) {
	// The data is decoded once to be weighed, and once more to be kept.
	if m := t.budget.Memory; m != nil && !m.Spend(n, 2*size) {
		panic(memory.ErrBudget)
	}
}

func (t *Table) spend(bytes uint64) {
	if bytes > t.budget.reading {
		panic(errors.New("its offsets lead to the same data too often"))
	}
	t.budget.reading -= bytes
}

var errDamaged = errors.New("an offset or length points outside the data")

// Root returns the root table of data.
func Root(data []byte, budget *Budget) Table {
	if len(data)%flatbuffers.SizeUOffsetT != 0 {
		panic(errDamaged)
	}
	// With spare capacity, slicing past the end would not be noticed.
	t := Table{Table: flatbuffers.Table{Bytes: data[:len(data):len(data)]}, budget: budget}
	budget.reading = 16*uint64(len(data)) + 4096
	return t.Child(0)
}

// Recover turns a panic from reading damaged data into an error. Defer it.
func Recover(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("damaged FlatBuffer: %v", p)
	}
}

// Field returns the position of the field in a slot, or 0 if it is absent.
func (t *Table) Field(slot int) Offset {
	if o := t.Offset(flatbuffers.VOffsetT(4 + 2*slot)); o != 0 {
		return t.Pos + Offset(o)
	}
	return 0
}

// follow returns where the offset at p points. That is always further on, which
// rules out cycles.
func (t *Table) follow(p Offset) Offset {
	to := t.Indirect(p)
	if to <= p {
		panic(errDamaged)
	}
	return to
}

// Child returns the table that the offset at p points to.
func (t *Table) Child(p Offset) Table {
	p = t.follow(p)
	_ = t.Bytes[p+flatbuffers.SizeSOffsetT-1] // even a table with no fields must be there
	if t.depth >= guard.MaxDepth {
		panic(guard.ErrDepth)
	}
	t.spend(flatbuffers.SizeSOffsetT)
	t.Reserve(1, memory.PerValue)
	return Table{flatbuffers.Table{Bytes: t.Bytes, Pos: p}, t.budget, t.depth + 1}
}

// List returns the first element and the length of the vector that the offset at
// p points to. The length is safe to allocate.
func (t *Table) List(p Offset, elemSize int) (first Offset, n int) {
	p = t.follow(p)
	first, length := p+flatbuffers.SizeUOffsetT, t.GetUint32(p)
	if uint64(first)+uint64(length)*uint64(elemSize) > uint64(len(t.Bytes)) {
		panic(errDamaged)
	}
	t.spend(uint64(length) * uint64(elemSize))
	return first, int(length)
}

// View returns the byte vector that the offset at p points to, without copying.
func (t *Table) View(p Offset) []byte {
	first, n := t.List(p, 1)
	t.Reserve(n, 1)
	return t.Bytes[first:][:n]
}

// Blob returns a copy of the byte vector that the offset at p points to.
func (t *Table) Blob(p Offset) []byte {
	return append([]byte{}, t.View(p)...)
}

// Text returns a copy of the string that the offset at p points to.
func (t *Table) Text(p Offset) string {
	text := t.View(p)
	if text[:len(text)+1][len(text)] != 0 {
		panic(errDamaged)
	}
	return string(text)
}

// Time returns the time in the Instant at p.
func (t *Table) Time(p Offset) time.Time {
	instant := time.Unix(t.GetInt64(p), int64(t.GetInt32(p+8)))
	if offset := t.GetInt32(p + 12); offset != 0 {
		return instant.In(time.FixedZone("", int(offset)))
	}
	return instant.UTC()
}

// A new builder has to grow its buffer and its lists of vtables, which takes nearly half as
// long as the building.
var builders = sync.Pool{New: func() any { return flatbuffers.NewBuilder(1024) }}

// Borrow returns an empty builder.
func Borrow() *flatbuffers.Builder { return builders.Get().(*flatbuffers.Builder) }

// Release gives a finished builder back, and returns a copy of its bytes.
func Release(b *flatbuffers.Builder) []byte {
	data := bytes.Clone(b.FinishedBytes())
	b.Reset()
	builders.Put(b)
	return data
}

// PrependTime writes t as an Instant, and returns its offset.
func PrependTime(b *flatbuffers.Builder, t time.Time) Offset {
	_, offset := t.Zone()
	b.Prep(8, 16)
	b.PlaceInt32(int32(offset))
	b.PlaceInt32(int32(t.Nanosecond()))
	b.PlaceInt64(t.Unix())
	return b.Offset()
}

// Vector writes a vector of strings or tables that have been built already.
func Vector(b *flatbuffers.Builder, elems []Offset) Offset {
	b.StartVector(flatbuffers.SizeUOffsetT, len(elems), flatbuffers.SizeUOffsetT)
	for i := len(elems) - 1; i >= 0; i-- {
		b.PrependUOffsetT(elems[i])
	}
	return b.EndVector(len(elems))
}

// NilTable writes a table in which only the nil marker, in slot, is set.
func NilTable(b *flatbuffers.Builder, slot int) Offset {
	b.StartObject(slot + 1)
	b.PrependBoolSlot(slot, true, false)
	return b.EndObject()
}

// Room returns space for n offsets: the caller's own, on its stack, if it will do.
func Room(own *[16]Offset, n int) []Offset {
	if n <= len(own) {
		return own[:0]
	}
	return make([]Offset, 0, n)
}
