package e2e

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"serbench/internal/cache"
	"serbench/internal/result"
	"serbench/worker/unit"
)

func TestUsersMatchThePublishedComparison(t *testing.T) {
	d := call{}.document(t, "check", firstTen)
	for codec, megabytes := range map[string]float64{
		"json": 9.06, "easyjson": 9.06, "gojson": 9.06, "jsoniter": 9.06, "cbor": 6.87, "msgp": 6.94, "msgpack": 6.94, "gob": 4.72,
	} {
		if got := float64(row(t, d, codec, "batch").TotalBytes) / 1e6; math.Abs(got/megabytes-1) > 0.05 {
			t.Errorf("%s: %.2f MB, published %.2f", codec, got, megabytes)
		}
	}
	for codec, megabytes := range map[string]float64{"protobuf": 4.97, "flatbuffers": 9.27} {
		if got := float64(row(t, d, codec, "batch").TotalBytes) / 1e6; got > 1.1*megabytes || got < megabytes/2 {
			t.Errorf("%s: %.2f MB, published %.2f", codec, got, megabytes)
		}
	}
	for _, r := range d.Rows {
		if r.Mode == "message" && r.TotalBytes > row(t, d, "gob", "message").TotalBytes {
			t.Errorf("%s has larger messages than gob", r.Codec)
		}
		if r.Codec.String() != "cbor" && r.Status != result.Equivalent || len(r.Ops) > 0 || r.LibraryVersion == "" {
			t.Errorf("got %+v", r)
		}
	}
	wantStatus(t, d, "cbor", result.Lossy, "CreatedAt time-precision")
	if got := row(t, d, "cbor", "batch").Changes[0].Records; got != 10_000 {
		t.Errorf("cbor changed %d records", got)
	}
}

func TestATimedRun(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	out := call{}.ok(t, "-count=200", "-iterations=2", "users", "-skip-redis", "--output", dir, firstTen)
	for line := range strings.Lines(out.stdout) {
		if utf8.RuneCountInString(line) > 101 || strings.Contains(line, "\x1b") {
			t.Errorf("too wide, or coloured: %q", line)
		}
	}
	for _, want := range []string{"fewer than 6 rounds", "drops fractions of a second from CreatedAt", "empty slice"} {
		if !strings.Contains(out.stdout, want) {
			t.Errorf("no %q in:\n%s", want, out.stdout)
		}
	}

	d := parse(t, read(t, filepath.Join(dir, "result_*.json")))
	for _, r := range d.Rows {
		for _, name := range []unit.Op{unit.Encode, unit.Decode} {
			if op := r.Ops[name]; len(op.SamplesNS) != 2 || op.MedianNS <= 0 || op.LowNS != nil || op.AllocBytes <= 0 || op.Ratio == nil {
				t.Errorf("%s %s %s: %+v", r.Codec, r.Mode, name, op)
			}
		}
	}
	// MarshalMsg(nil) makes its result and nothing else; the harness must add none.
	if allocs := row(t, d, "msgp", "message").Ops["encode"].Allocs; math.Abs(allocs-1) > 0.05 {
		t.Errorf("msgp encodes with %v allocations", allocs)
	}

	table := func(pattern string) [][]string {
		rows, err := csv.NewReader(strings.NewReader(read(t, filepath.Join(dir, pattern)))).ReadAll()
		if err != nil || len(rows) != 11 {
			t.Fatalf("%s: %d rows, %v", pattern, len(rows), err)
		}
		return rows
	}
	sizes, batch := table("serialization_results_????????_??????.csv"), row(t, d, "json", "batch")
	if got := strings.Join(sizes[0][:11], ","); got != "Serializer,DataSize_Bytes,DataSize_MB,MarshalAvg_ns,MarshalMedian_ns,"+
		"UnmarshalAvg_ns,UnmarshalMedian_ns,MarshalAvg_ms,MarshalMedian_ms,UnmarshalAvg_ms,UnmarshalMedian_ms" {
		t.Errorf("header: %s", got)
	}
	ns, _ := strconv.ParseFloat(sizes[1][6], 64)
	if sizes[1][0] != "JSON" || sizes[1][1] != strconv.FormatInt(batch.TotalBytes, 10) || math.Abs(ns-200*batch.Ops["decode"].MedianNS) > 1 {
		t.Errorf("the JSON row is %v", sizes[1])
	}
	var symmetry []string
	for _, r := range table("symmetry_results_*.csv")[1:] {
		symmetry = append(symmetry, strings.Join(r[:5], ""))
	}
	want := "JSON✓✓✓✓ CBOR✓✓✓✓ EasyJSON✓✓✓✓ FlatBuffers✓✓✓✓ Gob✗✓✓✓ GoJSON✓✓✓✓ JSONiter✓✓✓✓ Msgp✗✓✓✗ MsgPack✓✓✓✓ Protobuf✗✗✓✓"
	if got := strings.Join(symmetry, " "); got != want {
		t.Errorf("symmetry: %s", got)
	}
}

func TestATimedWorkerIsLinkedInThreeLayouts(t *testing.T) {
	t.Setenv(cache.EnvVar, t.TempDir())
	call{}.ok(t, "colors", "-codecs=json", "-iterations=3", "-output", t.TempDir())
	paths, _ := filepath.Glob(filepath.Join(os.Getenv(cache.EnvVar), "*", "serbench-worker-*"))
	sizes := map[int]bool{}
	for _, path := range paths {
		sizes[len(read(t, path))] = true
	}
	if len(sizes) != 3 {
		t.Errorf("%q have the sizes %v", paths, sizes)
	}
}

func TestCBORRefusesALargeBatch(t *testing.T) {
	d := call{stdin: strings.Repeat(`{"n":1}`, 140_000)}.document(t, "check", "-", "-count=140000", "-mode=batch", "-codecs=json,cbor")
	wantStatus(t, d, "cbor", result.Failed, "exceeded max number of elements 131072")
	wantStatus(t, d, "json", result.Exact, "")
}

func TestKeepLeavesAModuleThatBuilds(t *testing.T) {
	dir := t.TempDir()
	d := call{}.document(t, "check", "-count=5", firstTen, "-keep", dir)
	if got := len(read(t, filepath.Join(dir, "encoded", "protobuf.batch"))); int64(got) != row(t, d, "protobuf", "batch").TotalBytes {
		t.Errorf("the kept batch has %d bytes", got)
	}
	if schema := read(t, filepath.Join(dir, "worker", "protobuf", "schema.proto")); !strings.Contains(schema, "repeated Link social_links = 5;") {
		t.Errorf("schema.proto:\n%s", schema)
	}
	runTool(t, dir, "", "go", "vet", "./...")

	// A second run must leave the first one's files alone.
	defer unchanged(t, filepath.Join(dir, "encoded"))()
	call{}.ok(t, "check", "-count=6", firstTen, "-keep", dir)
	read(t, filepath.Join(dir, "serbench_*", "encoded", "json.batch"))
}
