// Package streams finds out whether a library's Encoder and Decoder do as the baseline's do.
//
// Most libraries have a second parser for streams, so agreeing on Unmarshal says little. And a stream can
// end badly: a Decoder that returns io.EOF for one that is cut makes a read loop drop the rest without a word.
// A difference that Marshal or Unmarshal shows too is left to package compat.
package streams

import (
	"cmp"
	"slices"

	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/worker/check/compat"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/records/variation"
)

// A checker takes one codec's API and the baseline's through streams.
type checker struct {
	baseline, other codec.Dynamic
	comparer        *differ.Comparer
	// agreed are the inputs on which Marshal and Unmarshal do not differ.
	agreed []*compat.Input
	found  compat.Tally
}

// Check compares the features that a program uses, on inputs that were made with the baseline. That
// must have an Encoder and a Decoder. plain is nil, or a comparison of their APIs that has seen some of the inputs.
func Check(baseline, other codec.Dynamic, plain *compat.Comparison, inputs []*compat.Input, uses func(protocol.Feature) bool) finding.List {
	if other.API.NewDecoder == nil {
		return finding.List{{Kind: finding.NotTested, Step: finding.Reading, Detail: "on streams, because it has no Encoder or Decoder"}}
	}
	k := &checker{baseline: baseline.Using(baseline.API), other: other.Using(other.API), comparer: compat.NewComparer(baseline)}
	if plain == nil {
		plain = compat.New(k.baseline, k.other)
	}
	for _, in := range inputs {
		if in.Onto == nil && in.Data != nil && plain.Agrees(in) {
			k.agreed = append(k.agreed, in)
		}
	}
	for _, part := range []struct {
		protocol.Feature
		check func()
	}{
		{protocol.Decoder, k.oneValue}, {protocol.Decoder, k.severalValues}, {protocol.Encoder, k.encoder},
		{protocol.UseNumber, k.useNumber}, {protocol.DisallowUnknownFields, k.disallowUnknownFields}, {protocol.Tokens, k.tokens},
		{protocol.SetEscapeHTML, k.setEscapeHTML}, {protocol.Indenting, k.setIndent},
	} {
		if uses(part.Feature) {
			part.check()
		}
	}
	return k.found.Findings()
}

func (k *checker) add(edgeCase, path string, found ...finding.Finding) {
	for i := range found {
		found[i].Path = cmp.Or(found[i].Path, path, values.WholeRecord)
	}
	k.found.Add(edgeCase, 0, found)
}

// valid returns some inputs that both write and read alike: first ordinary records, and then text that
// needs escapes, which a Decoder can get wrong where its buffer ends.
func (k *checker) valid() (chosen []*compat.Input) {
	const mostEach = 3
	count := map[string]int{}
	for _, in := range k.agreed {
		isWanted := in.Name == "" || slices.Contains(variation.TextCases(), in.Name)
		if !isWanted || !in.Value.IsValid() || !in.IsRead() || count[in.Name] == mostEach {
			continue
		}
		if len(k.readings(compat.Read(k.baseline, in.Data), compat.Read(k.other, in.Data))) == 0 { // its control may differ too
			count[in.Name]++
			chosen = append(chosen, in)
		}
	}
	return chosen
}

func (k *checker) readings(want, got compat.Reading) finding.List {
	return compat.Readings(k.comparer, finding.Reading, want, got)
}
