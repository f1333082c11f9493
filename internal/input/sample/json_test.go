package sample

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"serbench/internal/catalog"
	"serbench/internal/emit/gotypes"
	"serbench/internal/randomdata"
)

func options() Options {
	return Options{Count: 10_000, Bytes: 16e6, Seed: 1, Package: "model", Libraries: catalog.Libraries(catalog.All())}
}

func mustRead(t *testing.T, name, text string, o Options) *Sample {
	t.Helper()
	s, err := Read(t.Context(), name, strings.NewReader(text), o)
	if err != nil {
		t.Fatalf("reading %.200q: %v", text, err)
	}
	return s
}

var otherTags = regexp.MustCompile("` *json:\"([^\"]*)\"[^`]*`")

// brief spells a sample's type on one line, with only the json tags.
func brief(t *testing.T, s *Sample) string {
	t.Helper()
	text, err := gotypes.Describe(s.Type)
	if err != nil {
		t.Fatal(err)
	}
	text = strings.NewReplacer("type ", "", " struct ", "").Replace(otherTags.ReplaceAllString(text, "($1)"))
	return strings.Join(strings.Fields(text), " ")
}

func jsonOf(s *Sample) (all []string) {
	for _, r := range s.Records {
		all = append(all, r.JSON)
	}
	return all
}

func TestInference(t *testing.T) {
	for _, c := range []struct{ in, want string }{
		{`{"a":1} {"a":2.5}`, "Record{ A float64 (a) }"},
		{`{"a":9007199254740993} {"a":-1}`, "Record{ A int64 (a) }"},
		{`{"a":18446744073709551615} {"a":1}`, "Record{ A uint64 (a) }"},
		{`{"a":18446744073709551615} {"a":-1}`, "Record{ A json.Number (a) }"},
		{`{"a":9007199254740993} {"a":0.5}`, "Record{ A json.Number (a) }"},
		{`{"a":-0}`, "Record{ A float64 (a) }"},
		{`{"a":1} {"a":null}`, "Record{ A *int64 (a) }"},
		{`{"a":1} {}`, "Record{ A int64 (a,omitempty) }"},
		{`{"a":0} {}`, "Record{ A *int64 (a,omitempty) }"},
		{`{"a":[]} {"a":["x"]} {}`, "Record{ A []string (a,omitzero) }"},
		{`{"a":null,"b":[],"c":{}}`, "Record{ A any (a) B []any (b) C map[string]any (c) }"},
		{`{"a":1} {"a":"x"}`, "Record{ A any (a) }"},
		{`{"a":[1,null]}`, "Record{ A []*int64 (a) }"},
		{`{"a":"2024-03-01T12:00:00.5+05:30"}`, "Record{ A time.Time (a) }"},
		{`{"a":"2024-03-01T12:00:00.1234567891Z"}`, "Record{ A string (a) }"},
		{`{"a":"2024-02-30T12:00:00Z"}`, "Record{ A string (a) }"},
		{`{"m":{"101":true}} {"m":{}}`, "Record{ M map[string]bool (m) }"},
		{`{"paths":{"/a":{"n":1},"/b/c":{"n":2}}}`, "Record{ Paths map[string]Path (paths) } Path{ N int64 (n) }"},
		{`{"n":1,"kids":[{"n":2,"kids":[{"n":3}]}]}`, "Record{ N int64 (n) Kids []Record (kids,omitempty) }"},
		{`{"v":1,"l":{"v":2,"l":{"v":3},"r":{"v":4,"r":{"v":5}}}}`, "Record{ V int64 (v) L *Record (l,omitempty) R *Record (r,omitempty) }"},
		{`{"data":{"data":5}}`, "Record{ Data Data (data) } Data{ Data int64 (data) }"},
		{`{"id":1,"ID":2,"_id":3,"+1":4,"名前":5,"$":6,"MarshalMsg":7}`,
			"Record{ ID int64 (id) ID2 int64 (ID) ID3 int64 (_id) Plus1 int64 (+1) X名前 int64 (名前) Field int64 ($) MarshalMsg2 int64 (MarshalMsg) }"},
		{`{"a,b":1,"c":2}`, "Record = map[string]int64"},
		{`{"":1,"c":"x"}`, "Record = map[string]any"},
		{"{\"a`}\\nfunc init(){panic(1)}//\":1}", "Record = map[string]int64"},
		{`{"series":[{"a":1}],"boxes":[{"a":1}]}`, "Record{ Series []Series (series) Boxes []Box (boxes) } Series{ A int64 (a) } Box{ A int64 (a) }"},
		{`{"a":"x","a":1}`, "Record{ A int64 (a) }"},
		{`{"a":` + strings.Repeat("[", 199) + strings.Repeat("]", 199) + "}", "Record{ A [][][][][][][][]any (a) }"},
		{`[1,2]`, "Record = int64"},
		{"[1,2]\n[3]", "Record = []int64"},
		{`[{"a":1},null]`, "Record2 = *Record Record{ A int64 (a) }"},
	} {
		if got := brief(t, mustRead(t, "a.json", c.in, options())); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.in, got, c.want)
		}
	}
}

