// Package worker is the program that serbench builds around a user's type. A
// generated main function hands [Main] a source of records and the codecs.
//
// Everything that doesn't depend on the type is ordinary Go in this tree, which
// is embedded in the serbench binary; that is why it isn't under internal.
package worker

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/records"
	"serbench/worker/values"
	"serbench/worker/verify"
)

// A Row is one library, ready to carry records of type T.
type Row[T any] struct {
	Tag     string   // the struct tag that the library reads, if any
	Field   []string // the path to the field that Access reads
	Message codec.Codec[T]
	Batch   codec.Codec[[]T]
}

// Main serves one job with the given rows, which are keyed by name, and exits.
func Main[T any](source records.Source[T], rows map[string]Row[T]) {
	protocol.Serve(func(job protocol.Job, send func(protocol.Event)) error {
		runtime.MemProfileRate = 0 // sampling costs time, and would count the harness
		var loaded records.Loaded[T]
		if err := verify.Guard(func() (err error) { loaded, err = source.Load(job.Input); return err }); err != nil {
			return err
		}
		if len(loaded.Records) == 0 {
			return errors.New("there are no records")
		}
		w := worker[T]{job, send, rows}
		switch job.Task {
		case protocol.Describe:
			return w.describe(loaded)
		case protocol.Verify:
			return w.verify(loaded.Records)
		case protocol.Profile:
			return w.profile(loaded.Records)
		default:
			return w.time(loaded.Records)
		}
	})
}

type worker[T any] struct {
	job  protocol.Job
	send func(protocol.Event)
	rows map[string]Row[T]
}

func (w worker[T]) describe(loaded records.Loaded[T]) error {
	if _, err := footprints(loaded.Records); err != nil {
		return err
	}
	d := protocol.Self()
	d.Records = len(loaded.Records)
	if loaded.Audit != nil {
		var err error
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

func (w worker[T]) verify(records []T) error {
	// Nothing is timed here, and several copies of the records are alive at
	// once, so a large input trades speed for memory.
	if len(records) > 50_000 {
		debug.SetGCPercent(25)
	}
	for _, u := range w.job.Units {
		w.send(protocol.Event{Unit: u})
		var verdict protocol.Verdict
		var encoded [][]byte
		row := w.rows[u.Codec]
		access := row.Message.Access
		if u.Case == protocol.Batch {
			verdict, encoded = verify.Batch(row.Batch, row.Tag, records)
			access = row.Batch.Access
		} else {
			verdict, encoded = verify.Messages(row.Message, row.Tag, records)
		}
		if access.Read != nil && verdict.Err == "" {
			verdict = verify.Access(verdict, access, encoded, records, row.Field)
		}
		if w.job.Keep != "" && verdict.Err == "" {
			name := strings.ReplaceAll(u.Codec, ":", "-") + "." + u.Case
			if err := os.WriteFile(filepath.Join(w.job.Keep, name), encoded[0], 0o600); err != nil {
				return err
			}
		}
		w.send(protocol.Event{Unit: u, Verdict: &verdict})
	}
	return nil
}
