// Package stored gets records out of the bytes that a user's program has stored.
//
// Nothing in a dump says how its values are set apart, so each usual layout is tried, and the one in which
// the baseline decodes the most values is taken. [Extract] does that once, and leaves a sample of the values
// for each later worker to [Load].
package stored

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"

	"serbench/support/compress"
	"serbench/support/compress/bounded"
	"serbench/worker/codec"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// A tally counts values, and keeps a uniform sample of those that decode.
type tally[T any] struct {
	most int
	rng  *rand.Rand
	kept []numbered[T]

	decoded, failed, empty int
	firstErr               error
}

type numbered[T any] struct {
	value[T]
	number int
}

func (t *tally[T]) add(v value[T], err error) {
	if err != nil {
		t.failed, t.firstErr = t.failed+1, cmp.Or(t.firstErr, err)
		return
	}
	if t.decoded++; v.isEmpty() {
		t.empty++
	}
	if len(t.kept) < t.most {
		t.kept = append(t.kept, numbered[T]{v, t.decoded})
	} else if i := t.rng.IntN(t.decoded); i < t.most {
		t.kept[i] = numbered[T]{v, t.decoded}
	}
}

// sample returns the kept values in their stored order, less any that would take more than budget bytes.
func (t *tally[T]) sample(budget int) []numbered[T] {
	t.rng.Shuffle(len(t.kept), func(i, j int) { t.kept[i], t.kept[j] = t.kept[j], t.kept[i] })
	for i, v := range t.kept {
		if budget -= len(v.data); budget < 0 && i > 0 {
			t.kept = t.kept[:i]
			break
		}
	}
	slices.SortFunc(t.kept, func(a, b numbered[T]) int { return a.number - b.number })
	return t.kept
}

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
	d := new(protocol.Description)
	if x.Kind == protocol.StoredFile {
		d.Layout = r.file(data, t)
	} else {
		for _, item := range items(data) {
			if v, err := r.one(item); err == nil || x.Kind == protocol.StoredValues {
				t.add(v, err)
			} else {
				r.file(item, t)
			}
		}
	}
	if d.Notes, err = t.notes(x.Baseline); err != nil {
		return nil, err
	}
	sample := t.sample(x.Bytes)
	d.Records, d.Total = len(sample), t.decoded+t.failed
	if data, err = r.save(sample); err != nil {
		return nil, fmt.Errorf("%s cannot write again what it has read: %w", x.Baseline, err)
	}
	return d, protocol.Halt(os.WriteFile(x.To, data, 0o600))
}

// notes reports the values that did not decode. It quotes no error, since notes are saved and an error may have a value in it.
func (t *tally[T]) notes(baseline unit.Choice) (notes []string, err error) {
	const advice = "give -baseline the codec and compressor that wrote it, such as msgpack, json+gzip or ours=./wire"
	switch total := t.decoded + t.failed; {
	case t.decoded == 0:
		return nil, fmt.Errorf("%s cannot decode the stored data (%w); %s", baseline, t.firstErr, advice)
	case t.empty == t.decoded:
		return nil, fmt.Errorf("%s finds none of the type's fields in the stored data; check the type, and %s", baseline, advice)
	case t.failed > 0:
		notes = append(notes, fmt.Sprintf("%d of the %d stored values could not be decoded by %s, so the verdicts do not cover them.", t.failed, total, baseline))
	}
	if t.empty > 0 {
		notes = append(notes, fmt.Sprintf("%d of the stored values decoded as an empty record, so they may be of another type.", t.empty))
	}
	return notes, nil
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
