package bench

import (
	"bytes"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"serbench/support/values/differ"
	"serbench/worker/bench/saturate"
	"serbench/worker/check/roundtrip"
	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// Load is the mode in which records are encoded one at a time on all cores, beside a large live heap.
const Load unit.Mode = "load"

// DefaultHeap is the size of that heap. It is larger than a processor's caches, and small enough for
// the collector to finish a cycle in a fraction of a second.
const DefaultHeap = 128_000_000

func loadMode[T any]() mode[T] {
	return mode[T]{
		Spec: Spec{
			Name: Load, About: "each record alone, on all cores, beside a live heap",
			Legend: "In load mode, a rate is in records a second on all cores, gc is the collector's share of the time, and retained is what a decoded record keeps alive.",
			Encode: unit.Encode, Decode: unit.Decode, PerRecord: true, UnderLoad: true, Stores: Message,
			Pace: Pace{TimeEach: 150 * ms},
		},
		store: func(b *Bench[T], u unit.Unit, p *proof) error {
			if err := proveShared(b, u, p); err != nil {
				return err
			}
			return weighDecoded(b, u, p)
		},
		choose: chooseMessages[T], // this and ops are for a profile
		ops:    messageMode[T]().ops,
		alone:  timeUnderLoad[T],
	}
}

// sampleSize returns how many records a test of load mode takes. If there are fewer, they are repeated.
func (p *proof) sampleSize(records int) int {
	const fewest, most, mostBytes = 8, 4000, 4 << 20
	return int(min(max(mostBytes*int64(records)/max(p.Bytes, p.RawBytes, 1), fewest), most))
}

// proveShared sends some records through a codec from several goroutines at once. The timed loops don't look at
// what they get, so a codec with a buffer in a global variable would only seem fast.
func proveShared[T any](b *Bench[T], u unit.Unit, p *proof) error {
	const goroutines = 4
	records := make([]T, p.sampleSize(len(b.Records)))
	for i := range records {
		records[i] = b.Records[i%len(b.Records)]
	}
	changes := func() (int, error) {
		comparer := b.comparer(u)
		_, err := roundtrip.Run(b.Adapter(u.Codec).Message.CopyingIf(true), records, func(was, got *T) { differ.Compare(&comparer, was, got) })
		return len(comparer.Changes()), err
	}
	alone, err := changes()
	if err != nil {
		return err
	}
	var differs atomic.Bool
	var group sync.WaitGroup
	for range goroutines {
		group.Go(func() {
			if n, err := changes(); err != nil || n > alone {
				differs.Store(true)
			}
		})
	}
	if group.Wait(); differs.Load() {
		return errors.New("it returns wrong values or errors when several goroutines call it at once")
	}
	return nil
}

// weighDecoded finds what a decoded record keeps alive. Each gets an input of its own, as from a network.
func weighDecoded[T any](b *Bench[T], u unit.Unit, p *proof) (err error) {
	c, encoded := b.Adapter(u.Codec).Message.CopyingIf(p.NeedsCopy), p.encoded
	if p.Dictionaries != nil { // the first fold comes first
		c, encoded = c.Compressed(b.Compressors[u.Compression]().WithDictionary(p.Dictionaries[0])), encoded[:len(fold(b.Records, 0))]
	} else if newCompressor := b.Compressors[u.Compression]; newCompressor != nil {
		c = c.Compressed(newCompressor())
	}
	n := p.sampleSize(len(b.Records))
	p.Retained, err = saturate.Retained(n, func(i int, v *T) error { return c.Unmarshal(bytes.Clone(encoded[i*len(encoded)/n]), v) })
	return err
}

func timeUnderLoad[T any](b *Bench[T], u unit.Unit) error {
	b.Send(protocol.Event{Unit: u})
	start := time.Now()
	timings, err := underLoad(b, u)
	if err != nil {
		b.Send(protocol.Event{Unit: u, Verdict: new(roundtrip.Failure(err))})
	} else {
		b.Send(protocol.Event{Unit: u, Timings: timings, Spent: time.Since(start)})
	}
	return nil
}

func underLoad[T any](b *Bench[T], u unit.Unit) ([]protocol.Timing, error) {
	records := b.Records
	if u.Compression.HasDictionary() {
		records = fold(records, b.Job.Fold())
	}
	own := func() codec.Codec[T] { return asTimed(b, u, b.Adapter(u.Codec).Message) } // for one goroutine
	encoded := make([][]byte, len(records))
	if err := codec.EncodeLoop(own().Owning(), records, encoded, codec.InOrder(len(records)))(1); err != nil {
		return nil, err
	}
	defer saturate.Hold(b.Job.LiveHeap)()
	// A cycle takes longer on a larger heap.
	least := time.Duration(float64(b.Job.TimeEach) * max(1, float64(b.Job.LiveHeap)/DefaultHeap))

	encoding, err := saturate.Time(len(records), least, func() func(int) error {
		encode := own().Encoder()
		return func(i int) error { _, err := encode(&records[i]); return err }
	})
	if err != nil {
		return nil, err
	}
	b.Send(protocol.Event{Unit: u})
	decoding, err := saturate.Time(len(records), least, func() func(int) error {
		c, target := own(), new(padded[T])
		return func(i int) error { c.Clear(&target.value); return c.Unmarshal(encoded[i], &target.value) }
	})
	encoding.Op, decoding.Op = unit.Encode, unit.Decode
	return []protocol.Timing{encoding, decoding}, err
}

// A padded value shares no cache line with another goroutine's.
type padded[T any] struct {
	value T
	_     [128]byte
}
