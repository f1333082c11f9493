package bench

import (
	"math/rand/v2"
	"time"

	"serbench/support/values/differ"
	"serbench/worker/bench/timer"
	"serbench/worker/codec"
	"serbench/worker/unit"
)

// Message is the mode in which each record is encoded alone, as in a call or a queue.
const Message unit.Mode = "message"

func messageMode[T any]() mode[T] {
	return mode[T]{
		Spec: Spec{
			Name: Message, About: "each record alone", Legend: "In message mode, times are for one record.",
			Encode: unit.Encode, Decode: unit.Decode, Partial: partialInMemory(), PerRecord: true,
			Pace: Pace{TimeEach: 25 * ms, Alone: 11 * time.Second, Shared: 9 * time.Second, Brisk: 5 * time.Second, FavoursBaseline: true},
		},
		prove:  proveMessages[T],
		choose: chooseMessages[T],
		ops: func(b *Bench[T], u unit.Unit) (func(load[T]) []timer.Op, error) {
			return func(l load[T]) []timer.Op {
				l.primer = l.primer[:1]
				ops, _ := memoryOps(asTimed(b, u, b.Adapter(u.Codec).Message), l)
				return ops
			}, nil
		},
	}
}

func proveMessages[T any](b *Bench[T], u unit.Unit) (proof, error) {
	c, newCompressor := b.Adapter(u.Codec).Message, b.Compressors[u.Compression]
	if !u.Compression.HasDictionary() {
		return proveInMemory(b, u, c, []part[T]{{b.Records, newCompressor}}, differ.Compare[T])
	}
	parts, dictionaries, err := trained(c, newCompressor(), b.Records)
	if err != nil {
		return proof{}, err
	}
	p, err := proveInMemory(b, u, c, parts, differ.Compare[T])
	p.Dictionaries = dictionaries
	for i := range p.Findings {
		p.Findings[i].Record = 0 // the folds are in another order
	}
	return p, err
}

// chooseMessages picks a working set. If that stands for more records, its order changes from one
// iteration to the next, or the processor would learn it better than it could the whole.
func chooseMessages[T any](records []T, rng *rand.Rand) (selection[T], error) {
	set, bytes, err := representatives(records, len(records), rng)
	orders := map[int]codec.Order{}
	order := func(n int) codec.Order {
		if orders[n] == nil && len(set) < len(records) {
			orders[n] = codec.Shuffled(n, rng)
		} else if orders[n] == nil {
			orders[n] = codec.InOrder(n)
		}
		return orders[n]
	}
	return selection[T]{set, portionsFor(len(set), mostPortions*bytes, workingSetBytes), order}, err
}
