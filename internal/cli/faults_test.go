package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/result"
)

func TestBadUsage(t *testing.T) {
	enter(t, "-- bad.json --\n[\n {\"a\": 1},\n {\"a\" 2}\n]\n-- ok.csv --\na\n1\n")
	t.Setenv("PATH", "") // none of these may get as far as needing Go
	for args, want := range map[string]string{
		"-count=0":             `-count must be a whole number from 1 to 10,000,000, not "0"`,
		"-count -5":            `not "-5"`,
		"-count 10,000":        "write thousands without one",
		"-iterations=0":        "-iterations must be",
		"-seed x":              "-seed must be",
		"-codecs json,msgpak":  `unknown codec "msgpak"; did you mean "msgpack"?`,
		"check -mode bacth":    `unknown mode "bacth"; did you mean "batch"?`,
		"user":                 `unknown workload "user"; did you mean "users"?`,
		"chekc":                `did you mean "check"?`,
		"-cuont 5":             `unknown flag -cuont; did you mean "-count"?`,
		"missing.jsonl":        "missing.jsonl: no such file",
		"schema dir/x.json":    "dir/x.json: no such file",
		"bad.json":             "bad.json:3:7: invalid JSON",
		"ok.csv users":         "expected one INPUT",
		"users -data ok.csv":   "-data gives the values for a Go type",
		"users -records a":     "-records is for a sample file",
		"ok.csv -encoding foo": `unknown -encoding "foo"`,
		"x\x1b[2J.json":        `x\x1b[2J.json: no such file`,
	} {
		out := call{}.run(t, strings.Fields(args)...)
		if out.status != 2 || !strings.Contains(out.stderr, want) || strings.Count(out.stderr, "\n") != 1 || out.stdout != "" {
			t.Errorf("serbench %s: %+v, want exit 2 and %s", args, out, want)
		}
	}
	if _, err := os.Stat("results"); err == nil {
		t.Error("a refused run made a results folder")
	}
}

func TestCommandsThatNeedNoGo(t *testing.T) {
	t.Setenv("PATH", "")
	for args, want := range map[string]string{
		"-help": "-codecs", "check -help": "-count", "-version": "serbench version", "list": "github.com/fxamacker/cbor/v2", "schema -": "// 2 records",
	} {
		if out := (call{stdin: "[1,2]"}).ok(t, strings.Fields(args)...); !strings.Contains(out.stdout, want) {
			t.Errorf("serbench %s: no %q in\n%s", args, want, out.stdout)
		}
	}
}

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
		wantFailure(t, "cannot write to "+file, "-output", filepath.Join(file, "results"))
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

// broken returns a row that is encoding/json, with some more code in Unmarshal and
// at the top level.
func broken(name, inUnmarshal, declarations string) catalog.Entry {
	return catalog.Entry{Name: name, Label: name, Module: "encoding/json", Format: catalog.Format{Frame: "Lines"}, NoReuse: true, Emit: func(r emit.Request) (emit.Package, error) {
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
	}}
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
		{Name: "misemits", Module: "encoding/json", Emit: func(emit.Request) (emit.Package, error) { panic("oops") }},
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
		if timed := r.Rounds() == 1; timed != (r.Codec == "json" || r.Codec == "drops") {
			t.Errorf("%s has %d rounds", r.Codec, r.Rounds())
		}
	}
}
