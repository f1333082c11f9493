package worker

import (
	"os"
	"slices"

	"serbench/support/compress"
	"serbench/worker/bench/timer"
	"serbench/worker/codec"
	"serbench/worker/file"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A load is some values to carry, and a few like them for priming.
type load[T any] struct {
	values, primer []T
	order          codec.Order // of the values, in memory
}

// ops returns the operations of one of a unit's turns. store is nil unless it needs one.
func (w worker[T]) ops(u unit.Unit, records []T, order codec.Order, store Store) []timer.Op {
	row, known := w.row(u.Codec), w.job.Known[u.String()]
	primer := records[:min(len(records), 4)]
	switch u.Mode {
	case unit.File:
		return fileOps(w.file(u, known.NeedsCopy), load[T]{values: records, primer: primer})
	case unit.Message:
		ops, _ := memoryOps(asTimed(row.Message, known, w.compressor(u)), load[T]{records, records[:1], order})
		return ops
	case unit.Redis:
		return redisKeyOps(store, asTimed(row.Message, known, w.compressor(u)), load[T]{values: records, primer: primer})
	}
	c := asTimed(row.Batch, known, w.compressor(u))
	if !slices.Contains(w.job.Units, u.In(unit.Batch)) {
		c.Native, c.Access = codec.Native[[]T]{}, codec.Access{}
	}
	ops, encoded := memoryOps(c, load[[]T]{[][]T{records}, [][]T{primer}, codec.InOrder(1)})
	if store != nil {
		ops = append(ops, redisBatchOps(store, &encoded[0])...)
	}
	return ops
}

// asTimed returns c with the copy that it needs, and its compressor if it has one.
func asTimed[T any](c codec.Codec[T], known protocol.Known, newCompressor func() compress.Compressor) codec.Codec[T] {
	if c = c.CopyingIf(known.NeedsCopy); newCompressor != nil {
		return c.Compressed(newCompressor())
	}
	return c
}

// repeat returns laps of once.
func repeat(once func() error) codec.Laps {
	return func(laps int) (err error) {
		for ; laps > 0 && err == nil; laps-- {
			err = once()
		}
		return err
	}
}

// fileOps returns the operations of one turn in file mode. Writing a file is long
// enough to need no more warming up than the primer gives.
func fileOps[T any](f *file.File[T], l load[T]) []timer.Op {
	op := func(name unit.Op, once func() error) timer.Op {
		return timer.Op{Name: name, Steady: true, Waits: true, Run: repeat(once)}
	}
	write := op(unit.Write, func() error { return f.Write(l.values) })
	write.Prepare = func() error {
		defer os.Remove(f.Path) // so that the timed write makes a new file
		if err := f.Write(l.primer); err != nil {
			return err
		}
		_, err := f.Read(len(l.primer))
		return err
	}
	ops := []timer.Op{write, op(unit.Read, func() error { _, err := f.Read(len(l.values)); return err })}
	if f.Format.Table.Column != nil {
		ops = append(ops, op(unit.Access, func() error { _, err := f.Column(); return err }))
	}
	return ops
}

// memoryOps returns the operations of one turn in message or batch mode, and where
// the first of them leaves its bytes.
func memoryOps[T any](c codec.Codec[T], l load[T]) (ops []timer.Op, encoded [][]byte) {
	encoded = make([][]byte, len(l.values))
	encode := timer.Op{Name: unit.Encode, Prepare: l.prime(c), Run: codec.EncodeLaps(c.Encoder(), l.values, encoded, l.order)}
	decode := timer.Op{Name: unit.Decode, Reads: true, Run: codec.DecodeLaps(c.Unmarshal, encoded, l.order)}
	if c.Reuse != nil && len(l.values) > 1 { // each has overwritten the last
		decode.Prepare = func() error { return codec.EncodeLaps(c.Owning(), l.values, encoded, l.order)(1) }
	}
	ops = []timer.Op{encode, decode}
	if c.Access.Laps != nil {
		ops = append(ops, timer.Op{Name: unit.Access, Run: c.Access.Laps(encoded, l.order)})
	}
	if c.Native.Encode != nil {
		var native codec.Laps
		ops = append(ops,
			timer.Op{Name: unit.DecodeNative, Reads: true, Run: c.Native.Decode(encoded, l.order)},
			timer.Op{
				Name:    unit.EncodeNative,
				Prepare: func() (err error) { native, err = c.Native.Encode(l.values, l.order); return err },
				Run:     func(laps int) error { return native(laps) },
			})
	}
	return ops, encoded
}

// prime returns a function that sends the primer through c. That gets a library's
// one-time work on the type, such as compiling it, out of the way.
func (l load[T]) prime(c codec.Codec[T]) func() error {
	return func() error {
		encoded, order := make([][]byte, len(l.primer)), codec.InOrder(len(l.primer))
		if err := codec.EncodeLaps(c.Owning(), l.primer, encoded, order)(1); err != nil {
			return err
		}
		return codec.DecodeLaps(c.Unmarshal, encoded, order)(1)
	}
}
