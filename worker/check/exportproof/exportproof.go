// Package exportproof is the program that tries an exported package before that is written.
//
// The package is generated code plus guards and framing, so verifying the library alone would not cover it.
// This program has the package itself read the bytes that earlier exports kept, write values for the next
// export to read, and meet each kind of unusual value.
package exportproof

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"strings"

	"serbench/support/guard/memory"
	"serbench/support/typehash"
	"serbench/worker/check/evolution"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/records"
	"serbench/worker/records/variation"
)

// A Package is an export's functions. A columnar format has only Write and Read.
type Package[T any] struct {
	Message codec.Codec[T]
	Batch   codec.Codec[[]T]
	Write   func(w io.Writer, records []T) error
	Read    func(r io.Reader, records []T) ([]T, error)
	// Dictionary, if set, is where the package takes its dictionary from.
	Dictionary *[]byte
	// These are set if it reads an old format too.
	Old            codec.Codec[T]
	WriteNewFormat func(on bool)
	Reads          func() Counts
}

// Main serves one [protocol.Prove] job, and exits.
func Main[T any](fakes records.Source[T], p Package[T]) {
	protocol.Serve(func(job protocol.Job, send func(protocol.Event)) error {
		loaded, err := fakes.Load(job.Input)
		if err != nil {
			return err
		}
		send(protocol.Event{Unit: job.Units[0]})
		if p.Dictionary != nil {
			*p.Dictionary = job.Proving.Dictionary
		}
		stream := codec.Codec[[]T]{
			Marshal: func(records *[]T) ([]byte, error) {
				var out bytes.Buffer
				err := p.Write(&out, *records)
				return out.Bytes(), err
			},
			Unmarshal: func(data []byte, records *[]T) (err error) {
				*records, err = p.Read(bytes.NewReader(data), nil)
				return err
			},
		}
		side := func(d codec.Dynamic) codec.Dynamic {
			d.Model, d.Traits = loaded.Model, job.Proving.Traits
			return d
		}
		all := sides{side(p.Message.Dynamic()), side(p.Batch.Dynamic()), side(stream.Dynamic()), p.Message.Marshal == nil, nil}
		if p.WriteNewFormat != nil {
			p.WriteNewFormat(true)
			all.migration = &migration{p.Reads, side(p.Old.Dynamic())}
		}
		proof := all.prove(job.Proving, reflect.ValueOf(loaded.Records))
		send(protocol.Event{Unit: job.Units[0], Verdict: &protocol.Verdict{Proof: &proof}})
		return nil
	})
}

type sides struct {
	message, batch, stream codec.Dynamic
	isTable                bool
	migration              *migration // nil for a package of one format
}

func (s sides) prove(job protocol.Proving, fakes reflect.Value) protocol.Proof {
	var proof protocol.Proof
	for _, g := range job.Earlier {
		proof.Broken = append(proof.Broken, reread(s.message, g.Messages, job.Moved)...)
		proof.Broken = append(proof.Broken, reread(s.batch, g.Batches, job.Moved)...)
		proof.Broken = append(proof.Broken, reread(s.stream, g.Streams, job.Moved)...)
		if g.From == job.From {
			proof.Broken = append(proof.Broken, reread(s.message, g.Old, job.Moved)...)
		}
		proof.Earlier = append(proof.Earlier, g)
	}
	if job.Samples != nil {
		proof.Broken = append(proof.Broken, rereadSamples(fakes.Type(), job.Samples)...)
	}

	set := variation.New(s.message.Model, fakes, 1)
	works := func(record reflect.Value) bool { _, err := s.roundTrip(record); return err == nil }
	values := append(set.Full(works), set.Constants(job.Declared, works)...)
	// A few fakes are enough to tell any two fields apart, and maps cut to one entry give
	// the same bytes each time.
	values = append(values, set.Small[:min(6, len(set.Small))]...)
	proof.New = s.generation(values)
	proof.New.Shape = typehash.Of(s.message.Type, job.Traits.ShapeTags()...)
	proof.Steady = reflect.DeepEqual(proof.New.Messages, s.generation(values).Messages)
	proof.Marshalers = typehash.Marshalers(fakes.Type())
	proof.Heaviest = memory.NewScale(fakes.Type().Elem()).File.Heaviest()
	if s.migration != nil {
		s.proveMigration(&proof, job.From, set, values, fakes)
	}
	s.examine(&proof, job, set, values[0])
	return proof
}

// reread returns what is broken in kept. If nothing is, it brings their values up to date.
func reread(side codec.Dynamic, kept []protocol.Kept, moved protocol.Renumbering) finding.List {
	broken := evolution.Check(side, kept, moved)
	for i := range broken {
		broken[i].Path = strings.TrimPrefix(broken[i].Path, "[].")
	}
	for i := 0; i < len(kept) && len(broken) == 0; i++ {
		kept[i], _ = evolution.Keep(side, kept[i].Data) // it has just been read
	}
	return broken
}

func (s sides) generation(values []reflect.Value) protocol.Generation {
	keep := func(side codec.Dynamic, v reflect.Value) []protocol.Kept {
		kept, err := evolution.KeepValue(side, v)
		if err != nil {
			return nil
		}
		return []protocol.Kept{kept}
	}
	var g protocol.Generation
	if s.isTable {
		g.Streams = keep(s.stream, s.list(values...))
		return g
	}
	for _, v := range values {
		g.Messages = append(g.Messages, keep(s.message, v)...)
	}
	two := s.list(values[0], values[len(values)-1])
	g.Batches, g.Streams = keep(s.batch, two), keep(s.stream, two)
	return g
}

// list returns an addressable slice of records.
func (s sides) list(records ...reflect.Value) reflect.Value {
	list := reflect.New(s.stream.Type).Elem()
	list.Set(reflect.Append(list, records...))
	return list
}

// side returns the functions that carry one record, and the record as they take it.
func (s sides) side(record reflect.Value) (codec.Dynamic, reflect.Value) {
	if s.isTable {
		return s.stream, s.list(record)
	}
	return s.message, record
}

// roundTrip returns an addressable record as it comes back.
func (s sides) roundTrip(record reflect.Value) (reflect.Value, error) {
	side, v := s.side(record)
	data, err := side.Write(v.Addr())
	if err != nil {
		return v, err
	}
	back, err := side.Read(data)
	switch {
	case err != nil || !s.isTable:
		return back, err
	case back.Len() != 1:
		return back, fmt.Errorf("read %d records for 1", back.Len())
	}
	return back.Index(0), nil
}
