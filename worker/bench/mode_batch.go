package bench

import (
	"slices"
	"time"

	"serbench/support/values/differ"
	"serbench/worker/bench/timer"
	"serbench/worker/codec"
	"serbench/worker/unit"
)

// Batch is the mode in which the whole slice of records is encoded as one value.
const Batch unit.Mode = "batch"

func batchMode[T any]() mode[T] {
	return mode[T]{
		Spec: Spec{
			Name: Batch, About: "the whole slice as one value", Legend: "In batch mode, times are for one record.",
			Encode: unit.Encode, Decode: unit.Decode, Partial: partialInMemory(),
			Pace: Pace{TimeEach: 25 * ms, Alone: 24 * time.Second, Shared: 15 * time.Second, Brisk: 3 * time.Second, FavoursBaseline: true},
		},
		prove: func(b *Bench[T], u unit.Unit) (proof, error) {
			return proveInMemory(b, u, b.Adapter(u.Codec).Batch, []part[[]T]{{[][]T{b.Records}, b.Compressors[u.Compression]}}, differ.Slices[T])
		},
		ops: func(b *Bench[T], u unit.Unit) (func(load[T]) []timer.Op, error) {
			return func(l load[T]) []timer.Op {
				ops, _ := batchOps(b, u, l)
				return ops
			}, nil
		},
	}
}

// batchOps returns the operations on a load as one value, and where the first leaves its bytes. The
// partial ones are left out unless the job has the unit in this mode.
func batchOps[T any](b *Bench[T], u unit.Unit, l load[T]) (ops []timer.Op, encoded *[]byte) {
	c := asTimed(b, u, b.Adapter(u.Codec).Batch)
	if !slices.Contains(b.Job.Units, u.In(Batch)) {
		c.Native, c.Access = codec.Native[[]T]{}, codec.Access{}
	}
	ops, all := memoryOps(c, load[[]T]{[][]T{l.values}, [][]T{l.primer}, codec.InOrder(1)})
	return ops, &all[0]
}
