// Package compat answers "can this be swapped in?" by running: bytes that one codec wrote
// are read by another, and the outcomes are compared field by field.
//
// The measure is always what the baseline does today, and not the original value. A loss
// that both have is no reason against switching, and verification reports it anyway.
package compat

import (
	"bytes"
	"errors"
	"reflect"
	"slices"

	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/worker/codec"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/wireformat"
)

// A Side is one codec.
type Side struct {
	codec.Dynamic
	protocol.Traits
}

// Write returns the bytes of the value that v points to.
func (s Side) Write(v reflect.Value) (data []byte, err error) {
	err = panics.Catch(func() (err error) { data, err = s.Marshal(v.Interface()); return err })
	return data, err
}

// byValue returns s as it is when given a record itself. A method that needs a pointer may
// then go uncalled.
func (s Side) byValue() Side {
	s.Marshal = func(pointer any) ([]byte, error) {
		return s.MarshalValue(new(reflect.ValueOf(pointer).Elem().Interface()))
	}
	return s
}

// A reading is the outcome of decoding.
type reading struct {
	value reflect.Value
	err   error
}

// read gives the codec a copy of data, which it may keep or overwrite.
func (s Side) read(data []byte) reading {
	v := reflect.New(s.Type)
	err := panics.Catch(func() error { return s.Unmarshal(bytes.Clone(data), v.Interface()) })
	return reading{v.Elem(), err}
}

// Read returns the value in data.
func (s Side) Read(data []byte) (reflect.Value, error) {
	got := s.read(data)
	return got.value, got.err
}

// An Input is a value or some bytes, and what the baseline does with it. That is found
// once, however many codecs are held against it.
type Input struct {
	edge string // which edge input it is, in words; "" for the user's own
	path string // where that was changed
	// control is the same input without the change, if there is one. What differs there
	// is not the change's doing.
	control *Input
	number  int // of the user's record, from 1

	step     protocol.Step // Writing for a value
	value    reflect.Value
	byValue  bool // it is passed as it is, and not by pointer
	writeErr error
	data     []byte
	want     reading
}

// valueInput returns the input for the value that v points to.
func (s Side) valueInput(v reflect.Value) *Input {
	in := &Input{step: protocol.Writing, value: v}
	in.data, in.writeErr = s.Write(v)
	if in.writeErr == nil {
		in.want = s.read(in.data)
	}
	return in
}

func (s Side) bytesInput(step protocol.Step, data []byte) *Input {
	return &Input{step: step, data: data, want: s.read(data)}
}

// Records returns the inputs for a slice of records, with s as the baseline.
func (s Side) Records(records reflect.Value) []*Input {
	inputs := make([]*Input, records.Len())
	for i := range inputs {
		inputs[i] = s.valueInput(records.Index(i).Addr())
		inputs[i].number = i + 1
	}
	return inputs
}

// Sample returns the inputs for the texts of a sample's records, with s as the baseline.
func (s Side) Sample(texts [][]byte) []*Input {
	inputs := make([]*Input, len(texts))
	for i, text := range texts {
		inputs[i] = s.bytesInput(protocol.ReadingSample, text)
		inputs[i].number = i + 1
	}
	return inputs
}

// Compare returns how row differs from baseline, which the inputs were made with.
func Compare(baseline, row Side, inputs []*Input) protocol.Crossing {
	c := &comparison{
		baseline: baseline,
		row:      row,
		root:     wireformat.Root(baseline.Type, slices.Concat(baseline.Tags, row.Tags)),
		was:      wireformat.Parser{Syntax: baseline.Syntax},
		got:      wireformat.Parser{Syntax: baseline.Syntax},
	}
	if len(baseline.Tags) > 0 && !slices.Contains(baseline.Tags, "json") {
		c.values = differ.Comparer{Tag: baseline.Tags[0], WithHidden: true}
	}

	var all tally
	controls := map[*Input][]protocol.Difference{}
	for _, in := range inputs {
		if _, known := controls[in.control]; !known && in.control != nil {
			controls[in.control] = c.compare(in.control)
		}
		all.add(in, Beyond(controls[in.control], c.compare(in)))
	}
	c.Differences = all.differences()
	return c.Crossing
}

// Beyond returns those of found that known doesn't account for.
func Beyond(known, found []protocol.Difference) []protocol.Difference {
	return slices.DeleteFunc(found, func(d protocol.Difference) bool {
		return slices.ContainsFunc(known, func(k protocol.Difference) bool {
			wholeStep := k.Kind == kindError || k.Kind == kindInvalid
			return k.Step == d.Step && k.Kind == d.Kind && (k.Path == d.Path || wholeStep && k.Effect == d.Effect)
		})
	})
}

// The kinds of difference that are neither a document's nor a value's.
const (
	kindError    = "error"
	kindAccepted = "accepted"
	kindInvalid  = "invalid-bytes"
)

