// Package codec defines the one job that every row does. Its sub-packages
// adapt the libraries that need no generated code; each imports only its own
// library, so that a worker links just the rows it was asked for.
package codec

import (
	"bytes"
	"reflect"
)

// A Codec turns values of type T into bytes and back.
type Codec[T any] struct {
	// Marshal returns bytes that the caller owns.
	Marshal func(v *T) ([]byte, error)
	// Reuse is set in place of Marshal for a row that reuses its buffer. It returns
	// a function whose bytes last until that function's next call.
	Reuse func() func(v *T) ([]byte, error)
	// Unmarshal fills a zero value completely. It leaves data as it was and
	// keeps no reference to it.
	Unmarshal func(data []byte, v *T) error

	// MarshalValue is set if the library can be given a T as well as a pointer to one.
	MarshalValue func(v *any) ([]byte, error)

	// Native and Access are set for the rows that have them.
	Native Native[T]
	Access Access
}

// Encoder returns the function that is timed.
func (c Codec[T]) Encoder() func(v *T) ([]byte, error) {
	if c.Reuse != nil {
		return c.Reuse()
	}
	return c.Marshal
}

// Owning returns an encoder whose bytes the caller owns, whatever the row.
func (c Codec[T]) Owning() func(v *T) ([]byte, error) {
	if c.Reuse == nil {
		return c.Marshal
	}
	encode := c.Reuse()
	return func(v *T) ([]byte, error) {
		data, err := encode(v)
		return bytes.Clone(data), err
	}
}

// CopyingIf returns c, with a decoder that works on a copy of its input if needed.
// That is what a library which keeps or overwrites its input costs a caller who
// reuses buffers.
func (c Codec[T]) CopyingIf(needed bool) Codec[T] {
	if unmarshal := c.Unmarshal; needed {
		c.Unmarshal = func(data []byte, v *T) error { return unmarshal(bytes.Clone(data), v) }
	}
	return c
}

// Guarded returns c, with a decoder that checks its input first.
func (c Codec[T]) Guarded(check func(data []byte) error) Codec[T] {
	unmarshal := c.Unmarshal
	c.Unmarshal = func(data []byte, v *T) error {
		if err := check(data); err != nil {
			return err
		}
		return unmarshal(data, v)
	}
	return c
}

// Unless returns c, or if there is an error a codec that gives only that.
func (c Codec[T]) Unless(err error) Codec[T] {
	if err == nil {
		return c
	}
	return Codec[T]{
		Marshal:   func(*T) ([]byte, error) { return nil, err },
		Unmarshal: func([]byte, *T) error { return err },
	}
}

// Laps does an operation on every value, n times over.
type Laps func(n int) error

// EncodeLaps encodes values into out, which is as long.
func EncodeLaps[T any](marshal func(*T) ([]byte, error), values []T, out [][]byte) Laps {
	return func(n int) (err error) {
		out := out[:len(values)]
		clear(out) // the last batch would otherwise be held while the next is made
		for range n {
			for i := range values {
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
func DecodeLaps[T any](unmarshal func([]byte, *T) error, encoded [][]byte) Laps {
	target := new(T)
	return func(n int) error {
		for range n {
			for _, data := range encoded {
				var zero T
				*target = zero
				if err := unmarshal(data, target); err != nil {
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
	Encode func(values []T) (Laps, error)
	Decode func(encoded [][]byte) Laps
}

// NativeOf returns the Native of a row whose generated type is N.
func NativeOf[T, N any](convert func(*T, *N) error, marshal func(*N) ([]byte, error), unmarshal func([]byte, *N) error) Native[T] {
	return Native[T]{
		Encode: func(values []T) (Laps, error) {
			natives := make([]N, len(values))
			for i := range values {
				if err := convert(&values[i], &natives[i]); err != nil {
					return nil, err
				}
			}
			return EncodeLaps(marshal, natives, make([][]byte, len(natives))), nil
		},
		Decode: func(encoded [][]byte) Laps { return DecodeLaps(unmarshal, encoded) },
	}
}

// Access reads one field of each record without building the record.
type Access struct {
	Laps func(encoded [][]byte) Laps
	// Read returns a slice of the field's values, so that they can be checked.
	Read func(encoded [][]byte) (reflect.Value, error)
}

// AccessOf returns the Access of a function that appends the field's value in each
// of the records that data holds.
func AccessOf[F any](read func(data []byte, to []F) ([]F, error)) Access {
	all := func(encoded [][]byte, to []F) (_ []F, err error) {
		for i := 0; i < len(encoded) && err == nil; i++ {
			to, err = read(encoded[i], to)
		}
		return to, err
	}
	return Access{
		Laps: func(encoded [][]byte) Laps {
			var values []F
			return func(n int) (err error) {
				for ; n > 0 && err == nil; n-- {
					values, err = all(encoded, values[:0])
				}
				return err
			}
		},
		Read: func(encoded [][]byte) (reflect.Value, error) {
			values, err := all(encoded, nil)
			return reflect.ValueOf(values), err
		},
	}
}
