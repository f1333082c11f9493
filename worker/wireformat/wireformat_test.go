package wireformat

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"serbench/support/values"

	"github.com/fxamacker/cbor/v2"
	"github.com/parquet-go/parquet-go"
	"github.com/vmihailenco/msgpack/v5"
	"go.mongodb.org/mongo-driver/v2/bson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func parse(t *testing.T, s Syntax, data []byte) *Node {
	t.Helper()
	n, err := (&Parser{Syntax: s}).Parse(data)
	if err != nil {
		t.Fatalf("%s: %v in %q", s, err, data)
	}
	return &n
}

type library struct {
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

func libraries() map[Syntax]library {
	tagged := must(cbor.EncOptions{Time: cbor.TimeRFC3339Nano, TimeTag: cbor.EncTagRequired, ShortestFloat: cbor.ShortestFloat16}.EncMode())
	return map[Syntax]library{
		JSON:        {json.Marshal, json.Unmarshal},
		MessagePack: {msgpack.Marshal, msgpack.Unmarshal},
		CBOR:        {tagged.Marshal, cbor.Unmarshal},
		BSON:        {bson.Marshal, bson.Unmarshal},
	}
}

func TestWhatLibrariesWriteIsRead(t *testing.T) {
	for syntax, lib := range libraries() {
		for want, v := range map[string]any{
			"null": nil, "true": true, "-33": -33, "-40000": int32(-40000), "-9223372036854775808": math.MinInt64, "200": uint8(200),
			"-1.5": -1.5, "0.1": 0.1, `"é\n\"<🙂"`: "é\n\"<🙂", `[1, [], {"k": false}]`: []any{1, []any{}, map[string]any{"k": false}},
			`"` + strings.Repeat("a", 300) + `"`: strings.Repeat("a", 300),
		} {
			if got := parse(t, syntax, must(lib.marshal(map[string]any{"v": v}))).Items[1]; got.String() != want {
				t.Errorf("%s: got %s, want %s", syntax, &got, want)
			}
		}
		for _, at := range []time.Time{time.Unix(1, 0), time.Unix(1<<33, 5e6), time.Unix(-1, 7e6)} {
			got := parse(t, syntax, must(lib.marshal(map[string]any{"v": at.UTC()}))).Items[1]
			if string(got.Value) != at.UTC().Format(time.RFC3339Nano) || syntax != JSON && got.Kind != Time {
				t.Errorf("%s: got %s for %v", syntax, &got, at)
			}
		}
	}
}

func TestLibrariesReadWhatIsWritten(t *testing.T) {
	type record struct {
		Kept  string `json:"kept" msgpack:"kept" bson:"kept"`
		Int   int64  `json:"int" msgpack:"int" bson:"int"`
		Items []any  `json:"items" msgpack:"items" bson:"items"`
	}
	for syntax, lib := range libraries() {
		n := parse(t, syntax, must(lib.marshal(map[string]string{"kept": "as it was"})))
		items := Container(List, Scalar(Number, "1.5"), Scalar(String, "\"\n"), Scalar(Bool, "true"), Node{})
		changed := n.Splice(0, 0, Scalar(String, "int"), Scalar(Number, "-300"), Scalar(String, "items"), items)
		var got record
		err := lib.unmarshal(syntax.Write(changed), &got)
		if want := (record{"as it was", -300, []any{1.5, "\"\n", true, nil}}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", syntax, got, err)
		}
	}

	n := parse(t, Protobuf, must(proto.Marshal(&timestamppb.Timestamp{Seconds: 1, Nanos: 2})))
	got := new(timestamppb.Timestamp)
	if err := proto.Unmarshal(Protobuf.Write(n.Splice(1, 2, Scalar(Number, "-7"))), got); err != nil || got.Seconds != -7 || got.Nanos != 2 {
		t.Errorf("got %v, %v", got, err)
	}
}

// Half a surrogate pair is the one thing that encoding/json takes and other languages don't.
func TestJSONIsValidWhenEncodingJSONSaysSo(t *testing.T) {
	parts := strings.Fields(`{ } [ ] , : " "a" \ \u00e9 \x \n 0 1 - . e + true null NaN`)
	parts = append(parts, " ", "\n", "\x01", "\x00")
	rng, p, valid := rand.New(rand.NewPCG(1, 2)), Parser{Syntax: JSON}, 0
	for range 200_000 {
		var text []byte
		for range 1 + rng.IntN(6) {
			text = append(text, parts[rng.IntN(len(parts))]...)
		}
		_, err := p.Parse(text)
		if (err == nil) != json.Valid(text) {
			t.Fatalf("%q: %v", text, err)
		} else if err == nil {
			valid++
		}
	}
	if _, err := p.Parse([]byte(`"\ud83d"`)); err == nil || valid < 1000 {
		t.Errorf("half a pair gave %v, and %d texts were valid", err, valid)
	}
}

func TestDamageIsAnErrorAndNoPanic(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for syntax, lib := range libraries() {
		data := must(lib.marshal(map[string]any{"a": []any{1.5, "text", time.Unix(1, 0), []byte{1}, map[string]any{"k": nil}}}))
		p := Parser{Syntax: syntax}
		for n := range data {
			if _, err := p.Parse(data[:n]); err == nil {
				t.Errorf("%s: %d bytes of %d were accepted", syntax, n, len(data))
			}
		}
		for range 5000 {
			damaged := slices.Clone(data)
			damaged[rng.IntN(len(data))] = byte(rng.IntN(256))
			_, _ = p.Parse(damaged)
		}
	}
}

func TestDiff(t *testing.T) {
	type Base struct {
		Kind string `json:"kind"`
	}
	type tree struct {
		Base
		ID    int              `json:"id"`
		Kids  []*tree          `json:"kids"`
		Extra map[string]any   `json:"extra"`
		Sizes map[string][]int `json:"sizes"`
	}
	for _, c := range [][3]string{
		{`{"id":1,"kind":"<é"}`, ` {"kind":"\u003c\u00e9", "id":1.0}`, ""},
		{`{"id":1e21}`, `{"id":1000000000000000000000}`, ""},
		{`{"id":0.1}`, `{"id":0.10000000000000001}`, ""},
		{`{"id":9007199254740993}`, `{"id":9007199254740992.0}`, "ID value 9007199254740993 9007199254740992.0"},
		{`{"id":-0}`, `{"id":0}`, "ID value -0 0"},
		{`{}`, `{"kind":""}`, `Base.Kind added-key absent ""`},
		{`{"id":1}`, `{"ID":1}`, `ID renamed-key "id" "ID"`},
		{`{"kids":[{"kids":[{"id":1}]}]}`, `{"kids":[{"kids":[{}]}]}`, "ID missing-key 1 absent"},
		{`{"kids":null}`, `{"kids":[]}`, "Kids type null []"},
		{`{"sizes":{"a":[1]}}`, `{"sizes":{"a":[1,2]}}`, "Sizes[] length [1] [1, 2]"},
		{`{"extra":{"a":{"b":1}}}`, `{"extra":{"a":{"b":2}}}`, "Extra[] value 1 2"},
	} {
		got := ""
		Diff(parse(t, JSON, []byte(c[0])), parse(t, JSON, []byte(c[1])), Root(values.Model{}, reflect.TypeFor[tree](), []string{"json"}), func(d Difference) {
			got += fmt.Sprint(d.At.Path(), " ", d.Kind, " ", d.Was, " ", d.Got)
		})
		if got != c[2] {
			t.Errorf("%s and %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestAParquetGroupNeedsColumns(t *testing.T) {
	var sound, hollow bytes.Buffer
	err := errors.Join(
		parquet.Write(&sound, []struct{ V map[string][]byte }{{map[string][]byte{"k": {1}}}}),
		parquet.Write(&hollow, []struct{ V map[string]any }{{}}))
	if err != nil {
		t.Fatal(err)
	}
	parse(t, Parquet, sound.Bytes())
	if _, err := (&Parser{Syntax: Parquet}).Parse(hollow.Bytes()); err == nil || !strings.Contains(err.Error(), `"value" has no columns`) {
		t.Errorf("got %v", err)
	}
}
