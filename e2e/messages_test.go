package e2e

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"serbench/internal/compare"
	"serbench/internal/protoc"
	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/finding"
)

const parcels = `
-- go.mod --
module example.com/post

go 1.26
-- api/post/place.proto --
syntax = "proto2";
package post.geo;
option go_package = "example.com/post/gen/geo";
message Place { required sint32 floor = 3; oneof door { string name = 1; bytes code = 2; } }
-- api/post/parcel.proto --
syntax = "proto3";
package post;
option go_package = "example.com/post/gen/post";
import "google/protobuf/timestamp.proto";
import "post/place.proto";
enum State { STATE_NEW = 0; STATE_SENT = 9; }
message Parcel {
  fixed64 id = 500;
  State state = 2;
  optional int32 grams = 3;
  google.protobuf.Timestamp sent = 40;
  map<string, geo.Place> stops = 5;
  repeated Parcel inside = 6;
  oneof to { geo.Place place = 7; uint32 locker = 100000; }
}
-- parcels.jsonl --
{"id":"7","state":"STATE_SENT","grams":0,"sent":"1970-01-01T00:00:05Z","stops":{"a":{"floor":-1,"name":"x"}},"inside":[{"locker":0}],"place":{"floor":2}}
`

const parcelText = `id: 7 state: STATE_SENT grams: 0 sent { seconds: 5 } stops { key: "a" value { floor: -1 name: "x" } } inside { locker: 0 } place { floor: 2 }`

// generateParcels writes the Go code for them, as a team's build would.
func generateParcels(t *testing.T, options string) {
	t.Helper()
	generateParcelsWith(t, protoc.GoPlugin, options)
}

func generateParcelsWith(t *testing.T, plugin, options string) {
	t.Helper()
	source, err := protoc.Compile(t.Context(), "api/post/parcel.proto", []string{"api"})
	if err != nil {
		t.Fatal(err)
	}
	job := protoc.Job{Files: source.All, Generate: []string{"post/parcel.proto", "post/place.proto"}, Options: "module=example.com/post," + options}
	files, err := job.Run(func(stdin []byte, pkg string, _ ...string) ([]byte, error) {
		return []byte(runTool(t, projectDir, string(stdin), "go", "run", pkg)), nil
	}, plugin)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
			t.Fatal(err)
		}
		write(t, name, string(text))
	}
}

var projectDir, _ = os.Getwd()

func TestAProtoFileIsItsOwnSchema(t *testing.T) {
	slow(t, "this builds several .proto files")
	enter(t, parcels)
	if err := os.Remove("go.mod"); err != nil {
		t.Fatal(err)
	}
	want := runTool(t, "api", parcelText, "protoc", "--encode=post.Parcel", "post/parcel.proto")
	d := call{}.document(t, "check", "api/post/parcel.proto:Parcel", "-data=parcels.jsonl", "-mode=message,batch,file", "-compress=none")
	if d.Baseline.String() != "protobuf" {
		t.Errorf("the baseline is %s", d.Baseline)
	}
	for _, codec := range []string{"protobuf", "vtproto", "vtproto:safe", "protojson", "avro", "flatbuffers", "msgp", "easyjson", "fastjson"} {
		wantStatus(t, d, codec, result.Exact, "")
	}
	for _, codec := range []string{"protobuf", "vtproto"} {
		if got := row(t, d, codec, bench.Message).TotalBytes; got != int64(len(want)) {
			t.Errorf("%s writes %d bytes, and protoc %d", codec, got, len(want))
		}
	}
	wantStatus(t, d, "json", result.Unsupported, "oneof")
	wantNote(t, d, "length prefix: protobuf, vtproto, protojson")

	// Only protobuf's own format has room for a field that the message doesn't declare.
	withUnknown := want + "\x48\x01"
	write(t, "parcels.bin", string(binary.AppendUvarint(nil, uint64(len(withUnknown))))+withUnknown)
	d = call{}.document(t, "check", "post/parcel.proto:post.Parcel", "-proto-path=api", "-data=parcels.bin", "-codecs=protobuf,protojson")
	wantStatus(t, d, "protobuf", result.Exact, "")
	wantStatus(t, d, "protojson", result.Lossy, "(unknown fields) dropped")
}