type comparison struct {
	protocol.Crossing
	baseline, row Side
	root          *wireformat.Place
	was, got      wireformat.Parser
	values        differ.Comparer

	in    *Input
	found []protocol.Difference // in that input
}

func (c *comparison) compare(in *Input) []protocol.Difference {
	c.in, c.found = in, nil
	if in.step == protocol.Writing {
		c.value(in)
	} else {
		c.readings(in.step, in.want, c.row.read(in.data))
	}
	return c.found
}

// value has both write a value, and each read the other's bytes.
func (c *comparison) value(in *Input) {
	row := c.row
	if in.byValue {
		if row.MarshalValue == nil {
			return // generated code takes only a pointer
		}
		row = row.byValue()
	}
	data, err := row.Write(in.value)
	if in.writeErr != nil {
		c.refusedByBaseline(data, err)
		return
	}
	c.Compared++
	got := c.row.read(in.data)
	if in.want.err != nil && got.err != nil && in.edge == "" {
		c.errors(protocol.Reading, nil, got.err) // stored bytes stay unreadable, which is no match
	} else {
		c.readings(protocol.Reading, in.want, got)
	}
	if err == nil && bytes.Equal(data, in.data) {
		return
	}
	c.OtherBytes = true
	if err != nil {
		c.errors(protocol.Writing, nil, err)
	} else if c.documents(in.data, data) {
		c.readings(protocol.BaselineReads, in.want, c.baseline.read(data))
	}
}

// refusedByBaseline judges what the row did with a value that the baseline won't write.
// To write it is mere leniency only if the bytes are then of use.
func (c *comparison) refusedByBaseline(data []byte, err error) {
	if err != nil {
		c.errors(protocol.Writing, c.in.writeErr, err)
	} else if _, valid := c.parseRows(data); !valid {
		return
	} else if back := c.baseline.read(data); back.err != nil {
		c.errors(protocol.BaselineReads, nil, back.err)
	} else {
		c.errors(protocol.Writing, c.in.writeErr, nil)
	}
}

// parseRows reads the row's bytes, and reports them if they are invalid.
func (c *comparison) parseRows(data []byte) (n wireformat.Node, valid bool) {
	n, err := c.got.Parse(data)
	if err == nil || errors.Is(err, errors.ErrUnsupported) {
		return n, true
	}
	c.report(protocol.Difference{Step: protocol.Writing, Kind: kindInvalid, Effect: protocol.Silent, Was: outcome(c.in.writeErr), Got: outcome(err)})
	return n, false
}

// documents compares what two encodings say, and reports whether the row's is valid.
func (c *comparison) documents(baselines, rows []byte) bool {
	was, err := c.was.Parse(baselines)
	if err != nil {
		return true // there is nothing to hold the row's against
	}
	got, valid := c.parseRows(rows)
	if !valid || !c.baseline.Syntax.SelfDescribing() {
		return valid
	}
	wireformat.Diff(&was, &got, c.root, func(d wireformat.Difference) {
		w, g := differ.Excerpts(d.Describe())
		c.report(protocol.Difference{Step: protocol.Writing, Path: d.At.Path(), Kind: d.Kind, Effect: protocol.Silent, Was: w, Got: g})
	})
	return true
}

func (c *comparison) readings(step protocol.Step, want, got reading) {
	if want.err != nil || got.err != nil {
		c.errors(step, want.err, got.err)
		return
	}
	c.values.Values(want.value, got.value)
	for _, change := range c.values.Take() {
		c.report(protocol.Difference{
			Step: step, Effect: protocol.Silent,
			Path: change.Path, Kind: change.Kind, SameValue: !change.Lossy, Was: change.Was, Got: change.Got,
		})
	}
}

// errors judges a step in which at least one side failed.
func (c *comparison) errors(step protocol.Step, baselines, rows error) {
	d := protocol.Difference{Step: step, Kind: kindError, Was: outcome(baselines), Got: outcome(rows)}
	switch {
	case errors.Is(rows, panics.Err) && !errors.Is(baselines, panics.Err):
		d.Effect = protocol.Crash
	case baselines == nil:
		d.Effect = protocol.Refusal
	case rows == nil:
		d.Effect, d.Kind = protocol.Lenient, kindAccepted
	default:
		return // the wording of an error is each library's own
	}
	c.report(d)
}

func (c *comparison) report(d protocol.Difference) {
	if d.Path == "" {
		d.Path = values.Path(c.in.path)
	}
	c.found = append(c.found, d)
}

// outcome words an error, or the lack of one. A library's error may quote the data at length.
func outcome(err error) string {
	const mostRunes = 120
	if err == nil {
		return "no error"
	}
	if text := []rune(err.Error()); len(text) > mostRunes {
		return string(text[:mostRunes-1]) + "…"
	}
	return err.Error()
}
