package bench

import (
	"time"

	"serbench/worker/bench/timer"
	"serbench/worker/codec"
	"serbench/worker/unit"
)

// This file holds what the modes build their operations from.

const ms = time.Millisecond

// A load is some values to carry, and a few like them for priming.
type load[T any] struct {
	values, primer []T
	order          codec.Order // of the values, in memory
}

// prime returns a function that sends the primer through c. That gets a library's
// one-time work on the type, such as compiling it, out of the way.
func (l load[T]) prime(c codec.Codec[T]) func() error {
	return func() error {
		encoded, order := make([][]byte, len(l.primer)), codec.InOrder(len(l.primer))
		if err := codec.EncodeLoop(c.Owning(), l.primer, encoded, order)(1); err != nil {
			return err
		}
		return codec.DecodeLoop(c.Unmarshal, encoded, order)(1)
	}
}

// asTimed returns c with the copy of its input that a unit needs, and with its compressor if it has one.
func asTimed[T, V any](b *Bench[T], u unit.Unit, c codec.Codec[V]) codec.Codec[V] {
	known := b.Job.Known[u.String()]
	c = c.CopyingIf(known.NeedsCopy)
	switch newCompressor := b.Compressors[u.Compression]; {
	case newCompressor == nil:
		return c
	case known.Dictionary != nil:
		return c.Compressed(newCompressor().WithDictionary(known.Dictionary))
	default:
		return c.Compressed(newCompressor())
	}
}

// repeat returns a loop of once.
func repeat(once func() error) codec.Loop {
	return func(n int) (err error) {
		for ; n > 0 && err == nil; n-- {
			err = once()
		}
		return err
	}
}

// partialInMemory lists the operations of [memoryOps] that are not a codec's whole job.
func partialInMemory() []unit.Op { return []unit.Op{unit.EncodeNative, unit.DecodeNative, unit.Access} }

// memoryOps returns the operations that encode and decode values in memory, and where
// the first of them leaves its bytes.
func memoryOps[T any](c codec.Codec[T], l load[T]) (ops []timer.Op, encoded [][]byte) {
	encoded = make([][]byte, len(l.values))
	encode := timer.Op{Name: unit.Encode, Prepare: l.prime(c), Run: codec.EncodeLoop(c.Encoder(), l.values, encoded, l.order)}
	decode := timer.Op{Name: unit.Decode, Reads: true, Run: c.DecodeLoop(encoded, l.order)}
	if c.Reuse != nil && len(l.values) > 1 { // each has overwritten the last
		decode.Prepare = func() error { return codec.EncodeLoop(c.Owning(), l.values, encoded, l.order)(1) }
	}
	ops = []timer.Op{encode, decode}
	if c.Access.Loop != nil {
		ops = append(ops, timer.Op{Name: unit.Access, Run: c.Access.Loop(encoded, l.order)})
	}
	if c.Native.Encode != nil {
		var native codec.Loop
		ops = append(ops,
			timer.Op{Name: unit.DecodeNative, Reads: true, Run: c.Native.Decode(encoded, l.order)},
			timer.Op{
				Name:    unit.EncodeNative,
				Prepare: func() (err error) { native, err = c.Native.Encode(l.values, l.order); return err },
				Run:     func(n int) error { return native(n) },
			})
	}
	return ops, encoded
}
