package compat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"serbench/support/values"
	"serbench/worker/check/edgecases"
	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/records/variation"
	"serbench/worker/wireformat"
)

type order struct {
	ID    int     `json:"id"`
	Note  string  `json:"note"`
	Price float64 `json:"price"`
	Lines []struct {
		SKU string `json:"sku"`
	} `json:"lines,omitempty"`
	Due *time.Time `json:"due,omitempty"`
}

func orders() reflect.Value {
	return reflect.ValueOf([]order{{ID: 1, Note: "a<b"}, {ID: 2, Note: "c", Price: 1.5}, {ID: 3, Note: "<"}})
}

// side returns encoding/json, with text replaced in what it writes and in what it reads.
func side(written, read [2]string) codec.Dynamic {
	replace := func(data []byte, r [2]string) []byte { return bytes.ReplaceAll(data, []byte(r[0]), []byte(r[1])) }
	return codec.Dynamic{
		Traits: protocol.Traits{Tags: []string{"json"}, Syntax: wireformat.JSON},
		Type:   reflect.TypeFor[order](),
		Marshal: func(v any) ([]byte, error) {
			data, err := json.Marshal(v)
			return replace(data, written), err
		},
		Unmarshal: func(data []byte, v any) error { return json.Unmarshal(replace(data, read), v) },
	}
}

var asItIs [2]string

func standard() codec.Dynamic { return side(asItIs, asItIs) }

func describe(c protocol.Verdict) (all []string) {
	for _, d := range c.Findings {
		all = append(all, fmt.Sprintf("%s %s %s %s ×%d %s", d.Kind, d.Step, d.Path, d.Cause, d.Records, d.EdgeCase))
	}
	return all
}

func TestRecords(t *testing.T) {
	for name, c := range map[string]struct {
		other      codec.Dynamic
		otherBytes bool
		want       []string
	}{
		"the same":      {standard(), false, nil},
		"other escapes": {side([2]string{`\u003c`, "<"}, asItIs), true, nil},
		"another key":   {side([2]string{`"id"`, `"ID"`}, asItIs), true, []string{"silent writes ID renamed-key ×3 "}},
		"bad escapes":   {side([2]string{`\u003c`, `\x3c`}, asItIs), true, []string{"silent writes (record) invalid-bytes ×2 "}},
		"a misreading":  {side(asItIs, [2]string{`"price"`, `"cost"`}), false, []string{"silent reads Price dropped ×1 "}},
		"a quoted number": {side([2]string{"1.5", `"1.5"`}, asItIs), true,
			[]string{"silent writes Price type ×1 ", "refusal baseline-reads (record) error ×1 "}},
	} {
		got := Compare(standard(), c.other, Records(standard(), orders()))
		if got.Compared != 3 || got.OtherBytes != c.otherBytes || !slices.Equal(describe(got), c.want) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestASampleIsReadAsItIs(t *testing.T) {
	sample := Sample(standard(), [][]byte{[]byte(`{"Note":"a"}`), []byte(`{"note":"b"}`)})
	got := describe(Compare(standard(), side(asItIs, [2]string{`"Note"`, `"x"`}), sample))
	if want := []string{"silent reads-sample Note dropped ×1 "}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func edges(seed uint64) []*Input {
	return EdgeCases(standard(), edgecases.All(standard(), variation.New(values.Model{}, orders(), seed), seed, 60))
}

func TestEdgesTellTheEffectsApart(t *testing.T) {
	panics := standard()
	panics.Unmarshal = func(data []byte, v any) error {
		return json.Unmarshal(data[:len(data):len(data)][:max(1, len(data))], v)
	}
	for want, other := range map[string]codec.Dynamic{
		"silent reads Note dropped ×1 a key in another case":               side(asItIs, [2]string{`"NOTE"`, `"x"`}),
		"silent reads Lines[].SKU dropped ×2 a field that no record fills": side(asItIs, [2]string{`"sku"`, `"x"`}),
		"silent writes Note invalid-bytes ×1 control characters":           side([2]string{`\u001b`, `\x1b`}, asItIs),
		"silent writes Due value ×1 an extreme time":                       side([2]string{"1600-", "1970-"}, asItIs),
		"refusal reads (record) error ×3 an unknown key":                   side(asItIs, [2]string{`"not_a_field"`, ""}),
		"lenient reads (record) accepted ×1 trailing bytes":                side(asItIs, [2]string{"garbage", ""}),
		"crash reads (record) error ×1 no bytes":                           panics,
	} {
		if got := describe(Compare(standard(), other, edges(1))); !slices.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestEdgesInventNothing(t *testing.T) {
	inputs := edges(1)
	if got := Compare(standard(), standard(), inputs); len(got.Findings) > 0 || len(inputs) < 100 {
		t.Errorf("%d inputs gave %q", len(inputs), describe(got))
	}
	// What differs on every record is not blamed on the edges.
	if got := describe(Compare(standard(), side([2]string{`"id"`, `"ID"`}, asItIs), inputs)); slices.ContainsFunc(got, func(d string) bool {
		return !bytes.HasSuffix([]byte(d), []byte("no record fills"))
	}) {
		t.Errorf("got %q", got)
	}
}

func TestTheSeedDecidesTheEdges(t *testing.T) {
	same := func(a, b *Input) bool { return bytes.Equal(a.Data, b.Data) }
	if !slices.EqualFunc(edges(2), edges(2), same) {
		t.Error("one seed gave two sets of inputs")
	}
}
