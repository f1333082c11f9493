package check

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"serbench/worker/codec"
	gojsonapi "serbench/worker/codec/api/gojson"
	jsonapi "serbench/worker/codec/api/json"
	jsoniterapi "serbench/worker/codec/api/jsoniter"
	msgpackapi "serbench/worker/codec/api/msgpack"
	segmentioapi "serbench/worker/codec/api/segmentio"
	sonicapi "serbench/worker/codec/api/soniccompat"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

// These tests run real libraries on the ways of calling them for which each has a public bug report.

var errTier = errors.New("unknown tier")

type tier string

func (t *tier) UnmarshalJSON(data []byte) error {
	if string(data) != `"basic"` {
		return errTier
	}
	*t = "basic"
	return nil
}

type quota struct{ Soft, Hard int }

type tenant struct {
	Seats  int
	Name   string
	Tier   tier
	Load   float32
	Quotas map[string]*quota
}

// differences returns what all the comparisons find, as kind, cause and edge case.
func differences(api codec.API) (all []string) {
	records := reflect.ValueOf([]tenant{{3, "one", "basic", 0.5, map[string]*quota{"api": {1, 2}}}, {4, "two", "basic", 2, map[string]*quota{"api": {3, 4}}}})
	k := New(Subject{Records: records, Seed: 1, Codec: func(name unit.Codec) codec.Dynamic {
		c := codec.Dynamic{Type: reflect.TypeFor[tenant](), Traits: jsonSide.Traits}
		if name.Library == "json" {
			return c.Using(jsonapi.API())
		}
		return c.Using(api)
	}}, unit.Codec{Library: "json"})
	for _, check := range []unit.Check{unit.CompareRecords, unit.CompareEdgeCases, unit.CompareStreams, unit.Concurrency} {
		for _, f := range k.Run(unit.Unit{Check: check}).Findings {
			all = append(all, fmt.Sprintf("%s %s: %s", f.Kind, f.Cause, f.EdgeCase))
		}
	}
	return all
}

func TestCallersSeeTheseDifferences(t *testing.T) {
	for name, c := range map[string]struct {
		api  codec.API
		want []string
	}{
		"sonic":     {sonicapi.API(), []string{"silent clean-end: a stream that is cut", "silent value: an absent key and a target that is already filled", "error-type json.UnmarshalTypeError: a value of another type"}},
		"jsoniter":  {jsoniterapi.API(), []string{"lost-error error: a value of another type", "silent dropped: null and a target that is already filled"}},
		"segmentio": {segmentioapi.API(), []string{"after-error : a value of another type", "refusal no-method: Token"}},
		"gojson":    {gojsonapi.API(), []string{"silent number-precision: a float32 that is hard to round"}},
	} {
		got := differences(c.api)
		for _, want := range c.want {
			if !slices.Contains(got, want) {
				t.Errorf("%s: no %q in %q", name, want, got)
			}
		}
	}
	if got := differences(jsonapi.API()); got != nil {
		t.Errorf("encoding/json differs from itself: %q", got)
	}
}

func TestALibraryWithoutStreamsIsNotTestedOnThem(t *testing.T) {
	api := jsonapi.API()
	api.NewEncoder, api.NewDecoder = nil, nil
	if got := differences(api); !slices.Equal(got, []string{"not-tested : "}) {
		t.Errorf("got %q", got)
	}
}

func TestDamageThatGoesUnnoticed(t *testing.T) {
	record := credential{User: "a"}
	if !inspect(jsonSide, msgpackSide.Using(msgpackapi.API()), record).Has(finding.Undetected) || inspect(jsonSide, jsonSide.Using(jsonapi.API()), record).Has(finding.Undetected) {
		t.Error("msgpack reads a first byte of 0x80 as an empty struct, and encoding/json does not")
	}
}
