// Package codec defines the one job that every library is given, so that their figures can be compared.
//
// To encode is to turn the user's value into bytes that the caller owns. To decode is to turn those into a
// fully built value that does not refer to them. A generated main function fills in an [Adapter] for each
// library, from a package in support/adapter or from generated code.
package codec

import (
	"bytes"
)

// An Adapter is one library, ready to carry records of type T in every mode.
type Adapter[T any] struct {
	Tag     string   // the struct tag that the library reads, if any
	Field   []string // the path to the field that Access reads
	Message Codec[T]
	Batch   Codec[[]T]
	File    FileFormat[T]
	API     API // of its library, if that has one
}

// A Codec turns values of type T into bytes and back.
type Codec[T any] struct {
	// Marshal returns bytes that the caller owns.
	Marshal func(v *T) ([]byte, error)
	// Reuse is set in place of Marshal for a variant that reuses its buffer. It returns
	// a function whose bytes last until that function's next call.
	Reuse func() func(v *T) ([]byte, error)
	// Unmarshal fills a zero value completely. It leaves data as it was and
	// keeps no reference to it.
	Unmarshal func(data []byte, v *T) error

	// Recycle is set for a variant that decodes into the memory of its last value. It empties that value.
	Recycle func(v *T)

	// MarshalValue is set if the library can be given a T as well as a pointer to one.
	MarshalValue func(v *any) ([]byte, error)

	// Native and Access are set for the libraries that have them.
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

// Clear readies a target that has been used for Unmarshal.
func (c Codec[T]) Clear(v *T) {
	if c.Recycle != nil {
		c.Recycle(v)
		return
	}
	var zero T
	*v = zero
}

// Owning returns an encoder whose bytes the caller owns, whatever the variant.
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
