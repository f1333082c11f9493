package worker

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime/debug"

	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/unit"
	"serbench/worker/values"
	"serbench/worker/verify"
)

// A proof is a verdict, and in memory the bytes that it was reached on.
type proof struct {
	protocol.Verdict
	unit    unit.Unit
	encoded [][]byte
	err     error
}

func (w worker[T]) verify(records []T) error {
	// Nothing is timed here, and several copies of the records are alive at
	// once, so a large input trades speed for memory.
	large := len(records) > 50_000
	if large {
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
			verdict = verify.Failure(err)
		}
		w.send(protocol.Event{Unit: u, Verdict: &verdict})
	}
	return nil
}

func (w worker[T]) prove(u unit.Unit, records []T) proof {
	p := proof{unit: u}
	switch row := w.row(u.Codec); u.Mode {
	case unit.File:
		p.Verdict, p.err = w.verifyFile(u, records)
	case unit.Batch:
		p.Verdict, p.encoded, p.err = verifyValues(w, u, row.Batch, records, [][]T{records}, verify.Slices[T])
	default:
		p.Verdict, p.encoded, p.err = verifyValues(w, u, row.Message, records, records, verify.Compare[T])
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
		return p.Verdict, protocol.Halt(os.WriteFile(name, p.encoded[0], 0o600))
	}
	return p.Verdict, nil
}

// verifyValues verifies a unit that carries the records as the values originals.
func verifyValues[T, V any](w worker[T], u unit.Unit, c codec.Codec[V], records []T, originals []V, compare func(*verify.Comparer, *V, *V)) (protocol.Verdict, [][]byte, error) {
	row, newCompressor := w.row(u.Codec), w.Compressors[u.Compression]
	var encoded [][]byte
	var raw int64
	verdict, err := verify.Judge(row.Tag, func(cmp *verify.Comparer, copying bool) (err error) {
		raw = 0
		c := c.CopyingIf(copying)
		if unmarshal := c.Unmarshal; newCompressor != nil {
			c.Unmarshal = func(data []byte, v *V) error {
				raw += int64(len(data))
				defer verify.Scramble(data) // the decompressor will reuse it
				return unmarshal(data, v)
			}
			c = c.Compressed(newCompressor())
		}
		encoded, err = verify.RoundTrips(c, originals, func(was, got *V) { compare(cmp, was, got) })
		return err
	})
	if err != nil {
		return verdict, nil, err
	}
	verdict.RawBytes = raw
	for _, data := range encoded {
		verdict.Bytes += int64(len(data))
	}
	if c.Access.Read != nil && newCompressor == nil {
		err = verify.Access(verdict, func() (reflect.Value, error) { return c.Access.Read(encoded) }, records, row.Field)
	}
	return verdict, encoded, err
}

func (w worker[T]) verifyFile(u unit.Unit, records []T) (v protocol.Verdict, err error) {
	row := w.row(u.Codec)
	f := w.file(u, false)
	defer os.Remove(f.Path)
	if err := verify.Guard(func() error { return f.Write(values.Clone(records)) }); err != nil {
		return v, fmt.Errorf("write: %w", err)
	}
	v, err = verify.Judge(row.Tag, func(cmp *verify.Comparer, copying bool) error {
		return verify.Guard(func() error {
			got, err := w.file(u, copying).Read(len(records))
			verify.Slices(cmp, &records, &got)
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
		if err := verify.Access(v, f.Column, records, row.Field); err != nil {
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
