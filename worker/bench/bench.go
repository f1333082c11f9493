// Package bench carries records through a codec in each mode: first to verify them, and then to time them.
//
// A mode is one way in which programs use a serializer, such as a message at a time or a file of many
// records. The ranking of libraries differs between those, so each is measured as it is really done.
// Verifying and timing a mode are in one file, so that what is timed is what was verified. The rest of
// serbench goes by a mode's [Spec], and names a mode only where it means that very one.
package bench

import (
	"sync"

	"serbench/support/compress"
	"serbench/support/values/differ"
	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/records"
	"serbench/worker/unit"
)

// Parts are what a worker links only if it is going to need them.
type Parts struct {
	Compressors map[unit.Compression]func() compress.Compressor
	Redis       func(protocol.Redis) (Store, error)
}

// A Bench carries out one job on some records.
type Bench[T any] struct {
	Parts
	records.Loaded[T]
	Job     protocol.Job
	Send    func(protocol.Event)
	Adapter func(unit.Codec) codec.Adapter[T]

	connect  sync.Once
	store    Store
	storeErr error
}

// redis connects to the server when that is first needed.
func (b *Bench[T]) redis() (Store, error) {
	b.connect.Do(func() { b.store, b.storeErr = b.Redis(b.Job.Redis) })
	return b.store, protocol.Halt(b.storeErr)
}

// comparer returns one for the records as a unit's library sees them.
func (b *Bench[T]) comparer(u unit.Unit) differ.Comparer {
	return differ.Comparer{Model: b.Model, Tag: b.Adapter(u.Codec).Tag}
}
