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

// fewestTimed is how many of a type's records are timed, at least. A processor learns the branches of so few,
// so a type that has more time gets two for each millisecond.
const fewestTimed = 8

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
	records, encoded := s.timed(max(fewestTimed, 2*int(w.job.TimeEach.Milliseconds())))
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
func (s *subject) timed(most int) (records []any, encoded [][]byte) {
	baseline := s.Codec(s.Baseline)
	count := cmp.Or(s.real, s.Records.Len())
	for i := 0; i < count; i += max(1, count/most) {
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

// ops returns the operations that the module does with the type, in the ways that it does them.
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
	// A library's stream can cost twice what its plain function does, so each is timed if the module uses it.
	add := func(direction protocol.Feature, isStreamed bool, name, streamName unit.Op, direct, stream func(i int) error) {
		switch {
		case !s.uses(direction):
		case !isStreamed:
			ops = append(ops, timer.Op{Name: name, Run: loop(direct), Reads: true})
		case slices.Contains(s.Direct, direction):
			ops = append(ops, timer.Op{Name: name, Run: loop(direct), Reads: true}, timer.Op{Name: streamName, Run: loop(stream), Reads: true})
		default:
			ops = append(ops, timer.Op{Name: name, Run: loop(stream), Reads: true})
		}
	}
	add(protocol.Encoding, s.uses(protocol.Encoder), unit.Encode, unit.EncodeStream,
		func(i int) error { _, err := c.Marshal(records[i]); return err },
		func(i int) error { return s.encodeStream(c, records[i]) })
	add(protocol.Decoding, s.uses(protocol.Decoder), unit.Decode, unit.DecodeStream,
		func(i int) error { return c.Unmarshal(encoded[i], reflect.New(c.Type).Interface()) },
		func(i int) error { return s.decodeStream(c, encoded[i]) })
	return ops
}

func (s *subject) isTimedWith(f protocol.Feature) bool { return slices.Contains(s.Timed, f) }

func (s *subject) encodeStream(c codec.Dynamic, record any) error {
	enc := c.API.NewEncoder(io.Discard)
	if e, ok := enc.(interface{ SetEscapeHTML(bool) }); ok && s.isTimedWith(protocol.SetEscapeHTML) {
		e.SetEscapeHTML(false)
	}
	if e, ok := enc.(interface{ SetIndent(string, string) }); ok && s.isTimedWith(protocol.Indenting) {
		e.SetIndent("", "  ")
	}
	return enc.Encode(record)
}

func (s *subject) decodeStream(c codec.Dynamic, data []byte) error {
	dec := c.API.NewDecoder(bytes.NewReader(data))
	if d, ok := dec.(interface{ UseNumber() }); ok && s.isTimedWith(protocol.UseNumber) {
		d.UseNumber()
	}
	if d, ok := dec.(interface{ DisallowUnknownFields() }); ok && s.isTimedWith(protocol.DisallowUnknownFields) {
		d.DisallowUnknownFields()
	}
	if d, ok := dec.(interface{ More() bool }); ok && (s.isTimedWith(protocol.More) || s.isTimedWith(protocol.Tokens)) {
		d.More()
	}
	return dec.Decode(reflect.New(c.Type).Interface())
}
