package bench

import (
	"os"
	"reflect"
	"runtime/debug"

	"serbench/support/compress"
	"serbench/support/values/differ"
	"serbench/worker/bench/timer"
	"serbench/worker/check/roundtrip"
	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A proof is a verdict, and the bytes that it was reached on if those are in memory.
type proof struct {
	protocol.Verdict
	encoded [][]byte
}

// Verify sends all the records through each of the job's units.
func (b *Bench[T]) Verify() error {
	isLarge := TuneCollector(true)
	var last struct {
		unit unit.Unit
		proof
		err error
	}
	for _, u := range b.Job.Units {
		b.Send(protocol.Event{Unit: u})
		m, err := modeOf[T](u.Mode)
		if err != nil {
			return err
		}
		// A unit that follows the one whose bytes it stores has only the storing left to prove.
		if encoding := u.In(m.Encoding()); last.unit != encoding {
			if isLarge {
				debug.FreeOSMemory()
			}
			last.unit = encoding
			last.proof, last.err = b.prove(encoding)
		}
		p, err := last.proof, last.err
		if err == nil && m.store != nil {
			err = m.store(b, u, &p)
		}
		if err == nil {
			err = b.keep(u, p)
		}
		if protocol.Halted(err) != nil {
			return err
		} else if err != nil {
			p.Verdict = roundtrip.Failure(err)
		}
		b.Send(protocol.Event{Unit: u, Verdict: &p.Verdict})
	}
	return nil
}

func (b *Bench[T]) prove(u unit.Unit) (proof, error) {
	m, err := modeOf[T](u.Mode)
	if err != nil {
		return proof{}, err
	}
	return m.prove(b, u)
}

// TuneCollector readies a job that times nothing, by the memory that its records took. For a small input
// it trades memory for speed, which saves a sixth of the time. For a large one it does the reverse, if
// the job holds several copies of the records at once.
func TuneCollector(holdsCopies bool) (isLarge bool) {
	switch heap := timer.PeakHeap(); {
	case heap < 64<<20:
		debug.SetGCPercent(200)
	case heap > 100<<20 && holdsCopies:
		debug.SetGCPercent(20)
		return true
	}
	return false
}

// keep leaves a proof's first value in a file, if the job asks for that.
func (b *Bench[T]) keep(u unit.Unit, p proof) error {
	name := b.Job.Keep[u.String()]
	if name == "" || p.encoded == nil {
		return nil
	}
	err := os.WriteFile(name, p.encoded[0], 0o600)
	if err == nil && p.Dictionaries != nil {
		err = os.WriteFile(name+".dictionary", p.Dictionaries[0], 0o600)
	}
	return protocol.Halt(err)
}

// A part is some values, and what makes their compressor if they have one.
type part[V any] struct {
	originals     []V
	newCompressor func() compress.Compressor
}

// proveInMemory verifies a unit that carries the records as the values in parts.
func proveInMemory[T, V any](b *Bench[T], u unit.Unit, c codec.Codec[V], parts []part[V], compare func(*differ.Comparer, *V, *V)) (p proof, err error) {
	var raw int64
	p.Verdict, err = roundtrip.Judge(b.comparer(u), func(cmp *differ.Comparer, copying bool) error {
		p.encoded, raw = nil, 0
		for _, part := range parts {
			c := c.CopyingIf(copying)
			if unmarshal := c.Unmarshal; part.newCompressor != nil {
				c.Unmarshal = func(data []byte, v *V) error {
					raw += int64(len(data))
					defer roundtrip.Scramble(data) // the decompressor will reuse it
					return unmarshal(data, v)
				}
				c = c.Compressed(part.newCompressor())
			}
			more, err := roundtrip.Run(c, part.originals, func(was, got *V) { compare(cmp, was, got) })
			if err != nil {
				return err
			}
			p.encoded = append(p.encoded, more...)
		}
		return nil
	})
	if err != nil {
		return p, err
	}
	p.RawBytes = raw
	for _, data := range p.encoded {
		p.Bytes += int64(len(data))
	}
	if c.Access.Read != nil && parts[0].newCompressor == nil {
		err = roundtrip.Access(p.Verdict, func() (reflect.Value, error) { return c.Access.Read(p.encoded) }, b.Records, b.Adapter(u.Codec).Field)
	}
	return p, err
}
