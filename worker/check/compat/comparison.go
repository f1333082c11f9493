package compat

import (
	"bytes"
	"cmp"
	"errors"

	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/wireformat"
)

// A comparison takes one codec and the baseline through inputs.
type comparison struct {
	protocol.Comparison
	baseline, other codec.Dynamic
	root            *wireformat.Place
	was, got        wireformat.Parser
	values          differ.Comparer

	found finding.List // in the current input
}

func (c *comparison) compare(in *Input) finding.List {
	c.found = nil
	if in.step == finding.Writing {
		c.value(in)
	} else {
		c.readings(in.step, in.want, Read(c.other, in.Data))
	}
	for i, f := range c.found {
		c.found[i].Path = cmp.Or(f.Path, in.Path, values.WholeRecord)
	}
	return c.found
}

// value has both write a value, and each read the other's bytes.
func (c *comparison) value(in *Input) {
	writer := c.other
	if in.ByValue {
		if writer.MarshalValue == nil {
			return // generated code takes only a pointer
		}
		writer = writer.ByValue()
	}
	data, err := writer.Write(in.Value)
	if in.writeErr != nil {
		c.refusedByBaseline(in.writeErr, data, err)
		return
	}
	c.Compared++
	got := Read(c.other, in.Data)
	if in.want.Err != nil && got.Err != nil && in.Name == "" {
		c.errors(finding.Reading, nil, got.Err) // stored bytes stay unreadable, which is no match
	} else {
		c.readings(finding.Reading, in.want, got)
	}
	if err == nil && bytes.Equal(data, in.Data) {
		return
	}
	c.OtherBytes = true
	if err != nil {
		c.errors(finding.Writing, nil, err)
	} else if c.documents(in.Data, data) {
		c.readings(finding.BaselineReads, in.want, Read(c.baseline, data))
	}
}

// refusedByBaseline judges what the codec did with a value that the baseline won't write.
// To write it is mere leniency only if the bytes are then of use.
func (c *comparison) refusedByBaseline(refusal error, data []byte, err error) {
	if err != nil {
		c.errors(finding.Writing, refusal, err)
	} else if _, valid := c.parse(refusal, data); !valid {
		return
	} else if back := Read(c.baseline, data); back.Err != nil {
		c.errors(finding.BaselineReads, nil, back.Err)
	} else {
		c.errors(finding.Writing, refusal, nil)
	}
}

// parse reads the codec's bytes, and reports them if they are invalid.
func (c *comparison) parse(baselineErr error, data []byte) (n wireformat.Node, valid bool) {
	n, err := c.got.Parse(data)
	if err == nil || errors.Is(err, errors.ErrUnsupported) {
		return n, true
	}
	c.found = append(c.found, finding.Finding{Kind: finding.Silent, Step: finding.Writing, Cause: finding.InvalidBytes, Example: outcomes(baselineErr, err)})
	return n, false
}

// documents compares what two encodings say, and reports whether the second is valid.
func (c *comparison) documents(baselines, others []byte) bool {
	was, err := c.was.Parse(baselines)
	if err != nil {
		return true // there is nothing to compare it with
	}
	got, valid := c.parse(nil, others)
	if !valid || !c.baseline.Syntax.SelfDescribing() {
		return valid
	}
	wireformat.Diff(&was, &got, c.root, func(d wireformat.Difference) {
		f := finding.Finding{Kind: finding.Silent, Step: finding.Writing, Path: d.At.Path(), Cause: d.Kind}
		f.Was, f.Got = differ.Excerpts(d.Describe())
		c.found = append(c.found, f)
	})
	return true
}

func (c *comparison) readings(step finding.Step, want, got Reading) {
	c.found = append(c.found, Readings(&c.values, step, want, got)...)
}

func (c *comparison) errors(step finding.Step, baselines, others error) {
	c.readings(step, Reading{Err: baselines}, Reading{Err: others})
}

// Readings returns how one outcome differs from the one that is wanted. A finding about an error has no path.
func Readings(comparer *differ.Comparer, step finding.Step, want, got Reading) finding.List {
	if want.Err == nil && got.Err == nil {
		comparer.Values(want.Value, got.Value)
		found := finding.OfChanges(comparer.Take())
		for i, f := range found {
			found[i].Kind, found[i].Step, found[i].SameValue = finding.Silent, step, f.Kind == finding.Form
		}
		return found
	}
	f := finding.Finding{Step: step, Cause: finding.Error, Example: outcomes(want.Err, got.Err)}
	switch {
	case errors.Is(got.Err, panics.Err) && !errors.Is(want.Err, panics.Err):
		f.Kind = finding.Crash
	case want.Err == nil:
		f.Kind = finding.Refusal
	case got.Err == nil:
		f.Kind, f.Cause = finding.Lenient, finding.Accepted
	default:
		return nil // the wording of an error is each library's own
	}
	return finding.List{f}
}

func outcomes(was, got error) finding.Example {
	return finding.Example{Was: outcome(was), Got: outcome(got)}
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
