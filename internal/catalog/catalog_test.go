package catalog

import (
	stdjson "encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"serbench"
	"serbench/internal/schema"
	"serbench/worker/check/probe/cases"
	"serbench/worker/unit"
)

func entry(t *testing.T, name string) Entry {
	t.Helper()
	e, ok := Find(All(), unit.ParseCodec(name))
	if !ok {
		t.Fatalf("no %s in the catalog", name)
	}
	return e
}

func adapterSource(t *testing.T, e Entry) string {
	t.Helper()
	data, err := fs.ReadFile(serbench.Sources(), "support/adapter/"+e.Folder()+"/"+e.Folder()+".go")
	if err != nil {
		t.Fatalf("%s has no adapter: %v", e.Codec, err)
	}
	return string(data)
}

func TestEveryEntryIsComplete(t *testing.T) {
	pinned, err := PinnedVersions()
	if err != nil {
		t.Fatal(err)
	}
	seen := map[unit.Codec]bool{}
	for _, e := range All() {
		if seen[e.Codec] || e.Codec.Variant != unit.Plain && !seen[e.Codec.Plain()] {
			t.Errorf("%s is listed twice, or before its plain row", e.Codec)
		}
		seen[e.Codec] = true
		if e.Label == "" || e.Format.Name == "" || e.Version(pinned, "standard") == "" {
			t.Errorf("%s lacks a label, a format or a version in go.mod", e.Codec)
		}
		if e.Generated() != (e.Adapter.Emit != nil) {
			t.Errorf("the adapter of %s is not of the kind that it says", e.Codec)
		}
	}
}

func TestGenericAdaptersHaveWhatTheirEntriesPromise(t *testing.T) {
	for _, e := range All() {
		if e.Generated() {
			continue
		}
		var want []string
		if !e.IsTable() {
			want = append(want, "Marshal", "Unmarshal")
		}
		if e.Format.Frame == "" {
			want = append(want, "Write", "Read")
		}
		if e.Codec.Variant == unit.Reuse || e.Format.Frame != "" && !e.Adapter.NoReuse && !e.Adapter.EncodesAsPlain {
			want = append(want, "Reuse")
		}
		for _, name := range want {
			if !strings.Contains(adapterSource(t, e), "\nfunc "+name+"[T any](") {
				t.Errorf("the adapter of %s has no %s", e.Codec, name)
			}
		}
	}
}

func TestPrintedOptionsAreTheOnesInUse(t *testing.T) {
	bare := strings.NewReplacer(" ", "", "\t", "", "\n", "", ",", "").Replace
	for _, e := range All() {
		if e.Generated() {
			continue
		}
		source := adapterSource(t, e)
		for _, imported := range regexp.MustCompile(`"serbench/support/adapter/(\w+)"`).FindAllStringSubmatch(source, -1) {
			shared, _ := fs.ReadFile(serbench.Sources(), "support/adapter/"+imported[1]+"/"+imported[1]+".go")
			source += string(shared)
		}
		for line := range strings.Lines(e.Options) {
			if !strings.Contains(bare(source), bare(line)) {
				t.Errorf("%s doesn't use %s", e.Codec, line)
			}
		}
	}
}

