package codec

import (
	"math/rand/v2"
	"reflect"
)

// Loop does an operation on every value, n times over.
type Loop func(n int) error

// An Order has the indexes of some values, as each of a few iterations is to take them.
type Order [][]int

// InOrder returns the Order in which every iteration takes n values from first to last.
func InOrder(n int) Order {
	iteration := make([]int, n)
	for i := range iteration {
		iteration[i] = i
	}
	return Order{iteration}
}

// Shuffled returns an Order of n values that differs from iteration to iteration.
func Shuffled(n int, rng *rand.Rand) Order {
	const iterations = 8
	order := make(Order, iterations)
	for i := range order {
		order[i] = rng.Perm(n)
	}
	return order
}

// next returns a function that gives each iteration in turn, without end.
func (o Order) next() func() []int {
	iteration := -1
	return func() []int {
		iteration = (iteration + 1) % len(o)
		return o[iteration]
	}
}

// EncodeLoop encodes values into out, which is as long.
func EncodeLoop[T any](marshal func(*T) ([]byte, error), values []T, out [][]byte, order Order) Loop {
	iteration := order.next()
	return func(n int) (err error) {
		clear(out) // the last batch would otherwise be held while the next is made
		for range n {
			for _, i := range iteration() {
				if out[i], err = marshal(&values[i]); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// DecodeLoop zeroes one target for every decode. That is a fresh value to the
// library, without an allocation of the harness's in the count.
func DecodeLoop[T any](unmarshal func([]byte, *T) error, encoded [][]byte, order Order) Loop {
	target, iteration := new(T), order.next()
	return func(n int) error {
		for range n {
			for _, i := range iteration() {
				var zero T
				*target = zero
				if err := unmarshal(encoded[i], target); err != nil {
					return err
				}
			}
		}
		var zero T
		*target = zero // a batch left here would give the next operation a larger heap
		return nil
	}
}

// DecodeLoop is the function of that name for c, which may recycle its target.
func (c Codec[T]) DecodeLoop(encoded [][]byte, order Order) Loop {
	if c.Recycle == nil {
		return DecodeLoop(c.Unmarshal, encoded, order)
	}
	target := new(T)
	return DecodeLoop(func(data []byte, _ *struct{}) error { c.Recycle(target); return c.Unmarshal(data, target) }, encoded, order)
}

// Native is a library's work on its generated type alone, without the conversion
// from and to the user's.
type Native[T any] struct {
	Encode func(values []T, order Order) (Loop, error)
	Decode func(encoded [][]byte, order Order) Loop
}

// NativeOf returns the Native of a library whose generated type is N.
func NativeOf[T, N any](convert func(*T, *N) error, marshal func(*N) ([]byte, error), unmarshal func([]byte, *N) error) Native[T] {
	return Native[T]{
		Encode: func(values []T, order Order) (Loop, error) {
			natives := make([]N, len(values))
			for i := range values {
				if err := convert(&values[i], &natives[i]); err != nil {
					return nil, err
				}
			}
			return EncodeLoop(marshal, natives, make([][]byte, len(natives)), order), nil
		},
		Decode: func(encoded [][]byte, order Order) Loop { return DecodeLoop(unmarshal, encoded, order) },
	}
}

// Access reads one field of each record without building the record.
type Access struct {
	Loop func(encoded [][]byte, order Order) Loop
	// Read returns a slice of the field's values, so that they can be checked.
	Read func(encoded [][]byte) (reflect.Value, error)
}

// AccessOf returns the Access of a function that appends the field's value in each
// of the records that data holds.
func AccessOf[F any](read func(data []byte, to []F) ([]F, error)) Access {
	all := func(encoded [][]byte, iteration []int, to []F) (_ []F, err error) {
		for i := 0; i < len(iteration) && err == nil; i++ {
			to, err = read(encoded[iteration[i]], to)
		}
		return to, err
	}
	return Access{
		Loop: func(encoded [][]byte, order Order) Loop {
			var values []F
			iteration := order.next()
			return func(n int) (err error) {
				for ; n > 0 && err == nil; n-- {
					values, err = all(encoded, iteration(), values[:0])
				}
				return err
			}
		},
		Read: func(encoded [][]byte) (reflect.Value, error) {
			values, err := all(encoded, InOrder(len(encoded))[0], nil)
			return reflect.ValueOf(values), err
		},
	}
}