func TestFindingRecords(t *testing.T) {
	var zipped, zstded bytes.Buffer
	z, _ := zstd.NewWriter(&zstded)
	for _, w := range []io.WriteCloser{gzip.NewWriter(&zipped), z} {
		if _, err := io.WriteString(w, `[{"a":1},{"a":2}]`); err != nil || w.Close() != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ in, path string }{
		{in: `[{"a":1},{"a":2}]`},
		{in: "\ufeff{\"a\":1}\r\n\r\n{\"a\":2}"},
		{in: "{\n\t\"a\": 1\n}\n{\n\t\"a\": 2\n}\n"},
		{in: zipped.String()},
		{in: zstded.String()},
		{`{"meta":[1],"data":{"items":[{"a":1},{"a":2}]}}`, "data.items"},
		{`{"x.y":[{"a":1}]} {"x.y":null} {"x.y":[{"a":2}]}`, "x.y"},
		{`{"hits":[{"source":{"a":1}},{"source":{"a":2}}]}`, ".hits[].source"},
		{`{"byID":{"7":{"a":1},"9":{"a":2}}}`, "byID.*"},
		{`[{"a":1}][{"a":2}]`, "."},
	} {
		o := options()
		o.Records = c.path
		if got := jsonOf(mustRead(t, "stdin", c.in, o)); !slices.Equal(got, []string{`{"a":1}`, `{"a":2}`}) {
			t.Errorf("%q at %q: got %q", c.in, c.path, got)
		}
	}
}

func TestNotes(t *testing.T) {
	for in, want := range map[string]string{
		`{"n":2,"data":{"items":[{"a":"some text"},{"a":"more text"}]}}`: "-records data.items",
		`{"it's $(x)":[1111111,2222222,3333333]}`:                        `-records 'it'\''s $(x)'`,
		`{"a":1,"a":1,"b":{"c":2,"c":3}}`:                                `as by encoding/json: "c".`,
		`{"a":null} {"a":1} {}`:                                          "both read as nil in Record.A.",
	} {
		if notes := mustRead(t, "a.json", in, options()).Notes; len(notes) != 1 || !strings.HasSuffix(notes[0], want) {
			t.Errorf("%s: got %q", in, notes)
		}
	}
}

// endless repeats its text for ever.
type endless string

func (e endless) Read(p []byte) (n int, err error) {
	for n+len(e) <= len(p) {
		n += copy(p[n:], e)
	}
	return n, nil
}

