// Package wire holds the parts of a generated adapter for Gencode's wire format
// that don't depend on the type.
package wire

import (
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"
	"time"

	"serbench/support/guard"
	"serbench/support/guard/memory"
)

// UvarintSize returns the bytes that x takes as a varint.
func UvarintSize(x uint64) int { return (bits.Len64(x|1) + 6) / 7 }

// VarintSize is [UvarintSize] for a signed number.
func VarintSize(x int64) int { return UvarintSize(uint64(x<<1) ^ uint64(x>>63)) }

// TextSize returns the bytes that a string or a byte slice of length n takes.
func TextSize(n int) int { return UvarintSize(uint64(n)) + n }

// AppendBool appends one byte.
func AppendBool(b []byte, v bool) []byte {
	if v {
		return append(b, 1)
	}
	return append(b, 0)
}

// AppendText appends a length and then v.
func AppendText[T ~string | ~[]byte](b []byte, v T) []byte {
	return append(binary.AppendUvarint(b, uint64(len(v))), v...)
}

// A Reader reads values off the front of Data. After an error it gives zeros.
type Reader struct {
	Data       []byte
	err        error
	depth      int
	claimed    int // the bytes that the lengths so far stand for
	weightless int // the elements so far that take no space
	size       int

	// Memory, if set, limits what is allocated.
	Memory *memory.Budget
}

// NewReader returns a Reader of data.
func NewReader(data []byte) Reader { return Reader{Data: data, size: len(data)} }

// Reserve is called before n values of a size are allocated. It panics once the budget is spent.
func (r *Reader) Reserve(n, size int) {
	// The data is decoded once to be weighed, and once more to be kept.
	if r.Memory != nil && !r.Memory.Spend(n, 2*size+memory.PerValue/4) {
		panic(memory.ErrBudget)
	}
}

// Enter is called on the way into a type that can hold itself, and [Reader.Leave] on the way
// out. Once it has failed, nothing more is there to be entered.
func (r *Reader) Enter() {
	if r.depth++; r.depth > guard.MaxDepth {
		r.Check(guard.ErrDepth)
	}
}

// Leave undoes [Reader.Enter].
func (r *Reader) Leave() { r.depth-- }

// Check records err, if it is the first error.
func (r *Reader) Check(err error) {
	if err != nil && r.err == nil {
		r.Data, r.err = nil, err
	}
}

// Close returns the first error, or one for data that is left over.
func (r *Reader) Close() error {
	if len(r.Data) > 0 {
		return fmt.Errorf("%d bytes follow the value", len(r.Data))
	}
	return r.err
}

var zeros [16]byte

// Take returns the next n bytes, which may be no more than 16.
func (r *Reader) Take(n int) []byte {
	if len(r.Data) < n {
		r.Check(io.ErrUnexpectedEOF)
		return zeros[:n]
	}
	taken := r.Data[:n]
	r.Data = r.Data[n:]
	return taken
}

// Fill copies the next bytes into an array.
func (r *Reader) Fill(array []byte) {
	n := copy(array, r.Data)
	if r.Data = r.Data[n:]; n < len(array) {
		r.Check(io.ErrUnexpectedEOF)
	}
}

// Uvarint reads an unsigned varint.
func (r *Reader) Uvarint() uint64 {
	x, n := binary.Uvarint(r.Data)
	if n <= 0 {
		r.Check(io.ErrUnexpectedEOF)
		return 0
	}
	r.Data = r.Data[n:]
	return x
}

// Varint reads a zigzag varint.
func (r *Reader) Varint() int64 {
	x := r.Uvarint()
	return int64(x>>1) ^ -int64(x&1)
}

// Len reads the length of a collection whose elements take at least elemSize bytes. It is
// safe to allocate: a collection's elements are apart from those of the collections in it,
// so all the lengths together can claim no more than the data has.
func (r *Reader) Len(elemSize int) int {
	const mostWeightless = 1 << 24
	n, most := r.Uvarint(), mostWeightless-r.weightless
	if elemSize > 0 {
		most = min(r.size-r.claimed, len(r.Data)) / elemSize
	}
	if n > uint64(most) {
		r.Check(guard.ErrLength)
		return 0
	}
	r.claimed += int(n) * elemSize
	if elemSize == 0 {
		r.weightless += int(n)
	}
	return int(n)
}

// View reads a string or a byte slice without copying it.
func (r *Reader) View() []byte {
	n := r.Uvarint()
	if n > uint64(len(r.Data)) {
		r.Check(guard.ErrLength)
		return nil
	}
	view := r.Data[:n]
	r.Data = r.Data[n:]
	return view
}

// Bytes reads a copy of a byte slice, which is nil if it is empty.
func (r *Reader) Bytes() []byte { return append([]byte(nil), r.View()...) }

// Time reads what [time.Time.MarshalBinary] wrote.
func (r *Reader) Time() (t time.Time) {
	n := 15
	if len(r.Data) > 0 && r.Data[0] == 2 { // the zone's offset has seconds
		n++
	}
	r.Check(t.UnmarshalBinary(r.Take(n)))
	return t
}
