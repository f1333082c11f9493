// Package e2e tests the whole program, with real workers. With -short it tests nothing.
package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"

	"serbench/internal/cache"
	"serbench/internal/catalog"
	"serbench/internal/cli"
	"serbench/internal/result"
	"serbench/worker/unit"
)

func TestScripts(t *testing.T) {
	goEnv := map[string]string{}
	if err := json.Unmarshal([]byte(runTool(t, ".", "", "go", "env", "-json", "GOENV", "GOPATH", "GOCACHE", "GOMODCACHE")), &goEnv); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(e *testscript.Env) error {
			// A script has a home of its own, but Go keeps its settings and caches.
			e.Vars = append(os.Environ(), e.Vars...)
			for name, value := range goEnv {
				e.Setenv(name, value)
			}
			return nil
		},
	})
}

const firstTen = "-codecs=json,cbor,easyjson,flatbuffers,gob,gojson,jsoniter,msgp,msgpack,protobuf"

type outcome struct {
	status         int
	stdout, stderr string
}

// A call is a run of the program.
type call struct {
	ctx   context.Context
	stdin string
	extra []catalog.Entry
}

// syncedText is a stream that progress may write to from another goroutine.
type syncedText struct {
	sync.Mutex
	text strings.Builder
}

func (s *syncedText) Write(p []byte) (int, error) {
	s.Lock()
	defer s.Unlock()
	return s.text.Write(p)
}

func (c call) run(t *testing.T, args ...string) outcome {
	t.Helper()
	var stdout, stderr syncedText
	app := cli.New(strings.NewReader(c.stdin), &stdout, &stderr)
	app.Catalog = append(app.Catalog, c.extra...)
	status := app.Run(cmp.Or(c.ctx, t.Context()), append([]string{"serbench"}, args...))
	return outcome{status, stdout.text.String(), stderr.text.String()}
}

func (c call) ok(t *testing.T, args ...string) outcome {
	t.Helper()
	out := c.run(t, args...)
	if out.status != 0 {
		t.Fatalf("serbench %s: exit %d\n%s", strings.Join(args, " "), out.status, out.stderr)
	}
	return out
}

func (c call) document(t *testing.T, args ...string) *result.Document {
	t.Helper()
	return parse(t, c.ok(t, append(args, "-json", "-show-values")...).stdout)
}

func parse(t *testing.T, text string) *result.Document {
	t.Helper()
	d := new(result.Document)
	if err := json.Unmarshal([]byte(text), d); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return d
}

func row(t *testing.T, d *result.Document, codec string, mode unit.Mode) result.Row {
	t.Helper()
	i := slices.IndexFunc(d.Rows, func(r result.Row) bool { return r.Codec.String() == codec && r.Mode == mode })
	if i < 0 {
		t.Fatalf("no %s row in %s", codec, mode)
	}
	return d.Rows[i]
}

// wantStatus checks a codec's status in every mode, and that its reason or its
// first change mentions something.
func wantStatus(t *testing.T, d *result.Document, codec string, status result.Status, mentions string) {
	t.Helper()
	found := false
	for _, r := range d.Rows {
		if r.Codec.String() != codec {
			continue
		}
		found = true
		says := r.Reason
		if len(r.Changes) > 0 {
			says = r.Changes[0].Path + " " + r.Changes[0].Kind
		}
		if r.Status != status || !strings.Contains(says, mentions) {
			t.Errorf("%s in %s is %s (%s), want %s (%s)", codec, r.Mode, r.Status, says, status, mentions)
		}
	}
	if !found {
		t.Errorf("no %s row", codec)
	}
}

// wantSoundAdapters checks that json is not lossy, that every row was built, and
// that the rows whose code serbench writes itself lose and expose nothing.
func wantSoundAdapters(t *testing.T, d *result.Document) {
	t.Helper()
	for _, r := range d.Rows {
		mustWork := slices.Contains([]string{"json", "protobuf", "flatbuffers", "vtproto", "gogoproto", "avro", "gencode-wire"}, r.Codec.String())
		unbuilt := slices.ContainsFunc([]string{"does not compile", "does not start", "generator failed", "could not write"},
			func(s string) bool { return strings.Contains(r.Reason, s) })
		if r.Unchecked != "" || r.InvalidText != "" || mustWork && len(r.Exposes) > 0 {
			t.Errorf("%s exposes %q: %s%s", r.Codec, r.Exposes, r.Unchecked, r.InvalidText)
		}
		if unbuilt || mustWork && r.Status != result.Exact && r.Status != result.Equivalent {
			t.Errorf("%s in %s is %s: %s %+v", r.Codec, r.Mode, r.Status, r.Reason, r.Changes[:min(len(r.Changes), 3)])
		}
	}
}

// enter writes the files of a txtar archive to a new folder, and moves into it.
func enter(t *testing.T, archive string) string {
	t.Helper()
	files, err := txtar.FS(txtar.Parse([]byte(strings.ReplaceAll(archive, "´", "`"))))
	dir := filepath.Join(t.TempDir(), "with space")
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	return dir
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, pattern string) string {
	t.Helper()
	names, _ := filepath.Glob(pattern)
	if len(names) != 1 {
		t.Fatalf("%s matches %q", pattern, names)
	}
	data, err := os.ReadFile(names[0])
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// unchanged returns a function that checks that dir still holds what it does now.
func unchanged(t *testing.T, dir string) func() {
	sum := func() string {
		sum, err := cache.Sum(os.DirFS(dir))
		if err != nil {
			t.Fatal(err)
		}
		return string(sum)
	}
	before := sum()
	return func() {
		t.Helper()
		if sum() != before {
			t.Errorf("%s was written to", dir)
		}
	}
}

// shared returns the folder of reference data that isn't part of the project.
func shared(t *testing.T) string {
	t.Helper()
	dir := os.Getenv("SERBENCH_TEST_DATA")
	if dir == "" {
		t.Skip("SERBENCH_TEST_DATA is not set")
	}
	return dir
}

// keep runs serbench with -keep, and returns that folder.
func (c call) keep(t *testing.T, args ...string) string {
	t.Helper()
	dir := t.TempDir()
	c.ok(t, append(args, "-keep", dir)...)
	return dir
}

// pinned returns the version of a module that workers get.
func pinned(t *testing.T, module string) string {
	t.Helper()
	versions, err := catalog.PinnedVersions()
	if err != nil {
		t.Fatal(err)
	}
	return versions[module]
}
