package module

import (
	"bytes"
	"cmp"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"

	"serbench/worker/bench/timer"
	"serbench/worker/codec"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// mostTimed is how many of a type's records are timed.
const mostTimed = 8

// time runs one round for each type, in which its codecs alternate.
func (w *worker) time() error {
	for rest := w.job.Units; len(rest) > 0; {
		n := slices.IndexFunc(rest, func(u unit.Unit) bool { return u.Type != rest[0].Type })
		if n < 0 {
			n = len(rest)
		}
		w.send(protocol.Event{Unit: rest[0]})
		w.timeType(w.subject(rest[0].Type), rest[:n])
		rest = rest[n:]
	}
	return nil
}

func (w *worker) timeType(s *subject, units []unit.Unit) {
	records, encoded := s.timed()
	if len(records) == 0 {
		return
	}
	round := timer.Round{
		Records: len(records), PerRecord: true, Portions: 1, TimeEach: w.job.TimeEach, First: true,
		Order: rand.New(rand.NewPCG(w.job.Input.Seed, uint64(w.job.Round))), Begin: func(int) {},
	}
	for _, u := range units {
		c := s.Codec(u.Codec)
		round.Benchmarks = append(round.Benchmarks, timer.Benchmark{Ops: func(from, to int) []timer.Op { return s.ops(c, records[from:to], encoded[from:to]) }})
	}
	for i, outcome := range round.Run(timer.Host()) {
		if outcome.Err == nil { // the checks have reported it
			w.send(protocol.Event{Unit: units[i], Timings: outcome.Timings})
		}
	}
}

// timed returns pointers to some records that the baseline can carry, and its bytes for them. They are real
// ones if there are any.
func (s *subject) timed() (records []any, encoded [][]byte) {
	baseline := s.Codec(s.Baseline)
	count := cmp.Or(s.real, s.Records.Len())
	for i := 0; i < count; i += max(1, count/mostTimed) {
		record := s.Records.Index(i).Addr()
		data, err := baseline.Write(record)
		if err == nil && s.uses(protocol.Decoding) {
			_, err = baseline.Read(data)
		}
		if err == nil {
			records, encoded = append(records, record.Interface()), append(encoded, data)
		}
	}
	return records, encoded
}

// ops returns the operations that the module does with the type, through a stream if it does so.
func (s *subject) ops(c codec.Dynamic, records []any, encoded [][]byte) (ops []timer.Op) {
	loop := func(each func(i int) error) func(int) error {
		return func(iterations int) error {
			return panics.Catch(func() (err error) {
				for n := 0; n < iterations*len(records) && err == nil; n++ {
					err = each(n % len(records))
				}
				return err
			})
		}
	}
	encode := func(i int) error { _, err := c.Marshal(records[i]); return err }
	if s.uses(protocol.Encoder) && !s.uses(protocol.Indenting) {
		encode = func(i int) error { return c.API.NewEncoder(io.Discard).Encode(records[i]) }
	}
	decode := func(i int) error { return c.Unmarshal(encoded[i], reflect.New(c.Type).Interface()) }
	if s.uses(protocol.Decoder) {
		decode = func(i int) error {
			dec := c.API.NewDecoder(bytes.NewReader(encoded[i]))
			if d, ok := dec.(interface{ UseNumber() }); ok && s.uses(protocol.UseNumber) {
				d.UseNumber()
			}
			if d, ok := dec.(interface{ DisallowUnknownFields() }); ok && s.uses(protocol.DisallowUnknownFields) {
				d.DisallowUnknownFields()
			}
			return dec.Decode(reflect.New(c.Type).Interface())
		}
	}
	if s.uses(protocol.Encoding) {
		ops = append(ops, timer.Op{Name: unit.Encode, Run: loop(encode), Reads: true})
	}
	if s.uses(protocol.Decoding) {
		ops = append(ops, timer.Op{Name: unit.Decode, Run: loop(decode), Reads: true})
	}
	return ops
}
