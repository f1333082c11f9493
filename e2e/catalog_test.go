package e2e

import (
	"fmt"
	"go/version"
	"maps"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"serbench/internal/catalog"
	"serbench/internal/golden"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/bench"
)

func TestEveryRowCarriesEveryWorkload(t *testing.T) {
	slow(t, "this builds every codec for every workload")
	// The mean size as JSON that each workload's source describes.
	for workload, size := range map[string]float64{"users": 906, "colors": 65, "images": 27_000, "spans": 1450, "spans-unicode": 1000, "spans-tagmap": 1100} {
		d := call{}.document(t, "check", workload, "-count=20", "-mode=message,batch", "-reuse")
		for _, r := range d.Rows {
			if !r.Status.Works() {
				t.Errorf("%s: %s is %s: %s", workload, r.Codec, r.Status, r.Reason)
			}
		}
		for _, e := range catalog.All() {
			if e.Runs == catalog.Always && !e.IsTable() {
				row(t, d, e.Name(), bench.Batch)
			}
		}
		if got := float64(row(t, d, "json", "message").TotalBytes) / 20; math.Abs(got/size-1) > 0.08 {
			t.Errorf("%s: %.0f bytes of JSON", workload, got)
		}
		if ratio := float64(row(t, d, "json", "batch").TotalBytes) / float64(row(t, d, "protobuf", "batch").TotalBytes); workload == "images" && math.Abs(ratio-4.0/3) > 0.01 {
			t.Errorf("images are %.3f times as large in JSON as in protobuf", ratio)
		}
	}
}

func TestColors(t *testing.T) {
	dir, profiles := t.TempDir(), t.TempDir()
	d := call{}.document(t, "colors", "-count=50", "-cpu=1,2", "-iterations=1", "-reuse", "-output", dir,
		"-codecs=json,protobuf,msgp,gencode-wire,flatbuffers")
	for codec, size := range map[string]int64{"protobuf": 36, "msgp": 47, "json": 65, "gencode-wire": 34} {
		if got := row(t, d, codec, "message").TotalBytes; got != 50*size {
			t.Errorf("%s: %d bytes for 50 records", codec, got)
		}
	}
	for _, codec := range []string{"gencode-wire:reuse", "msgp:reuse"} {
		if allocs := row(t, d, codec, "message").Ops["encode"].Allocs; allocs > 0.01 {
			t.Errorf("%s: %v allocations", codec, allocs)
		}
	}
	for codec, want := range map[string]string{"json": "decode encode", "protobuf": "decode decode_native encode encode_native", "flatbuffers": "access decode encode"} {
		r := row(t, d, codec, "message")
		if got := strings.Join(printable.Strings(slices.Sorted(maps.Keys(r.Ops))), " "); got != want || runtime.GOOS == "linux" && r.Ops["decode"].CPUNS <= 0 {
			t.Errorf("%s has %s: %+v", codec, got, r.Ops["decode"])
		}
	}
	if groups := d.Groups(); len(groups) != 2 || groups[0].CPU != 1 || groups[1].CPU != 2 {
		t.Errorf("the sweep gave %+v", groups)
	}

	lines, found := benchfmt.NewReader(strings.NewReader(read(t, filepath.Join(dir, "benchmarks_*.txt"))), "saved"), 0
	for lines.Scan() {
		r, ok := lines.Result().(*benchfmt.Result)
		if !ok {
			t.Fatal(lines.Result())
		}
		if r.Name.String() == "Decode/mode=message/records=50/compression=none/codec=json-1" {
			found++
			want := row(t, d, "json", "message").Ops["decode"]
			seconds, _ := r.Value("sec/op")
			if allocs, _ := r.Value("allocs/op"); math.Abs(seconds*1e9-want.SamplesRawNS[0]) > 0.1 || math.Abs(allocs-want.Allocs) > 0.1 {
				t.Errorf("got %v, want %+v", r.Values, want)
			}
		}
	}
	if found != 1 {
		t.Errorf("%d lines for one round", found)
	}

	call{}.ok(t, "check", "colors", "-codecs=json", "-cpuprofile", profiles, "-memprofile", profiles)
	for _, kind := range []string{"cpu", "mem"} {
		if top := runTool(t, profiles, "", "go", "tool", "pprof", "-top", "json.message."+kind+".pprof"); !strings.Contains(top, "encoding/json.Unmarshal") {
			t.Errorf("the %s profile:\n%s", kind, top)
		}
	}
}

