package advise

import (
	"slices"
	"strings"
	"testing"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/result/resulttest"
	"serbench/worker/unit"
)

type row = resulttest.Row

func contest() *result.Document {
	d := resulttest.Document(1,
		row{Codec: "json", Encode: 1000, Decode: 3000, Bytes: 500},
		row{Codec: "quickjson", Encode: 500, Decode: 1500, Bytes: 500},
		row{Codec: "writer", Encode: 100, Decode: 900, Bytes: 250},
		row{Codec: "reader", Encode: 1500, Decode: 100, Bytes: 250},
		row{Codec: "small", Encode: 3000, Decode: 3000, Bytes: 50},
		row{Codec: "leaky", Encode: 10, Decode: 10, Bytes: 10},
		row{Codec: "old", Encode: 10, Decode: 10, Bytes: 10},
		row{Codec: "yardstick", Encode: 10, Decode: 10, Bytes: 10},
	)
	d.Rows[0].Library = "encoding/json"
	d.Codecs[0].Format, d.Codecs[1].Format = "JSON", "JSON"
	d.Codecs[2].Generated, d.Codecs[3].CrossLanguage = true, false
	d.Rows[2].Status, d.Rows[2].Changes = result.Equivalent, []result.Change{{Path: "Tags", Kind: "empty-to-nil"}}
	resulttest.Lose(&d.Rows[5], "Profile.Bio")
	d.Codecs[6].Deprecated, d.Codecs[7].Reference = "archived", true
	d.Rows = append(d.Rows, result.Row{Codec: unit.ParseCodec("broken"), Setting: d.Rows[0].Setting, Status: result.Failed})
	d.Probes = []result.Probe{{Codec: unit.ParseCodec("json"), Probe: "deterministic_20_key_map", Verdict: result.Kept}}
	return d
}

func TestThePickFollowsTheAssumptions(t *testing.T) {
	for want, o := range map[string]Options{
		"writer":    {},
		"reader":    {Reads: new(10.0)},
		"small":     {Bandwidth: 1e6},
		"quickjson": {Require: []string{"no-codegen", "cross-language"}},
		"json":      {Require: []string{"deterministic"}},
	} {
		if a := For(contest(), o)[0]; a.Use != "rpc" || a.Codec.String() != want {
			t.Errorf("%+v: %s takes %q, want %s", o, a.Use, a.Codec, want)
		}
	}
	if a := For(contest(), Options{Require: []string{"exact"}})[0]; a.Codec.String() != "reader" {
		t.Errorf("the exact pick is %q", a.Codec)
	}
}

func TestTheAdviceExplainsItself(t *testing.T) {
	advice := For(contest(), Options{})
	if len(advice) != 2 || advice[1].Use != "cache" || advice[1].Codec.String() != "reader" {
		t.Fatalf("message mode alone gave %+v", advice)
	}
	if got, want := printable.Strings(advice[0].Ranking), []string{"writer", "reader", "quickjson", "small", "json"}; !slices.Equal(got, want) {
		t.Errorf("ranked %v, want %v", got, want)
	}
	for _, want := range []string{
		"Use writer: 75% less time and 50% fewer bytes than encoding/json.", "generated code; nil for empty", "Runner-up: reader",
		"To stay with JSON: quickjson", "Passed over for losing data: leaky at Profile.Bio",
	} {
		if !strings.Contains(advice[0].Why, want) {
			t.Errorf("no %q in %s", want, advice[0].Why)
		}
	}
	if !strings.Contains(advice[1].Why, "Go only") {
		t.Errorf("no cost in %s", advice[1].Why)
	}
}

func TestATieIsCalledATie(t *testing.T) {
	d := resulttest.Document(1, row{Codec: "a", Encode: 100, Decode: 100, Bytes: 9}, row{Codec: "b", Encode: 100, Decode: 100, Bytes: 9}, row{Codec: "c", Encode: 130, Decode: 130, Bytes: 9})
	if a := For(d, Options{})[0]; len(a.Ties) != 1 || !strings.HasPrefix(a.Why, "A tie between") || !strings.Contains(a.Why, "Runner-up: c") {
		t.Errorf("got %+v", a)
	}
}

func TestNothingQualifies(t *testing.T) {
	d := contest()
	d.Rows = d.Rows[5:]
	if a := For(d, Options{})[0]; a.Codec.String() != "" || !strings.HasPrefix(a.Why, "Nothing qualifies") || !strings.Contains(a.Why, "old (deprecated)") {
		t.Errorf("got %+v", a)
	}
}
