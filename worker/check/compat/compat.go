// Package compat finds out whether a codec can take the baseline's place: each reads the bytes that the
// other wrote, and the outcomes are compared field by field.
//
// The measure is what the baseline does, and not the original value. A loss that both have is no reason
// against switching, and package roundtrip reports it anyway. The inputs are the user's records, the text
// of their sample, and edge cases.
package compat

import (
	"reflect"
	"slices"

	"serbench/worker/check/edgecases"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/protocol"
)

// An Input is a value or some bytes, and what the baseline does with it. That is found
// once, however many codecs are compared with it.
type Input struct {
	edgecases.Case
	control *Input
	number  int // of the user's record, from 1

	step     finding.Step // Writing for a value
	writeErr error
	want     Reading
	streamed map[string]Reading
}

// A Reading is the outcome of decoding.
type Reading struct {
	Value reflect.Value
	Err   error
}

// Read decodes data.
func Read(c codec.Dynamic, data []byte) Reading {
	v, err := c.Read(data)
	return Reading{v, err}
}

// read decodes the input's bytes into its target.
func (in *Input) read(baseline, c codec.Dynamic) Reading {
	if in.Onto == nil {
		return Read(c, in.Data)
	}
	target := Read(baseline, in.Onto).Value
	return Reading{target, c.ReadInto(target, in.Data)}
}

// Streamed returns what the baseline reads from the input through a Decoder, which is the same for every codec that
// it is compared with. The Decoder's options have a name.
func (in *Input) Streamed(options string, baseline codec.Dynamic) Reading {
	if _, isKnown := in.streamed[options]; !isKnown {
		in.streamed[options] = Read(baseline, in.Data)
	}
	return in.streamed[options]
}

// Outcome returns the baseline's error in writing the input's value, or else what it reads from its bytes.
func (in *Input) Outcome() (read Reading, writeErr error) { return in.want, in.writeErr }

// IsRead reports whether the baseline reads the input's bytes without an error.
func (in *Input) IsRead() bool { return in.writeErr == nil && in.want.Err == nil }

func newInput(baseline codec.Dynamic, c edgecases.Case) *Input {
	in := &Input{Case: c, step: finding.Reading, streamed: map[string]Reading{}}
	if c.ByValue {
		baseline = baseline.ByValue()
	}
	if c.Value.IsValid() {
		in.step = finding.Writing
		in.Data, in.writeErr = baseline.Write(c.Value)
	}
	if in.writeErr == nil {
		in.want = in.read(baseline, baseline)
	}
	return in
}

// Records returns the inputs for a slice of records.
func Records(baseline codec.Dynamic, records reflect.Value) []*Input {
	inputs := make([]*Input, records.Len())
	for i := range inputs {
		inputs[i] = newInput(baseline, edgecases.Case{Value: records.Index(i).Addr()})
		inputs[i].number = i + 1
	}
	return inputs
}

// Sample returns the inputs for the bytes that the user's records were read from.
func Sample(baseline codec.Dynamic, texts [][]byte) []*Input {
	inputs := make([]*Input, len(texts))
	for i, text := range texts {
		inputs[i] = newInput(baseline, edgecases.Case{Data: text})
		inputs[i].step, inputs[i].number = finding.ReadingSample, i+1
	}
	return inputs
}

// EdgeCases returns the inputs for some edge cases.
func EdgeCases(baseline codec.Dynamic, cases []*edgecases.Case) (inputs []*Input) {
	made := map[*edgecases.Case]*Input{}
	inputOf := func(c *edgecases.Case) *Input {
		if c != nil && made[c] == nil {
			made[c] = newInput(baseline, *c)
		}
		return made[c]
	}
	for _, c := range cases {
		in := inputOf(c)
		in.control = inputOf(c.Control)
		inputs = append(inputs, in)
	}
	return inputs
}

// Compare returns how a codec differs from the baseline, which the inputs were made with.
func Compare(baseline, other codec.Dynamic, inputs []*Input) protocol.Verdict {
	return New(baseline, other).Compare(inputs)
}

// Beyond returns those of found that known doesn't account for.
func Beyond(known, found finding.List) finding.List {
	return found.Where(func(f finding.Finding) bool {
		return !slices.ContainsFunc(known, func(k finding.Finding) bool {
			wholeStep := k.Cause == finding.Error || k.Cause == finding.InvalidBytes
			// Where the call fails anyway, its error and its target say nothing more.
			if k.Kind == finding.Refusal && wholeStep && k.Step == f.Step && slices.Contains([]finding.Kind{finding.LostError, finding.ErrorType, finding.AfterError}, f.Kind) {
				return true
			}
			return k.Step == f.Step && k.Cause == f.Cause && (k.Path == f.Path || wholeStep && k.Kind == f.Kind)
		})
	})
}
