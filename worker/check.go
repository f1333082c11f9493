package worker

import (
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"serbench/support/values"
	"serbench/worker/check/compat"
	"serbench/worker/codec"
	"serbench/worker/inspect"
	"serbench/worker/protocol"
	"serbench/worker/records"
	"serbench/worker/records/variation"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

func (w worker[T]) check(loaded records.Loaded[T]) {
	tuneCollector()
	codecs := map[string]codec.Dynamic{}
	for name, row := range w.rows {
		codecs[name] = row.dynamic()
	}
	c := newChecker(w.job, codecs, reflect.ValueOf(loaded.Records), loaded.JSON)
	for _, u := range w.job.Units {
		w.send(protocol.Event{Unit: u})
		w.send(protocol.Event{Unit: u, Verdict: new(c.run(u))})
	}
}

// A checker holds rows against the baseline. What that does is found when first needed.
type checker struct {
	side     func(unit.Codec) compat.Side
	baseline compat.Side
	// jsonReader is the measure for a sample's own bytes.
	jsonReader compat.Side

	inspector              func() *inspect.Inspector
	records, sample, edges func() []*compat.Input
}

func newChecker(job protocol.Job, codecs map[string]codec.Dynamic, records reflect.Value, texts [][]byte) *checker {
	c := &checker{side: func(name unit.Codec) compat.Side {
		return compat.Side{Dynamic: codecs[name.String()], Traits: job.Checking.Codecs[name]}
	}}
	c.baseline = c.side(job.Checking.Baseline)
	c.jsonReader = c.baseline
	if c.baseline.Syntax != wireformat.JSON || c.baseline.Unmarshal == nil {
		c.jsonReader = compat.Side{Dynamic: codec.Dynamic{Type: records.Type().Elem(), Unmarshal: json.Unmarshal}}
	}
	set := sync.OnceValue(func() *variation.Set {
		if _, isMessage := values.Message(records.Type().Elem()); c.baseline.IsOwn && !isMessage {
			return variation.NewWithPrivate(records, job.Input.Seed)
		}
		return variation.New(records, job.Input.Seed)
	})
	c.inspector = sync.OnceValue(func() *inspect.Inspector { return inspect.New(records, set(), c.baseline) })
	c.records = sync.OnceValue(func() []*compat.Input { return c.baseline.Records(records) })
	c.sample = sync.OnceValue(func() []*compat.Input { return c.jsonReader.Sample(texts) })
	c.edges = sync.OnceValue(func() []*compat.Input { return c.baseline.Edges(set(), job.Input.Seed) })
	return c
}

func (c *checker) run(u unit.Unit) protocol.Verdict {
	row := c.side(u.Codec)
	var inputs []*compat.Input
	switch u.Check {
	case unit.Inspect:
		return protocol.Verdict{Inspection: new(c.inspector().Inspect(row))}
	case unit.CrossEdges:
		inputs = c.edges()
	case unit.CrossRecords:
		if row.Format == c.baseline.Format && c.baseline.Marshal != nil {
			inputs = c.records()
		}
		if row.Syntax == wireformat.JSON {
			inputs = slices.Concat(inputs, c.sample())
		}
	}
	baseline := c.baseline
	if row.Syntax == wireformat.JSON {
		baseline = c.jsonReader
	}
	return protocol.Verdict{Crossing: new(compat.Compare(baseline, row, inputs))}
}
