package worker

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime/debug"

	"serbench/support/compress"
	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/worker/bench/timer"
	"serbench/worker/check/roundtrip"
	"serbench/worker/codec"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A proof is a verdict, and in memory the bytes that it was reached on.
type proof struct {
	protocol.Verdict
	unit    unit.Unit
	encoded [][]byte
	err     error
}

func (w worker[T]) verify(records []T) error {
	large := tuneCollector()
	if large { // several copies of the records are alive at once
		debug.SetGCPercent(20)
	}
	var last proof
	for _, u := range w.job.Units {
		w.send(protocol.Event{Unit: u})
		// A Redis unit that follows its mode in memory has only the server left to prove.
		if inMemory := u.In(u.Mode.WithoutRedis()); last.unit != inMemory {
			if large {
				debug.FreeOSMemory()
			}
			last = w.prove(inMemory, records)
		}
		verdict, err := w.deliver(u, last)
		if protocol.Halted(err) != nil {
			return err
		} else if err != nil {
			verdict = roundtrip.Failure(err)
		}
		w.send(protocol.Event{Unit: u, Verdict: &verdict})
	}
	return nil
}

// tuneCollector readies a job that times nothing, by the memory that its records took. For a small
// input it trades memory for speed, which saves a sixth of the time.
func tuneCollector() (large bool) {
	heap := timer.PeakHeap()
	if heap < 64<<20 {
		debug.SetGCPercent(200)
	}
	return heap > 100<<20
}

func (w worker[T]) prove(u unit.Unit, records []T) proof {
	p := proof{unit: u}
	switch row, z := w.row(u.Codec), w.Compressors[u.Compression]; {
	case u.Mode == unit.File:
		p.Verdict, p.err = w.verifyFile(u, records)
	case u.Mode == unit.Batch:
		p.Verdict, p.encoded, p.err = verifyValues(row, row.Batch, records, []part[[]T]{{[][]T{records}, z}}, differ.Slices[T])
	case u.Compression == unit.Dictionary:
		parts, dictionaries, err := trained(row.Message, z(), records)
		if p.err = err; err == nil {
			p.Verdict, p.encoded, p.err = verifyValues(row, row.Message, records, parts, differ.Compare[T])
			p.Dictionaries = dictionaries
			for i := range p.Changes {
				p.Changes[i].Record = 0 // the folds are in another order
			}
		}
	default:
		p.Verdict, p.encoded, p.err = verifyValues(row, row.Message, records, []part[T]{{records, z}}, differ.Compare[T])
	}
	return p
}

// deliver takes proven bytes to where u wants them: through Redis, and to a kept file.
func (w worker[T]) deliver(u unit.Unit, p proof) (protocol.Verdict, error) {
	if p.err != nil || p.encoded == nil {
		return p.Verdict, p.err
	}
	if u.Mode.UsesRedis() {
		store, err := w.store()
		if err != nil {
			return p.Verdict, err
		}
		if p.RedisBytes, err = through(store, p.encoded); err != nil {
			return p.Verdict, err
		}
	}
	if name := w.job.Keep[u.String()]; name != "" {
		err := os.WriteFile(name, p.encoded[0], 0o600)
		if err == nil && p.Dictionaries != nil {
			err = os.WriteFile(name+".dictionary", p.Dictionaries[0], 0o600)
		}
		return p.Verdict, protocol.Halt(err)
	}
	return p.Verdict, nil
}

// A part is some values, and what makes their compressor if they have one.
type part[V any] struct {
	originals     []V
	newCompressor func() compress.Compressor
}

// verifyValues verifies a unit that carries the records as the values in parts.
func verifyValues[T, V any](row Row[T], c codec.Codec[V], records []T, parts []part[V], compare func(*differ.Comparer, *V, *V)) (protocol.Verdict, [][]byte, error) {
	var encoded [][]byte
	var raw int64
	verdict, err := roundtrip.Judge(row.Tag, func(cmp *differ.Comparer, copying bool) error {
		encoded, raw = nil, 0
		for _, p := range parts {
			c := c.CopyingIf(copying)
			if unmarshal := c.Unmarshal; p.newCompressor != nil {
				c.Unmarshal = func(data []byte, v *V) error {
					raw += int64(len(data))
					defer roundtrip.Scramble(data) // the decompressor will reuse it
					return unmarshal(data, v)
				}
				c = c.Compressed(p.newCompressor())
			}
			more, err := roundtrip.RoundTrips(c, p.originals, func(was, got *V) { compare(cmp, was, got) })
			if err != nil {
				return err
			}
			encoded = append(encoded, more...)
		}
		return nil
	})
	if err != nil {
		return verdict, nil, err
	}
	verdict.RawBytes = raw
	for _, data := range encoded {
		verdict.Bytes += int64(len(data))
	}
	if c.Access.Read != nil && parts[0].newCompressor == nil {
		err = roundtrip.Access(verdict, func() (reflect.Value, error) { return c.Access.Read(encoded) }, records, row.Field)
	}
	return verdict, encoded, err
}

func (w worker[T]) verifyFile(u unit.Unit, records []T) (v protocol.Verdict, err error) {
	row := w.row(u.Codec)
	f := w.file(u, false)
	defer os.Remove(f.Path)
	if err := panics.Catch(func() error { return f.Write(values.Clone(records)) }); err != nil {
		return v, fmt.Errorf("write: %w", err)
	}
	v, err = roundtrip.Judge(row.Tag, func(cmp *differ.Comparer, copying bool) error {
		return panics.Catch(func() error {
			got, err := w.file(u, copying).Read(len(records))
			differ.Slices(cmp, &records, &got)
			return err
		})
	})
	if err != nil {
		return v, fmt.Errorf("read: %w", err)
	}
	info, err := os.Stat(f.Path)
	if err != nil {
		return v, protocol.Halt(err)
	}
	v.Bytes, v.RawBytes = info.Size(), f.Raw

	if row.File.Table.Column != nil {
		if err := roundtrip.Access(v, f.Column, records, row.Field); err != nil {
			return v, err
		}
	}
	if name := w.job.Keep[u.String()]; name != "" {
		return v, protocol.Halt(copyFile(name, f.Path)) // they may be on different disks
	}
	return v, nil
}

func copyFile(to, from string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	return writeFile(to, func(out io.Writer) error {
		_, err := io.Copy(out, in)
		return err
	})
}
