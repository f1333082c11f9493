package advise

import (
	"slices"
	"strings"
	"testing"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/result/resulttest"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

type row = resulttest.Timed

// The rows of [contest].
const (
	json = iota
	quickjson
	writer
	reader
	small
	leaky
	old
	yardstick
)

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
	for i := range d.Rows {
		d.Rows[i].Switch = &result.Switch{Verdict: result.OtherFormat}
		d.Rows[i].Deterministic = new(i == json)
	}
	d.Rows[json].Switch, d.Rows[quickjson].Switch = result.NewSwitch(false, nil), result.NewSwitch(true, nil)
	d.Codecs[writer].Generated = true
	d.Codecs[reader].CrossLanguage = false
	d.Rows[writer].Status, d.Rows[writer].Changes = result.Equivalent, []result.Change{{Path: "Tags", Kind: "empty-to-nil"}}
	resulttest.Lose(&d.Rows[leaky], "Profile.Bio")
	d.Codecs[old].Deprecated = "archived"
	d.Codecs[yardstick].Reference = true
	d.Rows = append(d.Rows, result.Row{Codec: unit.ParseCodec("broken"), Setting: d.Rows[json].Setting, Status: result.Failed})
	return d
}

func wantWords(t *testing.T, a result.Advice, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(a.Why, want) {
			t.Errorf("no %q in: %s", want, a.Why)
		}
	}
}

func TestThePickFollowsTheAssumptions(t *testing.T) {
	for want, o := range map[string]Options{
		"writer":    {},
		"reader":    {Require: []result.Trait{result.ExactValues}},
		"small":     {Bandwidth: 1e6},
		"quickjson": {Require: []result.Trait{result.NoCodegen, result.CrossLanguage}},
		"json":      {Require: []result.Trait{result.Deterministic}},
	} {
		if a := For(contest(), o)[0]; a.Use != "rpc" || a.Codec.String() != want {
			t.Errorf("%+v: %s takes %q, want %s", o, a.Use, a.Codec, want)
		}
	}
	if a := For(contest(), Options{Reads: new(10.0)})[0]; a.Codec.String() != "reader" {
		t.Errorf("for ten reads the pick is %q", a.Codec)
	}
}

