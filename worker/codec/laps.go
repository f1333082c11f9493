package codec

import (
	"math/rand/v2"
	"reflect"
)

// Laps does an operation on every value, n times over.
type Laps func(n int) error

// An Order has the indexes of some values, as each of a few laps is to take them.
type Order [][]int

// InOrder returns the Order in which every lap takes n values from first to last.
func InOrder(n int) Order {
	lap := make([]int, n)
	for i := range lap {
		lap[i] = i
	}
	return Order{lap}
}

// Shuffled returns an Order of n values that differs from lap to lap.
func Shuffled(n int, rng *rand.Rand) Order {
	const laps = 8
	order := make(Order, laps)
	for i := range order {
		order[i] = rng.Perm(n)
	}
	return order
}

// next returns a function that gives each lap in turn, without end.
func (o Order) next() func() []int {
	lap := -1
	return func() []int {
		lap = (lap + 1) % len(o)
		return o[lap]
	}
}

// EncodeLaps encodes values into out, which is as long.
func EncodeLaps[T any](marshal func(*T) ([]byte, error), values []T, out [][]byte, order Order) Laps {
	lap := order.next()
	return func(n int) (err error) {
		clear(out) // the last batch would otherwise be held while the next is made
		for range n {
			for _, i := range lap() {
				if out[i], err = marshal(&values[i]); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// DecodeLaps zeroes one target for every decode. That is a fresh value to the
// library, without an allocation of the harness's in the count.
func DecodeLaps[T any](unmarshal func([]byte, *T) error, encoded [][]byte, order Order) Laps {
	target, lap := new(T), order.next()
	return func(n int) error {
		for range n {
			for _, i := range lap() {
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

// Native is a row's work on its generated type alone, without the conversion
// from and to the user's.
type Native[T any] struct {
	Encode func(values []T, order Order) (Laps, error)
	Decode func(encoded [][]byte, order Order) Laps
}

// NativeOf returns the Native of a row whose generated type is N.
func NativeOf[T, N any](convert func(*T, *N) error, marshal func(*N) ([]byte, error), unmarshal func([]byte, *N) error) Native[T] {
	return Native[T]{
		Encode: func(values []T, order Order) (Laps, error) {
			natives := make([]N, len(values))
			for i := range values {
				if err := convert(&values[i], &natives[i]); err != nil {
					return nil, err
				}
			}
			return EncodeLaps(marshal, natives, make([][]byte, len(natives)), order), nil
		},
		Decode: func(encoded [][]byte, order Order) Laps { return DecodeLaps(unmarshal, encoded, order) },
	}
}

// Access reads one field of each record without building the record.
type Access struct {
	Laps func(encoded [][]byte, order Order) Laps
	// Read returns a slice of the field's values, so that they can be checked.
	Read func(encoded [][]byte) (reflect.Value, error)
}

// AccessOf returns the Access of a function that appends the field's value in each
// of the records that data holds.
func AccessOf[F any](read func(data []byte, to []F) ([]F, error)) Access {
	all := func(encoded [][]byte, lap []int, to []F) (_ []F, err error) {
		for i := 0; i < len(lap) && err == nil; i++ {
			to, err = read(encoded[lap[i]], to)
		}
		return to, err
	}
	return Access{
		Laps: func(encoded [][]byte, order Order) Laps {
			var values []F
			lap := order.next()
			return func(n int) (err error) {
				for ; n > 0 && err == nil; n-- {
					values, err = all(encoded, lap(), values[:0])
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
