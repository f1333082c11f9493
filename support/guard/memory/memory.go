// Package memory limits what a decoder may allocate.
//
// A guard makes a decoder's cost proportional to the bytes that it reads, but the factor can be large:
// two bytes may stand for an empty struct of any size, and a compressor can repeat those millions of
// times. So the values in the input are weighed first, by what each takes in its Go type, against a
// [Budget] that depends on the size of the input as it arrived.
package memory

import (
	"cmp"
	"errors"
	"unsafe"
)

// ErrBudget is the error for data that would take more than its budget.
var ErrBudget = errors.New("the data would take too much memory for its size; if it can be trusted, raise MemoryAllowance")

const (
	// Allowance is the usual budget of a small input. With the decoder's own buffers, it stays under 256 MB.
	Allowance = 200_000_000
	// PerByte is the budget for each byte of a larger one.
	PerByte = 20_000
	// PerValue is charged for every value, however small, which limits the time too.
	PerValue = 48
	// Growth is how many times its final size a slice allocates in all, as it grows by append.
	Growth = 6
	// copies is how often the decompressed bytes are held: in growing buffers, and then as strings.
	copies = 5
)

// A Budget is the bytes that may still be allocated. A nil Budget has no limit.
type Budget struct{ left int64 }

// Spend charges for count things of a size, and reports whether the budget has lasted.
func (b *Budget) Spend(count, size int) bool {
	switch {
	case b == nil:
		return true
	case count < 0 || size > 0 && int64(count) > b.left/int64(size):
		b.left = -1
	default:
		b.left -= int64(count) * int64(size)
	}
	return b.left >= 0
}

// Err returns [ErrBudget] once too much has been spent.
func (b *Budget) Err() error {
	if b != nil && b.left < 0 {
		return ErrBudget
	}
	return nil
}

// Size returns that of a T, without what it refers to.
func Size[T any]() int {
	var p *T
	return int(unsafe.Sizeof(*p)) // which is not evaluated
}

// A Weigher charges b for decoding data. That is a sequence of values, which are the elements of in.
type Weigher func(data []byte, in *Place, b *Budget) error

// Check returns an error if decoding data would exceed the budget of an input of so many bytes. Most
// data is too short to do so, whatever it holds, and is not read.
func Check(data []byte, inputSize int, allowance int64, in *Place, weigh Weigher) error {
	if NewBudget(inputSize, allowance).Spend(len(data)+1, in.Heaviest()+copies+in.worst.recopied*len(data)) {
		return nil
	}
	b := NewBudget(inputSize, allowance)
	if !b.Spend(len(data), copies) {
		return ErrBudget
	}
	err := weigh(data, in, b)
	return cmp.Or(b.Err(), err)
}

// NewBudget returns the budget for an input of so many bytes.
func NewBudget(inputSize int, allowance int64) *Budget {
	return &Budget{max(allowance, PerByte*int64(inputSize))}
}

// A Tally adds up what a writer's data will take, before the size of its file is known.
type Tally struct{ Budget }

const unlimited = 1 << 62

// NewTally returns one at zero.
func NewTally() *Tally { return &Tally{Budget{unlimited}} }

// Within returns [ErrBudget] unless the budget of an input of so many bytes covers the tally.
func (t *Tally) Within(inputSize int, allowance int64) error {
	if unlimited-t.left > NewBudget(inputSize, allowance).left {
		return ErrBudget
	}
	return nil
}
