// Package stored gets records out of the bytes that a user's program has stored.
//
// Nothing in a dump says how its values are set apart, so each usual layout is tried, and the one in which
// the baseline decodes the most values is taken. [Extract] does that once, and leaves a sample of the values
// for each later worker to [Load].
package stored

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"os"

	"serbench/support/compress"
	"serbench/support/compress/bounded"
	"serbench/support/migrate"
	"serbench/worker/codec"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// Extract carries out a job's [protocol.Extraction] with the baseline's adapter. newCompressor is nil if it has none.
func Extract[T any](job protocol.Job, a codec.Adapter[T], newCompressor func() compress.Compressor) (*protocol.Description, error) {
	x := job.Extraction
	data, err := os.ReadFile(x.From)
	if err != nil {
		return nil, protocol.Halt(err)
	}
	r := &reader[T]{Adapter: a, parser: wireformat.Parser{Syntax: x.Syntax}}
	if newCompressor != nil {
		r.compressors = bounded.New(newCompressor)
	}
	t := &tally[T]{most: job.Input.Count, rng: rand.New(rand.NewPCG(job.Input.Seed, 0))}
	t.signature = migrate.Signature{Marker: string(x.Marker), Starts: x.Starts}
	if x.Kind == protocol.StoredFile {
		t.Layout = r.file(data, t)
	} else {
		for _, item := range items(data) {
			if v, err := r.one(item); err == nil || x.Kind == protocol.StoredValues {
				t.add(v, err)
			} else {
				r.file(item, t)
			}
		}
	}
	if err := t.usable(x.Baseline); err != nil {
		return nil, err
	}
	sample := t.sample(x.Bytes)
	t.audit(x, a.Message, sample)
	if data, err = r.save(sample); err != nil {
		return nil, fmt.Errorf("%s cannot write again what it has read: %w", x.Baseline, err)
	}
	return &protocol.Description{Records: len(sample), Stored: t.Census}, protocol.Halt(os.WriteFile(x.To, data, 0o600))
}

// save returns each value's bytes behind their length. Those that had none of their own are encoded anew.
func (r *reader[T]) save(sample []numbered[T]) (all []byte, err error) {
	err = panics.Catch(func() (err error) {
		if write := r.File.Table.Write; write != nil {
			records := make([]T, len(sample))
			for i, v := range sample {
				records[i] = *v.record
			}
			var out bytes.Buffer
			err = write(&out, records, string(unit.None))
			all = out.Bytes()
			return err
		}
		encode := r.Message.Owning()
		for _, v := range sample {
			if v.data == nil {
				if v.data, err = encode(v.record); err != nil {
					return err
				}
			}
			all = Append(all, v.data)
		}
		return nil
	})
	return all, err
}

// Append adds an item to a file of the kind [protocol.StoredValues] or [protocol.StoredFiles].
func Append(file, item []byte) []byte {
	return append(binary.AppendUvarint(file, uint64(len(item))), item...)
}

func items(file []byte) (all [][]byte) {
	layout{cut: prefixed(binary.Uvarint)}.each(file, func(item []byte, _ bool) bool { all = append(all, item); return true })
	return all
}

// Load returns the records that [Extract] left in a file, and the bytes of each.
func Load[T any](path string, a codec.Adapter[T]) (records []T, stored [][]byte, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, protocol.Halt(err)
	}
	if read := a.File.Table.Read; read != nil {
		records, err = read(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), nil)
		return records, nil, err
	}
	stored = items(data)
	records = make([]T, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		err = a.Message.Unmarshal(bytes.Clone(stored[i]), &records[i])
	}
	return records, stored, err
}
