package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The bytes that serbench's own code writes are read here by other implementations.

const formatSample = `
{"id":7,"name":"Zoë","score":null,"at":"2024-03-01T12:00:00.5Z","grid":[[1,2],[3]],"byID":{"101":{"ok":true}},"extra":["x",1.5,{"k":null}]}
{"id":-1,"name":"","score":0,"at":"2024-03-02T00:00:00Z","grid":[],"byID":{},"extra":[]}`

// keepFormats returns a folder that has the encodings, and the schemas as `schema -as` prints them.
func keepFormats(t *testing.T) string {
	c := call{stdin: formatSample}
	dir := c.keep(t, "check", "-", "-codecs=protobuf,vtproto,gogoproto,flatbuffers,avro")
	for _, language := range []string{"proto", "fbs", "avro"} {
		write(t, filepath.Join(dir, "s."+language), c.ok(t, "schema", "-", "-as", language).stdout)
	}
	return dir
}

func TestProtocReadsOurProtobuf(t *testing.T) {
	dir := keepFormats(t)
	const want = `value { id: 7 name: "Zo\303\253" at { seconds: 1709294400 nanos: 500000000 } ` +
		`grid { value: 1 value: 2 } grid { value: 3 } by_id { key: "101" value { ok: true } } ` +
		`extra { string_value: "x" } extra { float_value: 1.5 } extra { map_value { value { key: "k" value { } } } } } ` +
		`value { id: -1 score: 0 at { seconds: 1709337600 } }`
	for _, codec := range []string{"protobuf", "vtproto", "gogoproto"} {
		got := runTool(t, dir, read(t, filepath.Join(dir, "encoded", codec+".batch")), "protoc", "--decode=serbench.RecordList", "s.proto")
		if diff := cmp.Diff(want, strings.Join(strings.Fields(got), " ")); diff != "" {
			t.Errorf("%s: %s", codec, diff)
		}
	}
}

func TestTheProtobufRowsReadEachOther(t *testing.T) {
	dir := keepFormats(t)
	if err := os.Mkdir(filepath.Join(dir, "cross"), 0o700); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, "cross", "main.go"), `package main

import (
	"encoding/json"
	"fmt"
	"os"

	"serbenchworker/worker/gogoproto"
	"serbenchworker/worker/model"
	"serbenchworker/worker/protobuf"
	"serbenchworker/worker/vtproto"
)

func main() {
	for _, writer := range []string{"protobuf", "vtproto", "gogoproto"} {
		data, _ := os.ReadFile("encoded/" + writer + ".message")
		for _, read := range []func([]byte, *model.Record) error{protobuf.Unmarshal, vtproto.Unmarshal, gogoproto.Unmarshal} {
			var r model.Record
			err := read(data, &r)
			text, _ := json.Marshal(r)
			fmt.Println(string(text), err)
		}
	}
}`)
	want := strings.Repeat(strings.Split(formatSample, "\n")[1]+" <nil>\n", 9)
	if diff := cmp.Diff(want, runTool(t, dir, "", "go", "run", "./cross")); diff != "" {
		t.Error(diff)
	}
}

func wantJSON(t *testing.T, want, got string) {
	t.Helper()
	var w, g any
	if json.Unmarshal([]byte(want), &w) != nil || json.Unmarshal([]byte(got), &g) != nil || !cmp.Equal(w, g) {
		t.Errorf("got %s\n%s", got, cmp.Diff(w, g))
	}
}

func TestFlatcReadsOurFlatBuffers(t *testing.T) {
	dir := keepFormats(t)
	runTool(t, dir, "", "flatc", "--json", "--strict-json", "--raw-binary", "--root-type", "RecordList", "s.fbs", "--", "encoded/flatbuffers.batch")
	wantJSON(t, `{"value":[
		{"id":7,"name":"Zoë","at":{"unix_seconds":1709294400,"nanos":500000000,"seconds_east_of_utc":0},
		 "grid":[{"value":[1,2]},{"value":[3]}],"by_id":[{"key":"101","value":{"ok":true}}],
		 "extra":[{"kind":"String","string_value":"x"},{"kind":"Float","float_value":1.5},{"kind":"Map","map_value":[{"key":"k"}]}]},
		{"id":-1,"score":0,"at":{"unix_seconds":1709337600,"nanos":0,"seconds_east_of_utc":0},"grid":[],"by_id":[],"extra":[]}]}`,
		read(t, filepath.Join(dir, "flatbuffers.json")))
}

func TestAnotherLibraryReadsOurAvro(t *testing.T) {
	got := python(t, keepFormats(t), `
import fastavro, json
record = fastavro.schemaless_reader(open("encoded/avro.message", "rb"), fastavro.parse_schema(json.load(open("s.avro"))))
at = record["At"]
record["At"] = at / 1e9 if isinstance(at, int) else at.timestamp()
print(json.dumps(record))`)
	wantJSON(t, `{"ID":7,"Name":"Zoë","Score":null,"At":1709294400.5,"Grid":[[1,2],[3]],"ByID":{"101":{"Ok":true}},"Extra":[
		"x",1.5,{"Uint":null,"Time":null,"List":null,"Map":{"k":null}}]}`, got)
}