func TestRefusalsNameTheField(t *testing.T) {
	holding := func(field *schema.Type, tag reflect.StructTag) *schema.Type {
		return &schema.Type{Kind: schema.Struct, Go: "T", Declared: "T", Fields: []schema.Field{{Name: "F", Type: field, Tag: tag}}}
	}
	function := &schema.Type{Kind: schema.Unsupported, Is: schema.Func, Go: "func()"}
	byFloat := schema.MapOf(schema.Basic(schema.Float, 64), schema.Basic(schema.Bool, 0))
	recursive := holding(nil, "")
	recursive.Fields[0].Type = schema.OptionalOf(recursive)
	for _, c := range []struct {
		codec string
		root  *schema.Type
		want  string
	}{
		{"json", holding(schema.ListOf(function), ""), "F[]: func() is a function"},
		{"msgpack", holding(function, `msgpack:"-"`), ""},
		{"gob", holding(function, ""), ""},
		{"json", holding(byFloat, ""), "F: a float64 cannot be a key in JSON"},
		{"cbor", holding(byFloat, ""), ""},
		{"parquet", recursive, "(record): T is recursive, and columns have a fixed depth"},
		{"msgp", byFloat, "msgp generates nothing for a map whose keys aren't plain strings"},
		{"msgp:safe", byFloat, ""},
	} {
		if got := entry(t, c.codec).Refusal(c.root); got != c.want {
			t.Errorf("%s: got %q, want %q", c.codec, got, c.want)
		}
	}
}

func TestALibraryPrefersItsOwnMethods(t *testing.T) {
	id := &schema.Type{Kind: schema.String, Go: "ID", Methods: schema.StandardMethods, LibraryMethods: entry(t, "cbor").OwnMethods}
	for codec, want := range map[string][]string{"cbor": {"ID.MarshalCBOR"}, "json": {"ID.MarshalJSON"}, "gob": {"ID.GobEncode"}, "bson": nil} {
		if got := entry(t, codec).Delegates(id); !slices.Equal(got, want) {
			t.Errorf("%s calls %q", codec, got)
		}
	}
}

func TestEveryProbeIsRecorded(t *testing.T) {
	for _, e := range All() {
		for _, c := range cases.All() {
			if e.Runs != OnRequest && e.Recorded(c.Name) == "" {
				t.Fatalf("probed.txt lacks %s on %s; CONTRIBUTING.md says how to record it", e.Codec, c.Name)
			}
		}
	}
}

// The reference was measured by calling each library directly.
func TestTheRecordedProbesAgreeWithTheReference(t *testing.T) {
	dir := os.Getenv("SERBENCH_TEST_DATA")
	if dir == "" {
		t.Skip("SERBENCH_TEST_DATA is not set")
	}
	reference, err := os.ReadFile(filepath.Join(dir, "fidelity.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for line := range strings.Lines(string(reference)) {
		f := strings.Split(line, "\t")
		e, ok := Find(All(), unit.ParseCodec(f[0]))
		if !ok {
			continue
		}
		compared++
		if got := e.Recorded(unit.Probe(f[2])); got != f[3] {
			t.Errorf("%s on %s: %q, want %s", f[0], f[2], got, f[3])
		}
	}
	if compared < 200 {
		t.Errorf("compared only %d probes", compared)
	}
}

func TestUpkeepIsJudgedByOneRule(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "env", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	pinned, _ := PinnedVersions()
	for _, e := range All() {
		// Go notes the date of a version when it is first asked to look it up.
		data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(out)), "cache/download", e.Module, "@v", pinned[e.Module]+".info"))
		var release struct{ Time time.Time }
		if err != nil || stdjson.Unmarshal(data, &release) != nil {
			continue
		}
		want := ""
		if stale(release.Time) {
			want = release.Time.Format(time.DateOnly)
		}
		if e.Upkeep.LastRelease != want {
			t.Errorf("%s was last released on %v, but its entry says %q", e.Codec, release.Time, e.Upkeep.LastRelease)
		}
	}
	if entry(t, "gojay").Upkeep.Deprecated() == "" || entry(t, "msgpack").Upkeep.Deprecated() != "" {
		t.Error("gojay is not deprecated, or msgpack is")
	}
}

func TestALibraryThatHostileBytesKillHasAGuard(t *testing.T) {
	hardy := ProbedTrait{Probes: unit.HostileProbes()}
	for _, e := range All() {
		if e.Runs != OnRequest && !e.Has(hardy) && (e.Guard == "" || e.Guarded) {
			t.Errorf("%s fails a hostile probe; its entry needs a Guard that stops it", e.Codec)
		}
	}
}
