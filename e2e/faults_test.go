package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/result"
	"serbench/worker/unit"
)

func TestFaultsOfTheMachine(t *testing.T) {
	wantFailure := func(t *testing.T, want string, args ...string) {
		t.Helper()
		if out := (call{stdin: `{"a":1}`}).run(t, args...); out.status != 1 || !strings.Contains(out.stderr, want) || strings.Contains(out.stderr, "measuring") {
			t.Errorf("got %+v, want exit 1 and %s", out, want)
		}
	}
	t.Run("unwritable output", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "file")
		write(t, file, "")
		wantFailure(t, "cannot write to "+file, "-skip-redis", "-output", filepath.Join(file, "results"))
	})
	t.Run("no Go", func(t *testing.T) {
		t.Setenv("PATH", "")
		wantFailure(t, "no go command on PATH", "check")
	})
	t.Run("no modules", func(t *testing.T) {
		t.Setenv("GOMODCACHE", t.TempDir())
		t.Setenv("GOPROXY", "off")
		wantFailure(t, "cannot download the modules for cbor", "check", "-", "-codecs=json,cbor")
	})
}

// extra returns a JSON row that only a test has.
func extra(name string, emitter emit.Emitter) catalog.Entry {
	json, _ := catalog.Find(catalog.All(), unit.ParseCodec("json"))
	adapter := catalog.Emitting(emitter)
	adapter.NoReuse = true
	return catalog.Entry{Codec: unit.ParseCodec(name), Label: name, Module: json.Module, Format: json.Format, Tags: json.Tags, Adapter: adapter}
}

// broken returns a row that is encoding/json, with some more code in Unmarshal and
// at the top level.
func broken(name, inUnmarshal, declarations string) catalog.Entry {
	return extra(name, func(r emit.Request) (emit.Package, error) {
		f := r.NewFile(name, "bytes", "encoding/json", "os", "time", "runtime/debug")
		for _, root := range r.Schema.Roots {
			emit.Marshal(f, root, "return json.Marshal(v)")
			fault := inUnmarshal
			if root.Name != "" { // a probe, which would wait out the same hang again
				fault = ""
			}
			emit.Unmarshal(f, root, "%s\nreturn json.Unmarshal(data, v)", fault)
		}
		f.P("%s", declarations)
		return r.Adapter(f)
	})
}

func TestABrokenCodecCostsItsOwnRow(t *testing.T) {
	c := call{stdin: `{"keep":1,"lose":2}`, extra: []catalog.Entry{
		broken("drops", `data = bytes.ReplaceAll(data, []byte("lose"), []byte("other"))`, ""),
		broken("panics", `panic("boom")`, ""),
		broken("hangs", "time.Sleep(time.Hour)", ""),
		broken("hogs", "hoard = make([]byte, 1e9)\ntime.Sleep(time.Hour)", "var hoard []byte"),
		broken("exits", "os.Exit(0)", ""),
		broken("overflows", "debug.SetMaxStack(1 << 20)\nrecurse()", "func recurse() { recurse() }"),
		broken("tires", "if calls++; calls > 100 {\npanic(\"tired\")\n}", "var calls int"),
		broken("miscompiles", "", "var _ int = \"\""),
		broken("neverstarts", "", "func init() { panic(\"at start\") }"),
		extra("misemits", func(emit.Request) (emit.Package, error) { panic("oops") }),
	}}
	d := c.document(t, "-", "-mode=message", "-iterations=1", "-timeout=5s", "-memory=0.5", "-output", t.TempDir(),
		"-codecs=json,drops,panics,hangs,hogs,exits,overflows,tires,miscompiles,neverstarts,misemits")
	wantStatus(t, d, "drops", result.Lossy, "Lose dropped")
	for codec, reason := range map[string]string{
		"hogs": "more than 0.5 GB", "panics": "panic: boom", "hangs": "timed out after 5s", "exits": "died: exit status 0", "overflows": "stack overflow",
		"tires": "while being timed, died: panic: tired", "miscompiles": "does not compile", "neverstarts": "does not start: panic: at start", "misemits": "oops",
	} {
		wantStatus(t, d, codec, result.Failed, reason)
	}
	for _, r := range d.Rows {
		if timed := r.Rounds() == 1; timed != (r.Codec.String() == "json" || r.Codec.String() == "drops") {
			t.Errorf("%s has %d rounds", r.Codec, r.Rounds())
		}
	}
}
