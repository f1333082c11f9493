package worker

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"time"

	"serbench/worker/bench/timer"
	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/unit"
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

// through sends encoded values through the store a few at a time, checks that every
// byte comes back, and returns the memory that they took.
func through(s Store, encoded [][]byte) (memory int64, err error) {
	for sent := range slices.Chunk(encoded, protocol.RedisKeys) {
		got := slices.Clone(sent)
		n, err := s.Through(got)
		if err != nil {
			return 0, err
		}
		if !slices.EqualFunc(sent, got, bytes.Equal) {
			return 0, errors.New("GET returned other bytes than SET was given")
		}
		memory += n
	}
	return memory, nil
}

// redisBatchOps returns the operations that store an encoded batch and get it back.
func redisBatchOps(s Store, encoded *[]byte) []timer.Op {
	return []timer.Op{
		{
			Name: unit.SetIO, Steady: true, Waits: true,
			Prepare: func() error { return cmp.Or(s.Clear(), s.Room(int64(len(*encoded)))) },
			Run:     repeat(func() error { return s.Set(0, *encoded) }),
		},
		{Name: unit.GetIO, Steady: true, Waits: true, Run: repeat(func() error { _, err := s.Get(0); return err })},
	}
}

// splitRedisBatch sorts the timings of [memoryOps] and [redisBatchOps] by mode. A batch is
// encoded and then sent, with nothing in between, so to set it costs the sum of the two.
func splitRedisBatch(all []protocol.Timing) (batch, redis []protocol.Timing) {
	byOp := map[unit.Op]protocol.Timing{}
	for _, t := range all {
		byOp[t.Op] = t
		if t.Op != unit.SetIO && t.Op != unit.GetIO {
			batch = append(batch, t)
		}
	}
	return batch, []protocol.Timing{
		sum(unit.Set, byOp[unit.Encode], byOp[unit.SetIO]),
		sum(unit.Get, byOp[unit.Decode], byOp[unit.GetIO]),
		byOp[unit.SetIO],
		byOp[unit.GetIO],
	}
}

func sum(op unit.Op, a, b protocol.Timing) protocol.Timing {
	return protocol.Timing{
		Op:         op,
		NS:         a.NS + b.NS,
		CPUNS:      a.CPUNS + b.CPUNS,
		Allocs:     a.Allocs + b.Allocs,
		AllocBytes: a.AllocBytes + b.AllocBytes,
	}
}

// idleKey is the one that holds no bytes.
const idleKey = protocol.RedisKeys - 1

// redisKeyOps returns the operations of one turn with a key for each value.
func redisKeyOps[T any](s Store, c codec.Codec[T], l load[T]) []timer.Op {
	encode, encoded, target := c.Encoder(), make([][]byte, len(l.values)), new(T)
	// op returns an operation that makes one request for each value, with some work before and after.
	op := func(name unit.Op, r request, before, after func(i int) error) timer.Op {
		room := func() []time.Duration { return make([]time.Duration, 0, 4*len(l.values)) }
		calls := &timer.Calls{Request: r.name, Whole: room(), Waits: room(), Idle: func() error { return r.send(idleKey, new([]byte)) }}
		return timer.Op{Name: name, Steady: true, Waits: true, Calls: calls, Run: func(laps int) error {
			for n := range laps * len(l.values) {
				i, start := n%len(l.values), time.Now()
				if err := before(i); err != nil {
					return err
				}
				sent := time.Now()
				if err := r.send(i, &encoded[i]); err != nil {
					return err
				}
				calls.Waits, calls.Bytes = append(calls.Waits, time.Since(sent)), calls.Bytes+len(encoded[i])
				if err := after(i); err != nil {
					return err
				}
				calls.Whole = append(calls.Whole, time.Since(start))
			}
			return nil
		}}
	}
	put := request{"SET", func(key int, value *[]byte) error { return s.Set(key, *value) }}
	get := request{"GET", func(key int, value *[]byte) (err error) { *value, err = s.Get(key); return err }}
	nothing := func(int) error { return nil }

	set := op(unit.Set, put, func(i int) (err error) { encoded[i], err = encode(&l.values[i]); return err }, nothing)
	set.Prepare = func() error {
		sizes := make([]int64, len(l.values))
		for i := range l.values {
			data, _ := encode(&l.values[i]) // an error will recur
			sizes[i] = int64(len(data))
		}
		return cmp.Or(s.Clear(), s.Room(sizes...), l.prime(c)())
	}
	decode := func(i int) error {
		var zero T
		*target = zero
		return c.Unmarshal(encoded[i], target)
	}
	getIO, setIO := op(unit.GetIO, get, nothing, nothing), op(unit.SetIO, put, nothing, nothing)
	getIO.WaitOf, setIO.WaitOf = unit.Get, unit.Set
	return []timer.Op{set, op(unit.Get, get, nothing, decode), getIO, setIO}
}

// A request is a command, which sends a key's value or sets it.
type request struct {
	name string
	send func(key int, value *[]byte) error
}
