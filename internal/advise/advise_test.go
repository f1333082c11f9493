package advise

import (
	"slices"
	"strings"
	"testing"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/result/resulttest"
	"serbench/worker/bench"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

type timed = resulttest.Timed

// The codecs of [contest].
const (
	json = iota
	quickjson
	writer
	reader
	small
	leaky
	old
	reference
)

func contest() *result.Document {
	d := resulttest.Document(1,
		timed{Codec: "json", Encode: 1000, Decode: 3000, Bytes: 500},
		timed{Codec: "quickjson", Encode: 500, Decode: 1500, Bytes: 500},
		timed{Codec: "writer", Encode: 100, Decode: 900, Bytes: 250},
		timed{Codec: "reader", Encode: 1500, Decode: 100, Bytes: 250},
		timed{Codec: "small", Encode: 3000, Decode: 3000, Bytes: 50},
		timed{Codec: "leaky", Encode: 10, Decode: 10, Bytes: 10},
		timed{Codec: "old", Encode: 10, Decode: 10, Bytes: 10},
		timed{Codec: "reference", Encode: 10, Decode: 10, Bytes: 10},
	)
	for i := range d.Rows {
		d.Rows[i].Switch = &result.Switch{Verdict: result.OtherFormat}
		if d.Rows[i].Inspected = true; i != json {
			add(&d.Rows[i], finding.Finding{Kind: finding.NotDeterministic, Path: "Labels"})
		}
	}
	d.Rows[json].Switch, d.Rows[quickjson].Switch = result.NewSwitch(false, nil), result.NewSwitch(true, nil)
	d.Codecs[writer].Generated = true
	d.Codecs[reader].CrossLanguage = false
	d.Rows[writer].Status = result.Equivalent
	add(&d.Rows[writer], finding.Finding{Kind: finding.Form, Path: "Tags", Cause: "empty-to-nil"})
	resulttest.Lose(&d.Rows[leaky], "Profile.Bio")
	d.Codecs[old].Deprecated = "archived"
	d.Codecs[reference].Reference = true
	d.Rows = append(d.Rows, result.Row{Codec: unit.ParseCodec("broken"), Setting: d.Rows[json].Setting, Status: result.Failed})
	return d
}

func add(r *result.Row, found ...finding.Finding) { r.Findings = append(r.Findings, found...) }

// differ gives a codec in the baseline's format a difference from it.
func differ(r *result.Row, f finding.Finding) {
	add(r, f)
	r.Switch = result.NewSwitch(true, finding.List{f})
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
	d := resulttest.Document(1, timed{Codec: "a", Encode: 1, Decode: 1, Bytes: 1000})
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
	wantWords(t, advice[0], "Use writer (binary). Compared with json, it takes 62% less time in total: 75% less time to encode and decode, and 50% fewer bytes to transfer.",
		"it needs generated code", "it returns nil for an empty Tags", "The next best library is reader (binary), which takes 20% more time",
		"use quickjson, a drop-in replacement. Compared with json, it takes 25% less time in total.", "leaky drops the value of Profile.Bio; old is deprecated.")
}

func TestWhatIsNeverPicked(t *testing.T) {
	for want, spoil := range map[string]func(*result.Document, *result.Row){
		"writer writes Auth[].Token, which json leaves out": func(_ *result.Document, r *result.Row) {
			add(r, finding.Finding{Kind: finding.Exposure, Path: "Auth[].Token"})
		},
		"writer writes invalid binary for some ordinary strings in Name": func(_ *result.Document, r *result.Row) {
			add(r, finding.Finding{Kind: finding.InvalidOutput, Path: "Name"})
		},
		"writer could not be checked": func(_ *result.Document, r *result.Row) { add(r, finding.Finding{Kind: finding.Unchecked}) },
		"writer reads another value for Name from your own data": func(_ *result.Document, r *result.Row) {
			differ(r, finding.Finding{Kind: finding.Silent, Path: "Name", Step: finding.ReadingSample})
		},
		"writer can crash on corrupt input": func(d *result.Document, r *result.Row) {
			d.Probes = []result.Probe{{Codec: r.Codec, Probe: unit.FalseLengths, Verdict: result.Error}}
		},
		"writer cannot read old data once a field is added": func(d *result.Document, r *result.Row) {
			d.Probes = []result.Probe{{Codec: r.Codec, Probe: unit.FieldAdded, Verdict: result.Error}}
		},
	} {
		d := contest()
		spoil(d, &d.Rows[writer])
		d.Complete()
		wantWords(t, For(d, Options{})[0], "Use reader", want)
	}
}

func TestAnArchiveMayKeepItsSchemaBesideIt(t *testing.T) {
	d := resulttest.Document(1, timed{Codec: "positional", Encode: 1, Decode: 1, Bytes: 1})
	d.Rows[0].Mode = bench.Batch
	d.Probes = []result.Probe{{Codec: d.Rows[0].Codec, Probe: unit.FieldAdded, Verdict: result.Error}}
	d.Complete()
	wantWords(t, For(d, Options{})[0], "Use positional")
}

func TestCrossLanguageGoesByWhatWasWritten(t *testing.T) {
	d := contest()
	add(&d.Rows[writer], finding.Finding{Kind: finding.NotPortable, Path: "At", Detail: "a private extension"})
	wantWords(t, For(d, Options{})[0], "Use writer", "it writes At in a form that other languages cannot read")
	wantWords(t, For(d, Options{Require: []result.Trait{result.CrossLanguage}})[0], "Use quickjson", "writer writes At in a form")
}

func TestATieIsCalledATie(t *testing.T) {
	d := resulttest.Document(1, timed{Codec: "a", Encode: 100, Decode: 100, Bytes: 9}, timed{Codec: "b", Encode: 100, Decode: 100, Bytes: 9}, timed{Codec: "c", Encode: 130, Decode: 130, Bytes: 9})
	if a := For(d, Options{})[0]; len(a.Ties) != 1 || !strings.Contains(a.Why, "It is tied with") || !strings.Contains(a.Why, "The next best library is c") {
		t.Errorf("got %+v", a)
	}
}

func TestATieGoesToTheSmallestChange(t *testing.T) {
	d := resulttest.Document(1, timed{Codec: "json", Encode: 1010, Decode: 1010, Bytes: 9},
		timed{Codec: "same", Encode: 1005, Decode: 1005, Bytes: 9}, timed{Codec: "other", Encode: 1000, Decode: 1000, Bytes: 9})
	d.Codecs[0].Format, d.Codecs[1].Format, d.Codecs[2].Format = "JSON", "JSON", "CBOR"
	wantWords(t, For(d, Options{})[0], "Stay with json (JSON). It is tied with other, same within the noise")
	d.Rows = d.Rows[1:]
	if a := For(d, Options{})[0]; a.Codec.String() != "same" || !strings.Contains(a.Command, "-codec same") {
		t.Errorf("without the baseline: %+v", a)
	}
}

// At 1 MB/s, json costs about 4 µs and 500 µs to send, and small about 6 µs and 50 µs.
func TestTheGainIncludesTheTransfer(t *testing.T) {
	wantWords(t, For(contest(), Options{Bandwidth: 1e6})[0], "Use small (binary). Compared with json, it takes 89% less time in total: 51% more time to encode and decode, and 90% fewer bytes to transfer.")
}

func TestASummaryNamesTheWorstLossAndCountsTheRest(t *testing.T) {
	d := contest()
	d.Rows[leaky].Findings = finding.List{
		{Kind: finding.Loss, Path: "Placed", Cause: "time-precision", Records: 100}, {Kind: finding.Loss, Path: "Note", Cause: "dropped", Records: 2},
		{Kind: finding.Loss, Path: "Price", Cause: "dropped", Records: 90}, {Kind: finding.Form, Path: "Tags", Cause: "empty-to-nil", Records: 100},
	}
	wantWords(t, For(d, Options{})[0], "leaky drops the value of Price, and 2 more fields are affected")
}

func TestNothingQualifies(t *testing.T) {
	d := contest()
	d.Rows = d.Rows[leaky:]
	if a := For(d, Options{})[0]; a.Codec.String() != "" || !strings.HasPrefix(a.Why, "No codec qualifies") || !strings.Contains(a.Why, "old is deprecated") {
		t.Errorf("got %+v", a)
	}
}

// compressed adds a row that is another with a dictionary.
func compressed(d *result.Document, of int, bytes int64) {
	r := d.Rows[of]
	r.Compression, r.TotalBytes, r.DictionaryBytes = unit.ZstdDictionary, bytes*int64(r.Records), 16_000
	d.Rows = append(d.Rows, r)
}

func TestADictionaryIsAdvisedOnlyOnRealValues(t *testing.T) {
	d := contest()
	d.Input.Args, d.Input.DataArgs = "./order.Order", "-data=orders.jsonl"
	compressed(d, reader, 40)
	a := For(d, Options{Uses: []string{"cache"}})
	if len(a) != 1 || a[0].LeastMemory.String() != "reader+zstd-dict" || a[0].Command != "serbench export -codec reader+zstd-dict -output cachecodec ./order.Order -data=orders.jsonl -from json" {
		t.Fatalf("got %+v", a)
	}
	wantWords(t, a[0], "Use reader+zstd-dict", "a dictionary of 16 kB", "The smallest cached values are those of reader+zstd-dict, at 40 bytes a record (json takes 500 a record).")

	d.Input.MadeUp = true
	wantWords(t, For(d, Options{})[1], "Use reader (", "The smallest cached values are those of small", "reader+zstd-dict has a dictionary of made-up values")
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

func TestTheDropIn(t *testing.T) {
	edge := func(kind finding.Kind) finding.Finding {
		return finding.Finding{Kind: kind, Path: "A", Step: finding.Reading, EdgeCase: "odd keys"}
	}
	for want, c := range map[string]struct {
		difference finding.Finding
		dropIn     string
	}{
		"It accepts some input that json refuses (odd keys).":                                          {edge(finding.Lenient), "quickjson"},
		"It returns an error for some input that json accepts (odd keys).":                             {edge(finding.Refusal), "quickjson"},
		"nearest is quickjson, which differs from json without an error on some edge cases (odd keys)": {edge(finding.Silent), ""},
		"nearest is quickjson, which writes another value for At than json does":                       {finding.Finding{Kind: finding.Silent, Path: "At", Step: finding.Writing}, ""},
	} {
		d := contest()
		differ(&d.Rows[quickjson], c.difference)
		a := For(d, Options{})[0]
		if wantWords(t, a, want); a.DropIn.String() != c.dropIn {
			t.Errorf("%s: the drop-in is %q", want, a.DropIn)
		}
	}
}

func TestASlowerDropInIsNotRecommended(t *testing.T) {
	d := contest()
	d.Rows[quickjson].TotalBytes *= 2
	wantWords(t, For(d, Options{})[0], "quickjson is a drop-in replacement, but it is no faster than json.")
}

func TestADropInThatLacksARequiredTraitIsNamed(t *testing.T) {
	wantWords(t, For(contest(), Options{Require: []result.Trait{result.Deterministic}})[0], "quickjson is one, but it can write different bytes")
}

func TestADropInCanBeRequired(t *testing.T) {
	d, o := contest(), Options{Require: []result.Trait{result.DropIn}}
	wantWords(t, For(d, o)[0], "Use quickjson", "It is a drop-in replacement")
	differ(&d.Rows[quickjson], finding.Finding{Kind: finding.Silent, Path: "At", Step: finding.Writing})
	wantWords(t, For(d, o)[0], "Stay with json")
}

func TestWhatTheBaselineHasTooIsNotCharged(t *testing.T) {
	d := contest()
	d.Codecs[json].Generated, d.Codecs[json].Format, d.Rows[json].Findings = true, "JSON", d.Rows[writer].Findings
	wantWords(t, For(d, Options{})[0], "Drawbacks: stored data and clients must move to binary.")

	resulttest.Lose(&d.Rows[json], "Big")
	resulttest.Lose(&d.Rows[quickjson], "Big")
	wantWords(t, For(d, Options{})[0], "use quickjson, a drop-in", "Like json, it drops the value of Big.")
	resulttest.Lose(&d.Rows[quickjson], "Other")
	wantWords(t, For(d, Options{})[0], "No codec that qualifies is a drop-in", "which drops the value of Other")
}

func TestAProblemOfTheBaselineDoesNotBarItsVariants(t *testing.T) {
	d := resulttest.Document(1, timed{Codec: "json", Encode: 900, Decode: 900, Bytes: 9},
		timed{Codec: "json:reuse", Encode: 500, Decode: 500, Bytes: 9}, timed{Codec: "other", Encode: 100, Decode: 100, Bytes: 9})
	for i := range d.Rows {
		resulttest.Lose(&d.Rows[i], "Big")
	}
	wantWords(t, For(d, Options{})[0], "Use json:reuse", "Like json, it drops the value of Big.", "other drops the value of Big")
}

// Compression saves 400 bytes for 2 µs, which is 200 MB/s.
func TestCompressionPaysBelowABandwidth(t *testing.T) {
	d := resulttest.Document(1, timed{Codec: "json", Encode: 1, Decode: 1, Bytes: 500}, timed{Codec: "json", Encode: 1002, Decode: 1000, Bytes: 100})
	d.Rows[1].Compression = "zstd"
	wantWords(t, For(d, Options{})[0], "Use json+zstd", "Compression with zstd pays when the bandwidth is below 200 MB/s.")
	wantWords(t, For(d, Options{Bandwidth: 250e6})[0], "Stay with json", "below 200 MB/s.")
}

func TestASavedRequirementLastsUntilItIsCleared(t *testing.T) {
	d := contest()
	d.Advice = For(d, Options{Require: []result.Trait{result.ExactValues}})
	wantWords(t, Again(d, Options{})[0], "Use reader")
	wantWords(t, Again(d, Options{Require: []result.Trait{}})[0], "Use writer")
}

func TestAPickThatRetainsMuchMemoryGetsAWarning(t *testing.T) {
	for retained, warns := range map[float64]bool{140: false, 400: true} {
		d := contest()
		for i := range d.Rows {
			d.Rows[i].RetainedBytes = 100
		}
		d.Rows[writer].RetainedBytes = retained
		if a := For(d, Options{})[0]; a.Codec != d.Rows[writer].Codec || strings.Contains(a.Why, "bytes alive") != warns {
			t.Errorf("with %v bytes: %s", retained, a.Why)
		}
	}
}

func TestRPCAdviceForAMessageKeepsToGRPC(t *testing.T) {
	d := contest()
	for i, c := range d.Codecs {
		d.Codecs[i].GRPC = c.Name == d.Baseline.Codec
	}
	if advice := For(d, Options{}); advice[0].Codec != d.Baseline.Codec || advice[1].Codec == d.Baseline.Codec {
		t.Errorf("got %+v", advice)
	}
}
