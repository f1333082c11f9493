package e2e

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"serbench/internal/result"
)

func TestEveryCompressorComposes(t *testing.T) {
	d := call{}.document(t, "check", "-count=120", "-mode=message,batch,file", "-compress=all", "-codecs=json,msgp:reuse,shamaton,parquet,arrow")
	plain := map[string]int64{}
	for _, r := range d.Rows {
		table := r.Codec.String() == "parquet" || r.Codec.String() == "arrow"
		switch {
		case r.Compression == "none":
			plain[r.Codec.String()+string(r.Mode)] = r.TotalBytes
		case table && r.Status == result.Unsupported && strings.Contains(r.Reason, "compresses its own files"):
		case !r.Status.Works() || r.Status == result.Lossy && r.Codec.String() != "parquet":
			t.Errorf("%s in %s is %s: %s", r.Name(), r.Mode, r.Status, r.Reason)
		case r.Mode != "message" && r.TotalBytes >= plain[r.Codec.String()+string(r.Mode)], !table && r.RawBytes != plain[r.Codec.String()+string(r.Mode)]:
			t.Errorf("%s in %s: %d bytes from %d; plain is %d", r.Name(), r.Mode, r.TotalBytes, r.RawBytes, plain[r.Codec.String()+string(r.Mode)])
		}
	}
	// The last six are zstd-dict and s2-dict, which are for single records.
	if len(d.Rows) != 11*(3+2+3+1+1)+2*3 {
		t.Errorf("%d rows", len(d.Rows))
	}
}

func TestARowThatReusesItsBufferIsTimedWithACompressor(t *testing.T) {
	d := call{}.document(t, "-count=120", "-mode=message,batch,file", "-compress=all", "-codecs=json,msgp:reuse,shamaton,parquet,arrow", "-iterations=1", "-output", t.TempDir())
	for _, r := range d.Rows {
		if r.Codec.String() == "msgp:reuse" && (r.Status != result.Equivalent || r.Rounds() != 1) {
			t.Errorf("%s in %s is %s after %d rounds: %s", r.Name(), r.Mode, r.Status, r.Rounds(), r.Reason)
		}
	}
}

func TestEveryRowWritesFiles(t *testing.T) {
	slow(t, "this writes files with every codec")
	// Bytes show a decoder that keeps its input, and 400 kB crosses every buffer.
	for _, workload := range []string{"images", "records"} {
		count := map[string]string{"images": "-count=20", "records": "-count=6000"}[workload]
		d := call{}.document(t, "check", workload, count, "-mode=file", "-compress=none,zstd", "-codecs=all")
		for _, r := range d.Rows {
			if r.Status != result.Exact && r.Codec.String() != "gojay" || r.InputCopied && r.Codec.String() != "shamaton" { // gojay rounds floats
				t.Errorf("%s: %s is %s: %s %v", workload, r.Name(), r.Status, r.Reason, r.Changes)
			}
		}
	}
}

func TestOutsideToolsReadTheKeptFiles(t *testing.T) {
	dir := call{}.keep(t, "check", "records", "-count=1000")
	lines := read(t, filepath.Join(dir, "records.jsonl"))
	if n := strings.Count(lines, "\n"); n != 1000 || !strings.HasPrefix(lines, `{"id":1,"name":`) {
		t.Fatalf("%d lines: %.100s", n, lines)
	}
	for program, extension := range map[string]string{"gzip": ".gz", "zstd": ".zst", "lz4": ".lz4", "brotli": ".br", "xz": ".xz"} {
		for _, name := range []string{"records.jsonl", "records.msgpack"} {
			if runTool(t, dir, "", program, "-d", "-c", name+extension) != read(t, filepath.Join(dir, name)) {
				t.Errorf("%s reads %s%s as something else", program, name, extension)
			}
		}
	}
	got := python(t, dir, `
import json, pyarrow.ipc, pyarrow.parquet
want = [json.loads(line) for line in open("records.jsonl")]
for table in pyarrow.parquet.read_table("records.parquet"), pyarrow.parquet.read_table("records.zstd.parquet"), pyarrow.ipc.open_file("records.arrow").read_all():
    print(table.num_rows, table.to_pylist() == want)`)
	if got != strings.TrimSpace(strings.Repeat("1000 True\n", 3)) {
		t.Errorf("pyarrow: %s", got)
	}
}

