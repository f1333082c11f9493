// Package worker is the program that serbench builds around a user's type. A
// generated main function hands [Main] a source of records and the codecs.
//
// Everything that doesn't depend on the type is ordinary Go in this tree, which
// is embedded in the serbench binary; that is why it isn't under internal.
package worker

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync"

	"serbench/support/compress"
	"serbench/support/values"
	"serbench/worker/codec"
	"serbench/worker/file"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/records"
	"serbench/worker/unit"
)

// A Row is one library, ready to carry records of type T.
type Row[T any] struct {
	Tag     string   // the struct tag that the library reads, if any
	Field   []string // the path to the field that Access reads
	Message codec.Codec[T]
	Batch   codec.Codec[[]T]
	File    file.Format[T]
}

// dynamic returns the row's codec of one record.
func (r Row[T]) dynamic() codec.Dynamic {
	if r.File.Table.Write != nil {
		return r.File.Table.Codec().Dynamic()
	}
	return r.Message.Dynamic()
}

// Parts are what a worker links only if it is going to need them.
type Parts struct {
	Compressors map[unit.Compression]func() compress.Compressor
	Redis       func(protocol.Redis) (Store, error)
}

// Main serves one job with the given rows, which are keyed by name, and exits.
func Main[T any](source records.Source[T], rows map[string]Row[T], parts Parts) {
	protocol.Serve(func(job protocol.Job, send func(protocol.Event)) error {
		runtime.MemProfileRate = 0 // sampling costs time, and would count the harness
		var loaded records.Loaded[T]
		if err := panics.Catch(func() (err error) { loaded, err = source.Load(job.Input); return err }); err != nil {
			return err
		}
		if job.Input.Values != "" {
			changed, err := withValues(loaded.Records, job.Input.Values)
			if err != nil {
				return err
			}
			loaded = records.Loaded[T]{Records: changed}
		}
		if len(loaded.Records) == 0 {
			return errors.New("there are no records")
		}
		w := worker[T]{parts, job, send, rows, sync.OnceValues(func() (Store, error) {
			s, err := parts.Redis(job.Redis)
			return s, protocol.Halt(err)
		})}
		switch job.Task {
		case protocol.Describe:
			return w.describe(loaded)
		case protocol.Identify:
			w.identify(loaded.Records)
			return nil
		case protocol.Verify:
			return w.verify(loaded.Records)
		case protocol.Check:
			w.check(loaded)
			return nil
		case protocol.Leave:
			return w.leave(loaded.Records)
		case protocol.Collect:
			return w.collect()
		case protocol.Profile:
			return w.profile(loaded.Records)
		default:
			return w.time(loaded.Records)
		}
	})
}

type worker[T any] struct {
	Parts
	job   protocol.Job
	send  func(protocol.Event)
	rows  map[string]Row[T]
	store func() (Store, error)
}

func (w worker[T]) row(c unit.Codec) Row[T] {
	row := w.rows[c.String()]
	if slices.Contains(w.job.Prefixed, c) {
		row.Batch = codec.Prefixed(row.Message)
	}
	return row
}

func (w worker[T]) describe(loaded records.Loaded[T]) error {
	sizes, err := footprints(loaded.Records)
	if err != nil {
		return err
	}
	d := protocol.Self()
	d.Records, d.Unfilled = len(loaded.Records), values.Unfilled(reflect.ValueOf(loaded.Records))
	for _, size := range sizes {
		d.Bytes += size
	}
	if loaded.Audit != nil {
		if d.Notes, err = loaded.Audit(); err != nil {
			return err
		}
	}
	w.send(protocol.Event{Description: d})
	return nil
}

// footprints weighs each record, and refuses cyclic ones, which would send
// most libraries into endless recursion.
func footprints[T any](records []T) ([]int, error) {
	sizes := make([]int, len(records))
	for i := range records {
		var err error
		if sizes[i], err = values.Footprint(&records[i]); err != nil {
			return nil, fmt.Errorf("record %d: %w", i+1, err)
		}
	}
	return sizes, nil
}

// file returns a unit's file.
func (w worker[T]) file(u unit.Unit, copying bool) *file.File[T] {
	row := w.row(u.Codec)
	f := &file.File[T]{
		Path: filepath.Join(w.job.Dir, fmt.Sprint("records", w.job.Lane)), Sync: w.job.Sync,
		Format: row.File, Codec: row.Message.CopyingIf(copying), Compression: string(u.Compression),
	}
	if newCompressor := w.Compressors[u.Compression]; newCompressor != nil && row.File.Table.Write == nil && row.File.WriteBlocks == nil {
		f.Compressor = newCompressor()
	}
	return f
}