func TestFaults(t *testing.T) {
	var wide strings.Builder
	for i := range MaxFields / 2 {
		if i%500 == 0 {
			fmt.Fprintf(&wide, `"end":0},"group%c":{`, 'a'+i/500)
		}
		fmt.Fprintf(&wide, `"a%d":1,"b%[1]d":"x",`, i%500)
	}
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	if _, err := io.WriteString(w, strings.Repeat("{\"a\":1}\n", 3)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	text := strings.NewReader
	for want, r := range map[string]io.Reader{
		"a.json:1: the file is empty":                                       text(" \n"),
		"a.json:1: there are no records":                                    text("[]"),
		"a.json:3:8: invalid JSON: invalid character 'x'":                   text("{}\n{}\n{\"é\":  x}"),
		"a.json:2:7: the JSON ends in the middle":                           text("[{},\n{\"a\":1"),
		"a.json:2: this is a Markdown code fence":                           text("\n```json\n{}\n```\n"),
		"a.json:1:5: invalid JSON: invalid character ']'":                   text("[{}]]"),
		"more values than the limit of 4,000,000; to measure":               text(`{"a":[` + strings.Repeat("{},", MaxRecordValues/2) + "{}]}"),
		"a.json:2: this is not UTF-8 text; name its encoding":               text("{}\n{\"a\":\"\xe9\"}"),
		"a.json:1: this is a binary file":                                   text("PK\x03\x04\x00\x00\x00\x00"),
		"a.json:4: the compressed file is truncated":                        bytes.NewReader(zipped.Bytes()[:zipped.Len()-4]),
		"a.json:2: a record is nested deeper than the limit":                text("{}\n{\"a\":" + strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth) + "}"),
		"a record is nested deeper than the limit of 200":                   endless(`{"a":`),
		"more distinct fields than the limit of 5000":                       text(`{"first":{` + wide.String() + `"end":0}}`),
		"limit of 64 MB; to measure the array inside it, add -records rows": io.MultiReader(text(`{"rows":[`), endless(`"abcdefghijklm",`)),
	} {
		if _, err := Read(t.Context(), "a.json", r, options()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}

	o := options()
	o.Records = "data.itmes"
	if _, err := Read(t.Context(), "a.json", text(`{"data":{"items":[1]},"n":1}`), o); err == nil || !strings.HasSuffix(err.Error(), `include "items"`) {
		t.Errorf("a wrong path: got %v", err)
	}
}

func TestTheTypeFitsEveryRecord(t *testing.T) {
	const usual = `{"id":1,"n":2,"at":"2024-03-01T12:00:00Z","lines":[{"sku":"a"}]}` + "\n"
	many := strings.Repeat(usual, 2000)
	rare := func(from, to string) string { return strings.Replace(usual, from, to, 1) }
	file := many + rare(`"id"`, `"refund":5,"id"`) + rare(`"n":2,`, "") + rare(`1,`, `1.5,`) + rare("Z", "") + rare(`"a"`, "null") + many
	o := options()
	whole := mustRead(t, "a.jsonl", file, o)
	for _, o.Count = range []int{1, 100} {
		s := mustRead(t, "a.jsonl", file, o)
		got, want := strings.Fields(brief(t, s)), strings.Fields(brief(t, whole))
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) || len(s.Records) != o.Count {
			t.Errorf("%d records of %s", len(s.Records), brief(t, s))
		}
		if o.Count > 1 && !strings.Contains(strings.Join(jsonOf(s), ""), "refund") {
			t.Error("no record shows the rare field")
		}
	}
}

func TestRandomRecordsFitTheTypeOfASample(t *testing.T) {
	for seed := range uint64(300) {
		shape := randomdata.JSON(rand.New(rand.NewPCG(seed, 0)), 3)
		var file strings.Builder
		for range 60 {
			file.WriteString(shape() + "\n")
		}
		o := options()
		whole := mustRead(t, "a.jsonl", file.String(), o)
		o.Count = 3
		whole.Type = mustRead(t, "a.jsonl", file.String(), o).Type
		checkSample(t, whole)
	}
}

func TestSampling(t *testing.T) {
	var file strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&file, "%d\n", 10_000+i)
	}
	o := options()
	o.Count = 500
	s := mustRead(t, "a.jsonl", file.String(), o)
	got := jsonOf(s)
	early, _ := slices.BinarySearch(got, "12500")
	if s.Total != 5000 || len(got) != 500 || !slices.IsSorted(got) || early < 200 || early > 300 {
		t.Errorf("kept %d of %d, %d from the first half", len(got), s.Total, early)
	}
	if r := s.Records[7]; r.JSON != fmt.Sprint(10_000+r.Line-1) {
		t.Errorf("record %s is said to be on line %d", r.JSON, r.Line)
	}
	if !slices.Equal(got, jsonOf(mustRead(t, "a.jsonl", file.String(), o))) {
		t.Error("the same seed gave another sample")
	}
	if o.Seed++; slices.Equal(got, jsonOf(mustRead(t, "a.jsonl", file.String(), o))) {
		t.Error("another seed gave the same sample")
	}
	if o.Bytes = 100; len(mustRead(t, "a.jsonl", file.String(), o).Records) != 20 {
		t.Error("100 bytes should hold 20 records of 5")
	}
}
