package bench

import (
	"cmp"

	"serbench/worker/bench/timer"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// RedisBatch is the mode in which the whole slice of records is stored under one key.
const RedisBatch unit.Mode = "redis-batch"

func redisBatchMode[T any]() mode[T] {
	return mode[T]{
		Spec: Spec{
			Name: RedisBatch, About: "the whole slice under one key", Legend: "In redis-batch mode, times are for the whole slice.",
			Encode: unit.Set, Decode: unit.Get, UsesRedis: true, ShowsTotal: true, Stores: Batch, TimedWith: Batch,
		},
		store: storeInRedis[T],
		ops: func(b *Bench[T], u unit.Unit) (func(load[T]) []timer.Op, error) {
			s, err := b.redis()
			return func(l load[T]) []timer.Op {
				ops, encoded := batchOps(b, u, l)
				return append(ops, oneKeyOps(s, encoded)...)
			}, err
		},
		timings: oneKeyTimings,
	}
}

// oneKeyOps returns the operations that store an encoded batch and get it back.
func oneKeyOps(s Store, encoded *[]byte) []timer.Op {
	return []timer.Op{
		{
			Name: unit.SetIO, Steady: true, Waits: true,
			Prepare: func() error { return cmp.Or(s.Clear(), s.Room(int64(len(*encoded)))) },
			Run:     repeat(func() error { return s.Set(0, *encoded) }),
		},
		{Name: unit.GetIO, Steady: true, Waits: true, Run: repeat(func() error { _, err := s.Get(0); return err })},
	}
}

// oneKeyTimings sorts the timings by mode. A batch is encoded and then sent, with nothing in
// between, so to set it costs the sum of the two.
func oneKeyTimings(o timer.Outcome) map[unit.Mode][]protocol.Timing {
	var batch []protocol.Timing
	byOp := map[unit.Op]protocol.Timing{}
	for _, t := range o.Timings {
		if byOp[t.Op] = t; t.Op != unit.SetIO && t.Op != unit.GetIO {
			batch = append(batch, t)
		}
	}
	return map[unit.Mode][]protocol.Timing{Batch: batch, RedisBatch: {
		sum(unit.Set, byOp[unit.Encode], byOp[unit.SetIO]),
		sum(unit.Get, byOp[unit.Decode], byOp[unit.GetIO]),
		byOp[unit.SetIO],
		byOp[unit.GetIO],
	}}
}

func sum(op unit.Op, a, b protocol.Timing) protocol.Timing {
	return protocol.Timing{
		Op:         op,
		NS:         a.NS + b.NS,
		RawNS:      a.RawNS + b.RawNS,
		CPUNS:      a.CPUNS + b.CPUNS,
		Allocs:     a.Allocs + b.Allocs,
		AllocBytes: a.AllocBytes + b.AllocBytes,
	}
}