func TestAvroAndFlatBuffersFilesAreTheFormatsOwn(t *testing.T) {
	dir := call{stdin: `{"id":7,"name":"a"}{"id":8,"name":"abcde"}{"id":9,"name":"abcdefghi"}`}.keep(t,
		"check", "-", "-mode=file", "-codecs=avro,flatbuffers", "-compress=none,snappy,zstd,gzip")
	got := python(t, dir, `
import fastavro, flatbuffers
from flatbuffers import number_types as types, util
for name in "snappy", "zstd", "gzip":
    reader = fastavro.reader(open("records.%s.avro" % name, "rb"))
    print(reader.codec, [r["ID"] for r in reader])
data, at = open("records.fb", "rb").read(), 0
while at < len(data):
    root = at + 4
    table = flatbuffers.Table(data, root + flatbuffers.encode.Get(types.UOffsetTFlags.packer_type, data, root))
    field = table.Pos + table.Offset(4)
    print(table.Get(types.Int64Flags, field), field % 8)
    at = root + util.GetSizePrefix(data, at)`)
	if want := "snappy [7, 8, 9]\nzstandard [7, 8, 9]\ndeflate [7, 8, 9]\n7 0\n8 0\n9 0"; got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestPyarrowReadsNestedTypes(t *testing.T) {
	const sample = `{"id":1,"grid":[[1,2],[3]],"who":{"name":"a","tags":["x"]},"maybe":null}` + "\n" + `{"id":2,"grid":[[4]],"who":{"name":"b","tags":["y","z"]},"maybe":1.5}`
	dir := call{stdin: sample}.keep(t, "check", "-", "-mode=file", "-codecs=parquet,arrow,avro", "-compress=none")
	got := python(t, dir, `
import json, fastavro, pyarrow.ipc, pyarrow.parquet
for table in pyarrow.parquet.read_table("records.parquet"), pyarrow.ipc.open_file("records.arrow").read_all():
    for row in table.to_pylist():
        print(json.dumps(row, separators=(",", ":")))
print([r["ID"] for r in fastavro.reader(open("records.avro", "rb"))])`)
	if want := sample + "\n" + sample + "\n[1, 2]"; got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestAMillionRecordsHaveThePublishedSizes(t *testing.T) {
	slowest(t, "this takes half a minute")
	published := map[string]float64{"json": 156.11, "json+zstd": 43.27, "msgpack": 119.33, "msgpack+zstd": 39.15}
	for _, r := range (call{}).document(t, "check", "records", "-count=1000000", "-codecs=json,msgpack", "-compress=none,zstd").Rows {
		if mib := float64(r.TotalBytes) / (1 << 20); math.Abs(mib/published[r.Name()]-1) > 0.05 {
			t.Errorf("%s: %.2f MiB, published %.2f", r.Name(), mib, published[r.Name()])
		}
	}
}

func TestSlowRowsSitOutRounds(t *testing.T) {
	disk, results := t.TempDir(), t.TempDir()
	defer unchanged(t, disk)()
	out := call{}.ok(t, "records", "-count=50", "-codecs=json,parquet", "-mode=message,file", "-compress=none,gzip",
		"-iterations=2", "-budget=1ns", "-dir", disk, "-fsync", "-v", "-output", results)
	for _, r := range parse(t, read(t, filepath.Join(results, "result_*.json"))).Rows {
		want := 1
		if r.Name() == "json" && r.Mode == "message" {
			want = 2
		}
		if _, access := r.Ops["access"]; r.Rounds() != want || access != (r.Codec.String() == "parquet") || r.Decoding().MedianNS <= 0 {
			t.Errorf("%s in %s has %d rounds of %v", r.Name(), r.Mode, r.Rounds(), r.Ops)
		}
	}
	for _, want := range []string{"-budget: json+gzip (1)", "includes the wait for the disk", "size  rank"} {
		if !strings.Contains(out.stdout, want) {
			t.Errorf("no %q in:\n%s", want, out.stdout)
		}
	}
	if left, _ := os.ReadDir(disk); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
