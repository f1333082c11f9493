// Package check answers the questions about a codec that take no timing. Each check is a package below
// this one, and returns findings; this package gives them their inputs.
//
//   - roundtrip: do the records come back as they were?
//   - compat: does the codec do as the baseline does? edgecases makes inputs for it.
//   - streams: do its Encoder and Decoder?
//   - concurrency: does it work when goroutines share it?
//   - exposure: does it write a field that the baseline hides?
//   - portability: can other languages read it?
//   - determinism: do equal values give equal bytes?
//   - evolution: does one version of the type read the bytes of another?
//   - exportproof: does an exported package keep its promises?
//   - probe: what does a library do to unusual values of fixed types? hostile makes corrupt input for it.
//
// The checks work on a [codec.Dynamic], so they are compiled once and not for each of the user's types.
package check

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"serbench/support/values"
	"serbench/worker/check/compat"
	"serbench/worker/check/concurrency"
	"serbench/worker/check/determinism"
	"serbench/worker/check/edgecases"
	"serbench/worker/check/exposure"
	"serbench/worker/check/portability"
	"serbench/worker/check/roundtrip"
	"serbench/worker/check/streams"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/records/variation"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// A Subject is what the checks run on: some records, and the codecs that can carry them.
type Subject struct {
	Records reflect.Value // a slice
	Model   values.Model
	// JSON holds the texts that the records were read from, if they are the user's own.
	JSON [][]byte
	// Stored holds the baseline's bytes that they were read from, if those are the user's own.
	Stored [][]byte
	Seed   uint64
	// Features are those that the program uses, or nil for all. Places is in how many places of the type
	// each edge case is tried, or 0 for the default.
	Features []protocol.Feature
	Places   int
	// Codec returns one by its name. If that could not be built, its Marshal is nil.
	Codec func(unit.Codec) codec.Dynamic
}

const defaultPlaces = 60

func (s Subject) uses(f protocol.Feature) bool {
	return s.Features == nil || slices.Contains(s.Features, f)
}

func (s Subject) variations() *variation.Set { return variation.New(s.Model, s.Records, s.Seed) }

// A Checker compares codecs with the baseline. What that does is found when it is first needed.
type Checker struct {
	Subject
	baseline codec.Dynamic
	// jsonReader is the measure for a sample's own bytes.
	jsonReader codec.Dynamic

	set                    func() *variation.Set
	exposure               func() *exposure.Checker
	portability            func() *portability.Checker
	records, sample, edges func() []*compat.Input
}

// New returns the Checker for a baseline.
func New(s Subject, baseline unit.Codec) *Checker {
	k := &Checker{Subject: s, baseline: s.Codec(baseline)}
	record := s.Records.Type().Elem()
	if k.jsonReader = k.baseline; k.baseline.Syntax != wireformat.JSON || k.baseline.Unmarshal == nil {
		k.jsonReader = codec.Dynamic{Type: record, Model: s.Model, Unmarshal: json.Unmarshal}
	}
	k.set = sync.OnceValue(func() *variation.Set {
		if k.baseline.IsOwn && !s.Model.IsMessage(record) {
			return variation.NewWithPrivate(s.Model, s.Records, s.Seed)
		}
		return s.variations()
	})
	k.exposure = sync.OnceValue(func() *exposure.Checker { return exposure.New(s.Records, k.set(), k.baseline) })
	k.portability = sync.OnceValue(func() *portability.Checker { return portability.New(s.Model, s.Records, k.set()) })
	k.records = sync.OnceValue(func() []*compat.Input {
		return slices.Concat(compat.Records(k.baseline, s.Records), compat.Sample(k.baseline, s.Stored))
	})
	k.sample = sync.OnceValue(func() []*compat.Input { return compat.Sample(k.jsonReader, s.JSON) })
	k.edges = sync.OnceValue(func() []*compat.Input {
		cases := edgecases.All(k.baseline, k.set(), s.Seed, cmp.Or(s.Places, defaultPlaces))
		return compat.EdgeCases(k.baseline, slices.DeleteFunc(cases, func(c *edgecases.Case) bool { return c.Onto != nil && !s.uses(protocol.FilledTarget) }))
	})
	return k
}

// Run carries out a unit's check.
func (k *Checker) Run(u unit.Unit) protocol.Verdict {
	c := k.Codec(u.Codec)
	var inputs []*compat.Input
	switch u.Check {
	case unit.Inspect:
		return protocol.Verdict{Findings: k.inspect(c)}
	case unit.Concurrency:
		return protocol.Verdict{Findings: concurrency.Check(c, k.set().Small[:min(k.Records.Len()/5+1, 60)])}
	case unit.CompareStreams:
		return protocol.Verdict{Findings: k.Streams(c, nil)}
	case unit.CompareEdgeCases:
		inputs = k.edges()
	case unit.CompareRecords:
		if c.Format == k.baseline.Format && k.baseline.Marshal != nil {
			inputs = k.records()
		}
		if c.Syntax == wireformat.JSON {
			inputs = slices.Concat(inputs, k.sample())
		}
	}
	if c.Syntax == wireformat.JSON {
		return compat.Compare(k.jsonReader, c, inputs)
	}
	return compat.Compare(k.baseline, c, inputs)
}

// Streams compares a codec's Encoder and Decoder with the baseline's.
func (k *Checker) Streams(c codec.Dynamic, plain *compat.Comparison) finding.List {
	const mostRecords = 20
	if k.baseline.API.NewDecoder == nil || !k.uses(protocol.Decoder) && !k.uses(protocol.Encoder) {
		return nil
	}
	records := compat.Records(k.baseline, k.Records.Slice(0, min(k.Records.Len(), mostRecords)))
	return streams.Check(k.baseline, c, plain, slices.Concat(records, k.edges()), k.uses)
}

// Inputs returns all that a codec is compared on: the records, their own text, and the edge cases.
func (k *Checker) Inputs() []*compat.Input { return slices.Concat(k.records(), k.sample(), k.edges()) }

// inspect runs the checks of what a codec writes, which apply whatever its format.
func (k *Checker) inspect(c codec.Dynamic) finding.List {
	found := slices.Concat(k.exposure().Check(c), determinism.Check(c, k.Records, k.set()), roundtrip.Undetected(c, k.Records.Index(0)))
	if c.CrossLanguage {
		found = slices.Concat(found, k.portability().Check(c), k.portability().Reshaped(k.baseline, c), k.portability().CheckText(c, k.exposure().Shown()))
	}
	return found
}
