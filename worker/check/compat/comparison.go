package compat

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/worker/check/edgecases"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/wireformat"
)

// A Comparison takes one codec and the baseline through inputs.
type Comparison struct {
	// ByteForByte reports other bytes for the same content too.
	ByteForByte bool
	// ExcusesBaseline passes over a value whose bytes neither can read. A made-up value may be one.
	ExcusesBaseline bool

	tried           protocol.Comparison
	controls        map[*Input]finding.List
	agrees          map[*Input]bool
	hasOwnErrors    bool
	baseline, other codec.Dynamic
	root            *wireformat.Place
	was, got        wireformat.Parser
	values          differ.Comparer

	found finding.List // in the current input
}

// New returns the Comparison of a codec with the baseline.
func New(baseline, other codec.Dynamic) *Comparison {
	c := &Comparison{
		baseline: baseline, other: other, controls: map[*Input]finding.List{}, agrees: map[*Input]bool{}, hasOwnErrors: hasMethods(baseline.Type),
		root:   baseline.Root(slices.Concat(baseline.Tags, other.Tags)...),
		was:    wireformat.Parser{Syntax: baseline.Syntax},
		got:    wireformat.Parser{Syntax: baseline.Syntax},
		values: *NewComparer(baseline),
	}
	return c
}

// NewComparer returns one for the fields that the baseline carries.
func NewComparer(baseline codec.Dynamic) *differ.Comparer {
	c := &differ.Comparer{Model: baseline.Model}
	if len(baseline.Tags) > 0 && !slices.Contains(baseline.Tags, "json") {
		c.Tag, c.WithHidden = baseline.Tags[0], true
	}
	return c
}

// Compare returns the differences on some inputs, which were made with the baseline.
func (c *Comparison) Compare(inputs []*Input) protocol.Verdict {
	var all Tally
	for _, in := range inputs {
		all.Add(in.Name, in.number, c.Differences(in))
	}
	return protocol.Verdict{Comparison: c.tried, Findings: all.Findings()}
}

// Differences returns those on one input, less those that its control shows too.
func (c *Comparison) Differences(in *Input) finding.List {
	if _, known := c.controls[in.control]; !known && in.control != nil {
		c.controls[in.control] = c.compare(in.control)
	}
	found := Beyond(c.controls[in.control], c.compare(in))
	c.agrees[in] = len(found.Of(finding.Crash, finding.Silent, finding.Refusal, finding.Lenient)) == 0
	return found
}

// Agrees reports whether both give the same values on an input, or both refuse it. It tries each input only once.
func (c *Comparison) Agrees(in *Input) bool {
	if _, isKnown := c.agrees[in]; !isKnown {
		c.Differences(in)
	}
	return c.agrees[in]
}

func (c *Comparison) compare(in *Input) finding.List {
	c.found = nil
	if in.step == finding.Writing {
		c.value(in)
	} else {
		c.bytes(in)
	}
	for i, f := range c.found {
		c.found[i].Path = cmp.Or(f.Path, in.Path, values.WholeRecord)
	}
	return c.found
}

// bytes has both read the input.
func (c *Comparison) bytes(in *Input) {
	got := in.read(c.baseline, c.other)
	c.readings(in.step, in.want, got)
	switch {
	case in.want.Err == nil || in.Name == "":
	case got.Err != nil && !c.found.Has(finding.Crash):
		c.found = append(c.found, Errors(in.step, in.want.Err, got.Err, c.hasOwnErrors)...)
		c.afterError(in, got)
	case got.Err == nil && in.IsDamaged && in.control.IsRead() && !c.found.Has(finding.Crash):
		// To accept damaged bytes is mere leniency only if the value is still whole.
		if wrong := Readings(&c.values, in.step, in.control.want, got).Where(func(f finding.Finding) bool { return !f.SameValue }); len(wrong) > 0 {
			c.found = finding.List{{Kind: finding.Silent, Step: in.step, Cause: finding.Accepted, Path: wrong[0].Path, Example: finding.Example{Was: "an error", Got: wrong[0].Got}}}
		}
	}
}

// afterError compares what two failed calls left in their targets. Some callers go on with that.
func (c *Comparison) afterError(in *Input, got Reading) {
	if in.Name != edgecases.OtherType {
		return
	}
	for _, f := range Readings(&c.values, in.step, Reading{Value: in.want.Value}, Reading{Value: got.Value}) {
		if !f.SameValue && !values.Within(f.Path, in.Path) {
			f.Kind, f.Cause = finding.AfterError, ""
			c.found = append(c.found, f)
			return
		}
	}
}

// value has both write a value, and each read the other's bytes.
func (c *Comparison) value(in *Input) {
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
	if c.tried.Compared++; in.want.Err == nil {
		c.tried.Read++
	}
	got := Read(c.other, in.Data)
	if in.want.Err != nil && got.Err != nil && in.Name == "" && !c.ExcusesBaseline {
		c.errors(finding.Reading, nil, got.Err) // stored bytes stay unreadable, which is no match
	} else {
		c.readings(finding.Reading, in.want, got)
	}
	if err == nil && bytes.Equal(data, in.Data) {
		return
	}
	c.tried.OtherBytes = true
	if err != nil {
		c.errors(finding.Writing, nil, err)
	} else if c.documents(in.Data, data) {
		c.values.IgnoresJSONSpelling = true // the bytes are known to be spelled differently
		c.readings(finding.BaselineReads, in.want, Read(c.baseline, data))
		c.values.IgnoresJSONSpelling = false
	}
	if c.ByteForByte && !slices.ContainsFunc(c.found, func(f finding.Finding) bool { return f.Step == finding.Writing }) {
		f := finding.Finding{Kind: finding.OtherBytes, Step: finding.Writing}
		f.Was, f.Got = differ.Excerpts(string(in.Data), string(data))
		c.found = append(c.found, f)
	}
}

// refusedByBaseline judges what the codec did with a value that the baseline won't write.
// To write it is mere leniency only if the bytes are then of use.
func (c *Comparison) refusedByBaseline(refusal error, data []byte, err error) {
	if err != nil {
		c.errors(finding.Writing, refusal, err)
		c.found = append(c.found, Errors(finding.Writing, refusal, err, c.hasOwnErrors)...)
	} else if _, valid := c.parse(refusal, data); !valid {
		return
	} else if back := Read(c.baseline, data); back.Err != nil {
		c.errors(finding.BaselineReads, nil, back.Err)
	} else {
		c.errors(finding.Writing, refusal, nil)
	}
}

// parse reads the codec's bytes, and reports them if they are invalid.
func (c *Comparison) parse(baselineErr error, data []byte) (n wireformat.Node, valid bool) {
	n, err := c.got.Parse(data)
	if err == nil || errors.Is(err, errors.ErrUnsupported) {
		return n, true
	}
	c.found = append(c.found, finding.Finding{Kind: finding.Silent, Step: finding.Writing, Cause: finding.InvalidBytes, Example: outcomes(baselineErr, err)})
	return n, false
}

// documents compares what two encodings say, and reports whether the second is valid.
func (c *Comparison) documents(baselines, others []byte) bool {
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

func (c *Comparison) readings(step finding.Step, want, got Reading) {
	c.found = append(c.found, Readings(&c.values, step, want, got)...)
}

func (c *Comparison) errors(step finding.Step, baselines, others error) {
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