func TestSafeRowsRemoveWhatTheyClaimTo(t *testing.T) {
	slow(t, "this builds every codec for a sample")
	c := call{stdin: `{"at":"2024-03-01T12:00:00.5Z","tags":[],"any":[{"k":9007199254740993},1]}`}
	d := c.document(t, "check", "-")
	for _, library := range []string{"cbor", "msgp", "gob", "json", "gojson", "jsoniter", "sonic", "segmentio"} {
		if safe := row(t, d, library+":safe", "message"); !d.Improves(safe.Codec, safe.Codec.Plain()) || safe.Status == result.Lossy {
			t.Errorf("%s: %+v", safe.Codec, safe)
		}
	}
	wantStatus(t, d, "gob", result.Failed, "not registered") // gob:safe's registering must not reach it
	if out := c.ok(t, "check", "-").stdout; !strings.Contains(out, "gob.Register([]any{})") {
		t.Errorf("the options aren't shown:\n%s", out)
	}
	if d := (call{}).document(t, "check", "colors", "-reuse=false"); slices.ContainsFunc(d.Rows, func(r result.Row) bool { return r.Codec.String() == "json:safe" }) {
		t.Error("json:safe runs where it makes no difference")
	}
}

func TestTheProbesFindWhatIsRecorded(t *testing.T) {
	slow(t, "this runs every probe on every codec")
	d := call{}.document(t, "check", "-count=1", "-mode=message,file", "-compress=none", "-codecs=all,protojson")
	codecs := map[string][]string{} // by probe and verdict
	for _, p := range d.Probes {
		// The record is for go.mod's Go. From 1.27 on, gob survives false lengths by itself.
		if p.Codec.String() == "gob" && p.Probe == "hostile_lengths" && version.Compare(d.Environment.Go, "go1.27") >= 0 && p.Verdict == "kept" {
			p.Verdict = "error"
		}
		head := fmt.Sprint(p.Probe, " ", p.Verdict)
		codecs[head] = append(codecs[head], p.Codec.String())
	}
	var got strings.Builder
	for _, head := range slices.Sorted(maps.Keys(codecs)) {
		fmt.Fprintf(&got, "%s: %s\n", head, strings.Join(codecs[head], " "))
	}
	golden.Check(t, "../internal/catalog/probed.txt", got.String())
}

// The module cache that the tests use serves as the proxy for an empty one.
func TestOnlyTheChosenLibrariesAreDownloaded(t *testing.T) {
	call{}.ok(t, "check", "-count=1", "-codecs=cbor,shamaton")
	full, empty := strings.TrimSpace(runTool(t, ".", "", "go", "env", "GOMODCACHE")), t.TempDir()
	t.Setenv("GOPROXY", "file:///"+strings.TrimPrefix(filepath.ToSlash(full), "/")+"/cache/download")
	t.Setenv("GOMODCACHE", empty)
	defer runTool(t, ".", "", "go", "clean", "-modcache") // its folders are read-only
	if out := (call{}).ok(t, "check", "-count=1", "-codecs=cbor,shamaton"); !strings.Contains(out.stderr, "downloading libraries") {
		t.Errorf("no progress:\n%s", out.stderr)
	}

	var got []string
	err := filepath.WalkDir(filepath.Join(empty, "cache", "download"), func(path string, _ os.DirEntry, err error) error {
		if strings.HasSuffix(path, ".zip") {
			_, module, _ := strings.Cut(filepath.ToSlash(filepath.Dir(filepath.Dir(path))), "cache/download/")
			got = append(got, module)
		}
		return err
	})
	if want := []string{"github.com/fxamacker/cbor/v2", "github.com/shamaton/msgpack/v3", "github.com/x448/float16"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("downloaded %v, %v", got, err)
	}
}