func TestGeneratedMessages(t *testing.T) {
	slow(t, "this generates and builds messages in both APIs")
	dir := enter(t, parcels)
	generateParcels(t, "")
	runTool(t, dir, "", "go", "get", "google.golang.org/protobuf/proto@"+pinned(t, "google.golang.org/protobuf"))
	wantUntouched := unchanged(t, dir)
	d := call{}.document(t, "check", "./gen/post.Parcel", "-codecs=protobuf,vtproto:safe,vtproto:reuse,protojson")
	wantUntouched()
	for _, r := range d.Rows {
		if r.Status != result.Exact || !r.Findings.Has(finding.NotDeterministic) {
			t.Errorf("%+v", r)
		}
	}

	for _, api := range []string{"API_OPEN", "API_OPAQUE"} { // the second reads the bytes of the first
		generateParcels(t, "default_api_level="+api)
		goGet(t, dir, call{}.ok(t, "export", "./gen/post.Parcel", "-codec=protobuf+zstd", "-output=wire").stdout)
	}
	if schemas, _ := filepath.Glob("wire/*.proto"); schemas != nil || strings.Contains(read(t, "wire/codec.go"), "wire/pb") {
		t.Errorf("the export has a second schema: %q", schemas)
	}
	runTool(t, dir, "", "go", "test", "./wire")

	commit(t)
	write(t, "api/post/parcel.proto", strings.Replace(read(t, "api/post/parcel.proto"), "grams = 3", "grams = 4", 1))
	generateParcels(t, "default_api_level=API_OPAQUE")
	out := call{}.run(t, "compare", "-rev=HEAD", "./gen/post.Parcel", "-codecs=protobuf,protojson", "-count=50", "-iterations=1", "-json")
	var report compare.Report
	if err := json.Unmarshal([]byte(out.stdout), &report); err != nil {
		t.Fatalf("%v in %+v", err, out)
	}
	var got []string
	for _, f := range report.Findings {
		got = append(got, fmt.Sprint(f.Row, " ", f.Kind, " ", f.Path))
	}
	if want := []string{"protobuf old-bytes grams", "protobuf new-bytes grams"}; !slices.Equal(got, want) {
		t.Errorf("a new number for a field gives %+v", report.Findings)
	}
}

func TestAMessageInADependency(t *testing.T) {
	enter(t, parcels)
	runTool(t, ".", "", "go", "get", "google.golang.org/protobuf/proto@"+pinned(t, "google.golang.org/protobuf"))
	set := runTool(t, "api", "", "protoc", "--descriptor_set_out=/dev/stdout", "post/place.proto")
	write(t, "set.pb", set)
	keep := t.TempDir()
	d := call{}.document(t, "check", "google.golang.org/protobuf/types/descriptorpb.FileDescriptorSet", "-data=set.pb", "-mode=message", "-codecs=protobuf,vtproto,json", "-keep", keep)
	runTool(t, keep, "", "go", "build", "-overlay=overlay.json", "./worker/vtproto")
	for _, r := range d.Rows {
		if r.Status != result.Exact || r.Codec.Library != "json" && r.TotalBytes != int64(len(set)) || strings.Contains(r.LibraryVersion, "replaced") {
			t.Errorf("protoc wrote %d bytes: %+v", len(set), r)
		}
	}
	// Its options can have extensions, which vtprotobuf does not write.
	if r := row(t, d, "vtproto", bench.Message); r.Switch.Verdict != result.Identical || r.IsCompatible() || r.Unnoticed()[0].EdgeCase != "an extension" {
		t.Errorf("vtproto has %+v", r)
	}
}

func TestTheSharedPayments(t *testing.T) {
	dir := filepath.Join(shared(t), "cases", "pay")
	if _, err := os.Stat(dir); err != nil {
		t.Skip(err)
	}
	t.Chdir(dir)
	d := call{}.document(t, "check", "pay.proto:pay.Order", "-data=orders.jsonl", "-codecs=protobuf")
	if got := row(t, d, "protobuf", bench.Message).TotalBytes; got != 48+10 {
		t.Errorf("%d bytes", got)
	}
}