func TestEveryReadPaysForItsBytes(t *testing.T) {
	d := resulttest.Document(1, row{Codec: "a", Encode: 1, Decode: 1, Bytes: 1000})
	d.Rows[0].Ops[unit.Encode] = result.Timing{MedianNS: 7, SamplesNS: []float64{7}}
	d.Rows[0].Ops[unit.Decode] = result.Timing{MedianNS: 20, SamplesNS: []float64{20}}
	for use, want := range map[string]float64{"rpc": 7 + 3*(20+1000), "cache": 7 + 1000 + 3*(20+1000), "archive": 7 + 1000 + 3*(20+1000)} {
		if got := Rank(d, result.Advice{Use: use, Setting: d.Rows[0].Setting, Reads: 3, Bandwidth: 1e9})[0].Cost; got != want {
			t.Errorf("%s costs %v, want %v", use, got, want)
		}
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
	wantWords(t, advice[0], "Use writer: 62% less time in total (75% less to encode and decode, 50% fewer bytes) than json.", "another format; generated code; nil for empty",
		"Runner-up: reader", "Drop-in for json: quickjson (compatible), with 25% less time in total (50% less", "Passed over: leaky loses data at Profile.Bio (dropped); old is deprecated.")
	wantWords(t, advice[1], "Go only")
}

func TestWhatIsNeverPicked(t *testing.T) {
	for want, spoil := range map[string]func(*result.Document, *result.Row){
		"writer exposes Auth[].Token":                       func(_ *result.Document, r *result.Row) { r.Exposes = []string{"Auth[].Token"} },
		"writer writes invalid binary for ordinary strings": func(_ *result.Document, r *result.Row) { r.InvalidText = "Name: bad" },
		"writer could not be checked":                       func(_ *result.Document, r *result.Row) { r.Unchecked = "died" },
		"writer silently misreads today's bytes at Name": func(_ *result.Document, r *result.Row) {
			r.Switch = result.NewSwitch(false, []result.Difference{{Path: "Name", Step: protocol.ReadingSample, Effect: protocol.Silent}})
		},
		"writer cannot read old bytes once a field is added": func(d *result.Document, r *result.Row) {
			d.Probes = []result.Probe{{Codec: r.Codec, Probe: unit.FieldAdded, Verdict: result.Error}}
		},
	} {
		d := contest()
		spoil(d, &d.Rows[writer])
		wantWords(t, For(d, Options{})[0], "Use reader", want)
	}
}

func TestAnArchiveMayKeepItsSchemaBesideIt(t *testing.T) {
	d := resulttest.Document(1, row{Codec: "positional", Encode: 1, Decode: 1, Bytes: 1})
	d.Rows[0].Mode = unit.Batch
	d.Probes = []result.Probe{{Codec: d.Rows[0].Codec, Probe: unit.FieldAdded, Verdict: result.Error}}
	wantWords(t, For(d, Options{})[0], "Use positional")
}

func TestCrossLanguageGoesByWhatWasWritten(t *testing.T) {
	d := contest()
	d.Rows[writer].NotPortable = "At: a private extension"
	wantWords(t, For(d, Options{})[0], "Use writer", "bytes that other languages cannot read (At: a private extension)")
	wantWords(t, For(d, Options{Require: []result.Trait{result.CrossLanguage}})[0], "Use quickjson", "writer is not portable")
}

func TestTheDropIn(t *testing.T) {
	edge := func(effect protocol.Effect) result.Difference {
		return result.Difference{Path: "A", Edge: true, Step: protocol.Reading, Effect: effect, Input: "odd keys"}
	}
	for want, c := range map[string]struct {
		difference result.Difference
		dropIn     string
	}{
		"but it is more lenient with odd keys":                      {edge(protocol.Lenient), "quickjson"},
		"but it gives a new error for odd keys":                     {edge(protocol.Refusal), "quickjson"},
		"nearest is quickjson, which silently differs on odd keys":  {edge(protocol.Silent), ""},
		"nearest is quickjson, which differs on your records at At": {result.Difference{Path: "At", Step: protocol.Writing, Effect: protocol.Silent}, ""},
	} {
		d := contest()
		d.Rows[quickjson].Switch = result.NewSwitch(true, []result.Difference{c.difference})
		a := For(d, Options{})[0]
		if wantWords(t, a, want); a.DropIn.String() != c.dropIn {
			t.Errorf("%s: the drop-in is %q", want, a.DropIn)
		}
	}
}

func TestWhatTheBaselineHasTooIsNotCharged(t *testing.T) {
	d := contest()
	d.Codecs[json].Generated, d.Rows[json].Changes = true, d.Rows[writer].Changes
	wantWords(t, For(d, Options{})[0], "It costs you: moving stored bytes and clients to another format.")

	resulttest.Lose(&d.Rows[json], "Big")
	resulttest.Lose(&d.Rows[quickjson], "Big")
	wantWords(t, For(d, Options{})[0], "Drop-in for json: quickjson", "as today, it loses data at Big")
	resulttest.Lose(&d.Rows[quickjson], "Other")
	wantWords(t, For(d, Options{})[0], "no drop-in", "which loses data at Other")
}

func TestATieIsCalledATie(t *testing.T) {
	d := resulttest.Document(1, row{Codec: "a", Encode: 100, Decode: 100, Bytes: 9}, row{Codec: "b", Encode: 100, Decode: 100, Bytes: 9}, row{Codec: "c", Encode: 130, Decode: 130, Bytes: 9})
	if a := For(d, Options{})[0]; len(a.Ties) != 1 || !strings.HasPrefix(a.Why, "A tie between") || !strings.Contains(a.Why, "Runner-up: c") {
		t.Errorf("got %+v", a)
	}
}

func TestATieGoesToTheSmallestChange(t *testing.T) {
	d := resulttest.Document(1, row{Codec: "json", Encode: 1010, Decode: 1010, Bytes: 9},
		row{Codec: "same", Encode: 1005, Decode: 1005, Bytes: 9}, row{Codec: "other", Encode: 1000, Decode: 1000, Bytes: 9})
	d.Codecs[0].Format, d.Codecs[1].Format, d.Codecs[2].Format = "JSON", "JSON", "CBOR"
	wantWords(t, For(d, Options{})[0], "A tie between json, other, same. Stay with json, which changes the least.")
	d.Codecs[0].Deprecated = "archived"
	if a := For(d, Options{})[0]; a.Codec.String() != "same" || !strings.Contains(a.Command, "-codec same") {
		t.Errorf("without the baseline: %+v", a)
	}
}

// At 1 MB/s, json costs about 4 µs and 500 µs to send, and small about 6 µs and 50 µs.
func TestTheGainIncludesTheTransfer(t *testing.T) {
	wantWords(t, For(contest(), Options{Bandwidth: 1e6})[0], "Use small: 89% less time in total (51% more to encode and decode, 90% fewer bytes) than json.")
}

func TestASummaryNamesTheWorstLossAndCountsTheRest(t *testing.T) {
	d := contest()
	d.Rows[leaky].Changes = []result.Change{
		{Path: "Placed", Kind: "time-precision", Lossy: true, Records: 100}, {Path: "Note", Kind: "dropped", Lossy: true, Records: 2},
		{Path: "Price", Kind: "dropped", Lossy: true, Records: 90}, {Path: "Tags", Kind: "empty-to-nil", Records: 100},
	}
	wantWords(t, For(d, Options{})[0], "leaky loses data at Price (dropped) and at 2 other fields")
}

func TestNothingQualifies(t *testing.T) {
	d := contest()
	d.Rows = d.Rows[leaky:]
	if a := For(d, Options{})[0]; a.Codec.String() != "" || !strings.HasPrefix(a.Why, "Nothing qualifies") || !strings.Contains(a.Why, "old is deprecated") {
		t.Errorf("got %+v", a)
	}
}

// compressed adds a row that is another with a dictionary.
func compressed(d *result.Document, of int, bytes int64) {
	r := d.Rows[of]
	r.Compression, r.TotalBytes, r.DictionaryBytes = unit.Dictionary, bytes*int64(r.Records), 16_000
	d.Rows = append(d.Rows, r)
}

func TestADictionaryIsAdvisedOnlyOnRealValues(t *testing.T) {
	d := contest()
	d.Input.Args, d.Input.DataArgs = "./order.Order", "-data=orders.jsonl"
	compressed(d, reader, 40)
	a := For(d, Options{Uses: []string{"cache"}})
	if len(a) != 1 || a[0].LeastMemory.String() != "reader+zstd-dict" || a[0].Command != "serbench export -codec reader+zstd-dict -output cachecodec ./order.Order -data=orders.jsonl" {
		t.Fatalf("got %+v", a)
	}
	wantWords(t, a[0], "Use reader+zstd-dict", "a dictionary of 16 kB", "Least memory: reader+zstd-dict, at 40 bytes a record to json's 500.")

	d.Input.MadeUp = true
	wantWords(t, For(d, Options{})[1], "Use reader:", "Least memory: small", "reader+zstd-dict has a dictionary of made-up values")
}

func TestScreeningKeepsWhatCouldBeNamed(t *testing.T) {
	d := contest()
	got := printable.Strings(Contenders(d, Options{Uses: []string{"rpc"}}, d.Rows[json].Setting, 1.05))
	if slices.Sort(got); !slices.Equal(got, []string{"json", "quickjson", "reader", "writer"}) {
		t.Errorf("the contenders are %v", got)
	}
	d.Codecs[small].Format = "its own"
	got = printable.Strings(Finalists(d, Options{}))
	if slices.Sort(got); !slices.Equal(slices.Compact(got), []string{"json", "quickjson", "reader", "small", "writer"}) {
		t.Errorf("the finalists are %v", got)
	}
}

func TestTheRunnerUpSaysWhyItIsNotSecond(t *testing.T) {
	wantWords(t, For(contest(), Options{})[0], "Runner-up: reader, which costs 20% more. Faster rows cannot be recommended.")
}
