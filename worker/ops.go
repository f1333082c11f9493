package worker

import (
	"os"

	"serbench/worker/codec"
	"serbench/worker/compress"
	"serbench/worker/file"
	"serbench/worker/protocol"
	"serbench/worker/timing"
)

// A load is some values to carry, and a few like them for priming.
type load[T any] struct {
	values, primer []T
}

// valueOps returns the operations of one turn, in memory or through a store.
func valueOps[T any](c codec.Codec[T], l load[T], newCompressor func() compress.Compressor, s Store, known protocol.Known) []timing.Op {
	c = c.CopyingIf(known.NeedsCopy)
	if newCompressor != nil {
		c = compress.Around(newCompressor(), c)
	}
	if s != nil {
		return redisOps(s, c, l, known.Bytes)
	}
	return memoryOps(c, l)
}

// fileOps returns the operations of one turn in file mode. Writing a file is long
// enough to need no more warming up than the primer gives.
func fileOps[T any](f *file.File[T], l load[T]) []timing.Op {
	op := func(name string, once func() error) timing.Op {
		return timing.Op{Name: name, Steady: true, Run: func(laps int) (err error) {
			for ; laps > 0 && err == nil; laps-- {
				err = once()
			}
			return err
		}}
	}
	ops := []timing.Op{
		op("write", func() error { return f.Write(l.values) }),
		op("read", func() error { _, err := f.Read(len(l.values)); return err }),
	}
	if f.Format.Table.Column != nil {
		ops = append(ops, op("access", func() error { _, err := f.Column(); return err }))
	}
	ops[0].Prepare = func() error {
		defer os.Remove(f.Path) // so that the timed write makes a new file
		if err := f.Write(l.primer); err != nil {
			return err
		}
		_, err := f.Read(len(l.primer))
		return err
	}
	return ops
}

// memoryOps returns the operations of one turn in message or batch mode.
func memoryOps[T any](c codec.Codec[T], l load[T]) []timing.Op {
	encoded := make([][]byte, len(l.values))
	ops := []timing.Op{
		{Name: "encode", Prepare: l.prime(c), Run: codec.EncodeLaps(c.Encoder(), l.values, encoded)},
		{Name: "decode", Prepare: l.prime(c), Run: codec.DecodeLaps(c.Unmarshal, encoded)},
	}
	if c.Reuse != nil && len(l.values) > 1 {
		ops[1].Prepare = func() error { return codec.EncodeLaps(c.Owning(), l.values, encoded)(1) }
	}
	if c.Access.Laps != nil {
		ops = append(ops, timing.Op{Name: "access", Run: c.Access.Laps(encoded)})
	}
	if c.Native.Encode != nil {
		var encode codec.Laps
		ops = append(ops,
			timing.Op{Name: "decode_native", Run: c.Native.Decode(encoded)},
			timing.Op{
				Name:    "encode_native",
				Prepare: func() (err error) { encode, err = c.Native.Encode(l.values); return err },
				Run:     func(laps int) error { return encode(laps) },
			})
	}
	return ops
}

// prime returns a function that sends the primer through c. That gets a library's
// one-time work on the type, such as compiling it, out of the way.
func (l load[T]) prime(c codec.Codec[T]) func() error {
	return func() error {
		encoded := make([][]byte, len(l.primer))
		if err := codec.EncodeLaps(c.Owning(), l.primer, encoded)(1); err != nil {
			return err
		}
		return codec.DecodeLaps(c.Unmarshal, encoded)(1)
	}
}
