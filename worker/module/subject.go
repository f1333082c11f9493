package module

import (
	"reflect"
	"slices"

	"serbench/worker/check"
	"serbench/worker/check/compat"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/records/fake"
	"serbench/worker/unit"
)

// A subject is one type, its values, and how the module uses it.
type subject struct {
	*check.Checker
	protocol.Usage
	name string
	real int // how many of the records, which come first, are not made up
}

func (w *worker) subject(name string) *subject {
	t, usage := w.types[name], w.job.Types[name]
	baseline := w.codec(usage.Baseline, t)
	records := reflect.MakeSlice(reflect.SliceOf(t), 0, 0)
	written, read := w.samples.Of(t)
	for _, data := range slices.Concat(written, read) {
		if v, err := baseline.Read(data); err == nil {
			records = reflect.Append(records, v)
		}
	}
	fakes := reflect.MakeSlice(records.Type(), w.job.Input.Count, w.job.Input.Count)
	fake.Fill(fakes, w.job.Input.Seed, w.choices)
	s := check.Subject{
		Records: reflect.AppendSlice(records, fakes), JSON: read, Seed: w.job.Input.Seed, Features: usage.Features, Places: places,
		Codec: func(name unit.Codec) codec.Dynamic { return w.codec(name, t) },
	}
	return &subject{Checker: check.New(s, usage.Baseline), Usage: usage, name: name, real: records.Len()}
}

func (s *subject) uses(f protocol.Feature) bool { return slices.Contains(s.Features, f) }

// concerns reports whether a difference is in a direction in which the module uses the type.
func (s *subject) concerns(f finding.Finding) bool {
	switch f.Step {
	case finding.Writing, finding.BaselineReads:
		return s.uses(protocol.Encoding)
	case finding.Reading, finding.ReadingSample:
		return s.uses(protocol.Decoding)
	}
	return true
}

// compare returns how a codec differs from the baseline, and what a round trip through it changes.
func (s *subject) compare(c codec.Dynamic, byteForByte bool) protocol.Verdict {
	comparison := compat.New(s.Codec(s.Baseline), c)
	comparison.ExcusesBaseline, comparison.ByteForByte = true, byteForByte
	v := comparison.Compare(s.Inputs())
	// What every record shows is not the doing of an edge case.
	onRecords := v.Findings.Where(func(f finding.Finding) bool { return f.EdgeCase == "" })
	onEdges := compat.Beyond(onRecords, v.Findings.Where(func(f finding.Finding) bool { return f.EdgeCase != "" }))
	if byteForByte { // other bytes would keep an input from being tried on streams
		comparison = nil
	}
	v.Findings = slices.Concat(onRecords, onEdges, s.Streams(c, comparison), s.roundTrips(c)).Where(s.concerns)
	v.Real = s.real
	return v
}

// roundTrips returns the changes to the records, if the module both writes and reads the type.
func (s *subject) roundTrips(c codec.Dynamic) finding.List {
	if !s.uses(protocol.Encoding) || !s.uses(protocol.Decoding) {
		return nil
	}
	comparer := compat.NewComparer(c)
	for _, record := range s.Records.Seq2() {
		if data, err := c.Write(record.Addr()); err == nil {
			if got, err := c.Read(data); err == nil {
				comparer.Values(record, got)
			}
		}
	}
	return finding.OfChanges(comparer.Changes())
}
