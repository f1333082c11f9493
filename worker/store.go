package worker

import (
	"cmp"
	"slices"
	"time"

	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/timing"
)

// A Store is a Redis server with [protocol.RedisKeys] keys to use. It is an interface
// so that only the workers that need the client link it.
type Store interface {
	// Room returns an error unless values of these sizes can be stored without harm.
	Room(sizes ...int64) error
	Set(key int, value []byte) error
	Get(key int) ([]byte, error)
	// Through replaces values with what comes back, and returns the memory they took.
	Through(values [][]byte) (memory int64, err error)
	Clear() error
}

// Dial adapts a function that connects to a store.
func Dial[S Store](connect func(protocol.Redis) (S, error)) func(protocol.Redis) (Store, error) {
	return func(c protocol.Redis) (Store, error) { return connect(c) }
}

// through sends encoded values through the store a few at a time, and adds up the
// memory that they take.
func through(s Store, memory *int64) func(encoded [][]byte) error {
	return func(encoded [][]byte) error {
		for some := range slices.Chunk(encoded, protocol.RedisKeys) {
			n, err := s.Through(some)
			if *memory += n; err != nil {
				return err
			}
		}
		return nil
	}
}

// redisOps returns the operations of one turn, with a key for each value. size is
// the bytes that all the input's records take when encoded.
func redisOps[T any](s Store, c codec.Codec[T], l load[T], size int64) []timing.Op {
	encode, encoded, target := c.Encoder(), make([][]byte, len(l.values)), new(T)
	op := func(name string, one func(i int) error) timing.Op {
		latencies := make([]time.Duration, 0, 4*len(l.values))
		return timing.Op{Name: name, Latencies: &latencies, Run: func(laps int) error {
			for n := range laps * len(l.values) {
				start := time.Now()
				if err := one(n % len(l.values)); err != nil {
					return err
				}
				latencies = append(latencies, time.Since(start))
			}
			return nil
		}}
	}
	ops := []timing.Op{
		op("set", func(i int) error {
			data, err := encode(&l.values[i])
			if err != nil {
				return err
			}
			return s.Set(i, data)
		}),
		op("get", func(i int) error {
			data, err := s.Get(i)
			if err != nil {
				return err
			}
			var zero T
			*target = zero
			return c.Unmarshal(data, target)
		}),
		op("get_io", func(i int) (err error) { encoded[i], err = s.Get(i); return err }),
		op("set_io", func(i int) error { return s.Set(i, encoded[i]) }),
	}
	for i := range ops {
		// Only the serializing of a batch has pools that the primer doesn't fill.
		ops[i].Steady = len(l.values) > 1 || i > 1
	}
	ops[0].Prepare = func() error {
		sizes := []int64{size}
		if len(l.values) > 1 {
			sizes = nil
			for i := range l.values {
				data, _ := encode(&l.values[i]) // an error will recur
				sizes = append(sizes, int64(len(data)))
			}
		}
		return cmp.Or(s.Clear(), s.Room(sizes...), l.prime(c)())
	}
	return ops
}
