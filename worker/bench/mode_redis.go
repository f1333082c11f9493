package bench

import (
	"cmp"
	"math/rand/v2"
	"time"

	"serbench/worker/bench/timer"
	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// Redis is the mode in which each record is stored under a key of its own.
const Redis unit.Mode = "redis"

const (
	// keysPerSlot is small because a round trip is slow, and time slots must stay short.
	keysPerSlot = 16
	// idleKey is the one that holds no bytes.
	idleKey = protocol.RedisKeys - 1
)

func redisMode[T any]() mode[T] {
	return mode[T]{
		Spec: Spec{
			Name: Redis, About: "a key for each record", Legend: "In redis mode, times are for one call, and memory is as MEMORY USAGE reports it.",
			Encode: unit.Set, Decode: unit.Get, Partial: []unit.Op{unit.SetIO, unit.GetIO}, PerRecord: true, UsesRedis: true, Stores: Message,
			// Most of a key's time is a price that all codecs share, so the baseline needs no extra time.
			Pace: Pace{TimeEach: 10 * ms, Alone: 4 * time.Second, Shared: 2500 * ms, Brisk: 3 * time.Second},
		},
		store: storeInRedis[T],
		choose: func(records []T, rng *rand.Rand) (selection[T], error) {
			set, _, err := representatives(records, mostPortions*keysPerSlot, rng)
			return selection[T]{records: set, portions: portionsFor(len(set), len(set), keysPerSlot)}, err
		},
		ops: func(b *Bench[T], u unit.Unit) (func(load[T]) []timer.Op, error) {
			s, err := b.redis()
			return func(l load[T]) []timer.Op { return keyOps(s, asTimed(b, u, b.Adapter(u.Codec).Message), l) }, err
		},
		timings: keyTimings,
	}
}

// keyOps returns the operations of one time slot, with a key for each value.
func keyOps[T any](s Store, c codec.Codec[T], l load[T]) []timer.Op {
	encode, encoded, target := c.Encoder(), make([][]byte, len(l.values)), new(T)
	put := request{"SET", func(key int, value *[]byte) error { return s.Set(key, *value) }}
	get := request{"GET", func(key int, value *[]byte) (err error) { *value, err = s.Get(key); return err }}
	nothing := func(int) error { return nil }

	set := put.op(unit.Set, encoded, func(i int) (err error) { encoded[i], err = encode(&l.values[i]); return err }, nothing)
	set.Prepare = func() error {
		sizes := make([]int64, len(l.values))
		for i := range l.values {
			data, _ := encode(&l.values[i]) // an error will recur
			sizes[i] = int64(len(data))
		}
		return cmp.Or(s.Clear(), s.Room(sizes...), l.prime(c)())
	}
	decode := func(i int) error {
		c.Clear(target)
		return c.Unmarshal(encoded[i], target)
	}
	return []timer.Op{set, get.op(unit.Get, encoded, nothing, decode), get.bare(unit.GetIO, encoded), put.bare(unit.SetIO, encoded)}
}

// keyTimings gives each bare request the time that the whole operation waited for it. Timing it
// apart would compare two sets of noisy round trips.
func keyTimings(o timer.Outcome) map[unit.Mode][]protocol.Timing {
	for i, t := range o.Timings {
		if waits, ok := o.Waits[map[unit.Op]unit.Op{unit.SetIO: unit.Set, unit.GetIO: unit.Get}[t.Op]]; ok {
			o.Timings[i].NS, o.Timings[i].RawNS, o.Timings[i].Latencies = waits.NS, waits.RawNS, waits.Latencies
		}
	}
	return map[unit.Mode][]protocol.Timing{Redis: o.Timings}
}

// A request is a command, which sends a key's value or sets it.
type request struct {
	name string
	send func(key int, value *[]byte) error
}

// op returns an operation that makes the request for each value, with some work before and after.
func (r request) op(name unit.Op, encoded [][]byte, before, after func(i int) error) timer.Op {
	room := func() []time.Duration { return make([]time.Duration, 0, 4*len(encoded)) }
	calls := &timer.Calls{Request: r.name, Whole: room(), Waits: room(), Idle: func() error { return r.send(idleKey, new([]byte)) }}
	return timer.Op{Name: name, Steady: true, Waits: true, Calls: calls, Run: func(iterations int) error {
		for n := range iterations * len(encoded) {
			i, start := n%len(encoded), timer.Now()
			if err := before(i); err != nil {
				return err
			}
			sent := timer.Now()
			if err := r.send(i, &encoded[i]); err != nil {
				return err
			}
			calls.Waits, calls.Bytes = append(calls.Waits, timer.Now()-sent), calls.Bytes+len(encoded[i])
			if err := after(i); err != nil {
				return err
			}
			calls.Whole = append(calls.Whole, timer.Now()-start)
		}
		return nil
	}}
}

// bare returns an operation that only makes the request, so that its allocations can be counted.
func (r request) bare(name unit.Op, encoded [][]byte) timer.Op {
	return timer.Op{Name: name, Steady: true, Waits: true, Once: true, Run: repeat(func() (err error) {
		for i := 0; i < len(encoded) && err == nil; i++ {
			err = r.send(i, &encoded[i])
		}
		return err
	})}
}
