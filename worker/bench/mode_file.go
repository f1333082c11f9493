package bench

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/worker/bench/timer"
	"serbench/worker/check/roundtrip"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// File is the mode in which the records are streamed to a real file.
const File unit.Mode = "file"

func fileMode[T any]() mode[T] {
	return mode[T]{
		Spec: Spec{
			Name: File, About: "all the records in one file", Legend: "In file mode, times are for the whole file, and reads come from the page cache.",
			Encode: unit.Write, Decode: unit.Read, Partial: []unit.Op{unit.Access}, WritesFile: true, ShowsTotal: true,
			// Extra time slots would use up the baseline's budget.
			Pace: Pace{TimeEach: 25 * ms, Alone: 24 * time.Second, Shared: 15 * time.Second, Brisk: 5 * time.Second},
		},
		prove: proveFile[T],
		ops: func(b *Bench[T], u unit.Unit) (func(load[T]) []timer.Op, error) {
			return func(l load[T]) []timer.Op { return fileOps(b.file(u, b.Job.Known[u.String()].NeedsCopy), l) }, nil
		},
	}
}

// file returns a unit's file.
func (b *Bench[T]) file(u unit.Unit, copying bool) *diskFile[T] {
	a := b.Adapter(u.Codec)
	f := &diskFile[T]{
		Path: filepath.Join(b.Job.Dir, fmt.Sprint("records", b.Job.Lane)), Sync: b.Job.Sync,
		Format: a.File, Codec: a.Message.CopyingIf(copying), Compression: string(u.Compression),
	}
	if newCompressor := b.Compressors[u.Compression]; newCompressor != nil && a.File.Table.Write == nil && a.File.WriteBlocks == nil {
		f.Compressor = newCompressor()
	}
	return f
}

func proveFile[T any](b *Bench[T], u unit.Unit) (p proof, err error) {
	f := b.file(u, false)
	defer os.Remove(f.Path)
	if err := panics.Catch(func() error { return f.Write(values.Clone(b.Records)) }); err != nil {
		return p, fmt.Errorf("write: %w", err)
	}
	p.Verdict, err = roundtrip.Judge(b.comparer(u), func(cmp *differ.Comparer, copying bool) error {
		return panics.Catch(func() error {
			got, err := b.file(u, copying).Read(len(b.Records))
			differ.Slices(cmp, &b.Records, &got)
			return err
		})
	})
	if err != nil {
		return p, fmt.Errorf("read: %w", err)
	}
	info, err := os.Stat(f.Path)
	if err != nil {
		return p, protocol.Halt(err)
	}
	p.Bytes, p.RawBytes = info.Size(), f.Raw
	if f.Format.Table.Column != nil {
		if err := roundtrip.Access(p.Verdict, f.Column, b.Records, b.Adapter(u.Codec).Field); err != nil {
			return p, err
		}
	}
	return p, protocol.Halt(copyFile(b.Job.Keep[u.String()], f.Path)) // they may be on different disks
}

// copyFile does nothing if to is "".
func copyFile(to, from string) error {
	return writeFile(to, func(out io.Writer) error {
		in, err := os.Open(from)
		if err != nil {
			return err
		}
		defer in.Close()
		_, err = io.Copy(out, in)
		return err
	})
}

// fileOps needs no more warming up than the primer gives, since writing a file takes long.
func fileOps[T any](f *diskFile[T], l load[T]) []timer.Op {
	op := func(name unit.Op, once func() error) timer.Op {
		return timer.Op{Name: name, Steady: true, Waits: true, Run: repeat(once)}
	}
	write := op(unit.Write, func() error { return f.Write(l.values) })
	write.Prepare = func() error {
		defer os.Remove(f.Path) // so that the timed write makes a new file
		if err := f.Write(l.primer); err != nil {
			return err
		}
		_, err := f.Read(len(l.primer))
		return err
	}
	ops := []timer.Op{write, op(unit.Read, func() error { _, err := f.Read(len(l.values)); return err })}
	if f.Format.Table.Column != nil {
		ops = append(ops, op(unit.Access, func() error { _, err := f.Column(); return err }))
	}
	return ops
}
