package worker

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime/debug"

	"serbench/worker/codec"
	"serbench/worker/compress"
	"serbench/worker/protocol"
	"serbench/worker/values"
	"serbench/worker/verify"
)

func (w worker[T]) verify(records []T) error {
	// Nothing is timed here, and several copies of the records are alive at
	// once, so a large input trades speed for memory.
	if len(records) > 50_000 {
		debug.SetGCPercent(20)
	}
	for _, u := range w.job.Units {
		w.send(protocol.Event{Unit: u})
		verdict, err := w.verifyUnit(u, records)
		if protocol.Halted(err) != nil {
			return err
		} else if err != nil {
			verdict = verify.Failure(err)
		}
		w.send(protocol.Event{Unit: u, Verdict: &verdict})
	}
	return nil
}

func (w worker[T]) verifyUnit(u protocol.Unit, records []T) (protocol.Verdict, error) {
	row := w.rows[u.Codec]
	switch u.Case {
	case protocol.File:
		return w.verifyFile(u, records)
	case protocol.Batch, protocol.RedisBatch:
		return verifyValues(w, u, row.Batch, records, [][]T{records}, verify.Slices[T])
	}
	return verifyValues(w, u, row.Message, records, records, verify.Compare[T])
}

// verifyValues verifies a unit that carries the records as the values originals.
func verifyValues[T, V any](w worker[T], u protocol.Unit, c codec.Codec[V], records []T, originals []V, compare func(*verify.Comparer, *V, *V)) (protocol.Verdict, error) {
	var store Store
	if protocol.UsesRedis(u.Case) {
		var err error
		if store, err = w.store(); err != nil {
			return protocol.Verdict{}, err
		}
	}
	row, newCompressor := w.rows[u.Codec], w.Compressors[u.Compression]
	var encoded [][]byte
	var memory, raw int64
	verdict, err := verify.Judge(row.Tag, func(cmp *verify.Comparer, copying bool) (err error) {
		memory, raw = 0, 0
		c := c.CopyingIf(copying)
		if unmarshal := c.Unmarshal; newCompressor != nil {
			c.Unmarshal = func(data []byte, v *V) error {
				raw += int64(len(data))
				defer verify.Scramble(data) // the decompressor will reuse it
				return unmarshal(data, v)
			}
			c = compress.Around(newCompressor(), c)
		}
		var via func([][]byte) error
		if store != nil {
			via = through(store, &memory)
		}
		encoded, err = verify.RoundTrips(c, originals, via, func(was, got *V) { compare(cmp, was, got) })
		return err
	})
	if err != nil {
		return verdict, err
	}
	verdict.RawBytes, verdict.RedisBytes = raw, memory
	for _, data := range encoded {
		verdict.Bytes += int64(len(data))
	}

	if c.Access.Read != nil && newCompressor == nil {
		if err := verify.Access(verdict, func() (reflect.Value, error) { return c.Access.Read(encoded) }, records, row.Field); err != nil {
			return verdict, err
		}
	}
	if name := w.job.Keep[u.String()]; name != "" {
		return verdict, protocol.Halt(os.WriteFile(name, encoded[0], 0o600))
	}
	return verdict, nil
}

func (w worker[T]) verifyFile(u protocol.Unit, records []T) (v protocol.Verdict, err error) {
	row := w.rows[u.Codec]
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
