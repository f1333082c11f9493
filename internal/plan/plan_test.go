package plan

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"serbench/internal/catalog"
	"serbench/internal/input"
	"serbench/worker/bench"
	"serbench/worker/unit"
)

// entries is a part of the catalog, so that a new library changes no test here.
func entries() []catalog.Entry {
	return slices.DeleteFunc(catalog.All(), func(e catalog.Entry) bool {
		return !slices.Contains(strings.Fields("json json:safe json:reuse gob gob:safe arrow"), e.Name())
	})
}

func codecs(names ...string) (all []unit.Codec) {
	for _, name := range names {
		all = append(all, unit.ParseCodec(name))
	}
	return all
}

func modes(m ...unit.Mode) []unit.Mode { return m }

func newPlan(t *testing.T, c Config, defaults input.Defaults) Plan {
	t.Helper()
	if defaults.Modes == nil {
		defaults.Modes = modes(bench.Message)
	}
	p, err := New(c, defaults, entries())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// describe lists a plan's rows by mode.
func describe(p Plan) string {
	var words []string
	for _, mode := range p.Modes {
		words = append(words, "["+string(mode)+"]")
		for _, t := range p.Tasks() {
			if t.Mode == mode {
				words = append(words, t.Choice().String())
			}
		}
	}
	return strings.Join(words, " ")
}

func TestTasks(t *testing.T) {
	files, xz := modes(bench.File), []unit.Compression{unit.None, "xz"}
	for name, c := range map[string]struct {
		config   Config
		defaults input.Defaults
		want     string
	}{
		"by default":              {want: "[message] json json:safe gob gob:safe"},
		"named":                   {config: Config{Codecs: codecs("gob", "json:reuse")}, want: "[message] json:reuse gob"},
		"all and one more":        {config: Config{AllCodecs: true, Codecs: codecs("json:reuse")}, want: "[message] json json:safe json:reuse gob gob:safe"},
		"reuse asked for":         {config: Config{Codecs: codecs("json", "gob"), Reuse: new(true)}, want: "[message] json json:reuse gob"},
		"reuse by default":        {defaults: input.Defaults{Reuse: true}, want: "[message] json json:safe json:reuse gob gob:safe"},
		"reuse turned off":        {Config{Reuse: new(false)}, input.Defaults{Reuse: true}, "[message] json json:safe gob gob:safe"},
		"names overrule reuse":    {Config{Codecs: codecs("json")}, input.Defaults{Reuse: true}, "[message] json"},
		"no reuse row for files":  {config: Config{Codecs: codecs("json"), Reuse: new(true), Modes: files}, want: "[file] json json+lz4 json+zstd json+gzip"},
		"a table brings its mode": {config: Config{Codecs: codecs("arrow")}, want: "[message] [file] arrow arrow+zstd"},
		"Redis skipped":           {Config{Codecs: codecs("gob"), SkipRedis: true}, input.Defaults{Modes: modes(bench.Redis, bench.Batch)}, "[batch] gob"},
		"files compared": {
			defaults: input.Defaults{Modes: files, CompareFiles: true},
			want:     "[file] json json+lz4 json+zstd json+zstd-fastest json+gzip json+brotli json+xz arrow",
		},
		"a baseline is added":         {config: Config{Codecs: codecs("json"), Baseline: unit.ParseChoice("gob")}, want: "[message] json gob"},
		"with its compression":        {config: Config{Baseline: unit.ParseChoice("gob+lz4")}, want: "[message] json json:safe gob gob+lz4 gob:safe gob:safe+lz4"},
		"or its lack of one":          {config: Config{Codecs: codecs("json"), Compressions: xz[1:], Baseline: unit.ParseChoice("gob")}, want: "[message] json+xz gob gob+xz"},
		"a table skips what it lacks": {Config{Compressions: xz}, input.Defaults{Modes: files, CompareFiles: true}, "[file] json json+xz arrow"},
		"unless both are named":       {config: Config{Codecs: codecs("arrow"), Compressions: xz, Modes: files}, want: "[file] arrow arrow+xz"},
	} {
		if got := describe(newPlan(t, c.config, c.defaults)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestTheImpossibleIsRefused(t *testing.T) {
	for want, c := range map[string]Config{
		"arrow does not run in -mode batch":     {Codecs: codecs("arrow"), Modes: modes(bench.Batch)},
		"json:reuse does not run in -mode file": {Codecs: codecs("json:reuse"), Modes: modes(bench.File)},
		"arrow compresses its own files":        {Baseline: unit.ParseChoice("arrow+xz")},
		"no mode is left":                       {Modes: modes(bench.Redis), SkipRedis: true},
	} {
		if _, err := New(c, input.Defaults{}, entries()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestATableCompressesItself(t *testing.T) {
	p := newPlan(t, Config{Codecs: codecs("arrow"), Compressions: []unit.Compression{"zstd", "xz"}}, input.Defaults{})
	tasks := p.Tasks()
	if len(p.Compressors()) > 0 || tasks[0].Refusal() != "" || !strings.Contains(tasks[1].Refusal(), "with none, lz4, zstd") {
		t.Errorf("it links %v, and refuses with %q and %q", p.Compressors(), tasks[0].Refusal(), tasks[1].Refusal())
	}
}

func TestWhatIsOnTrialAndWhatIsProbed(t *testing.T) {
	p := newPlan(t, Config{Reuse: new(true)}, input.Defaults{})
	if got := fmt.Sprint(p.OnTrial(), p.Without(unit.ParseCodec("json:safe")).Probed()); got != "[json:safe] [json gob gob:safe]" {
		t.Errorf("by default: %s", got)
	}
	p = newPlan(t, Config{Codecs: codecs("json:safe", "json:reuse")}, input.Defaults{})
	if got := fmt.Sprint(p.OnTrial(), p.Probed()); got != "[] [json:safe json:reuse]" {
		t.Errorf("named: %s", got)
	}
}

func TestKeptFilesNeverClash(t *testing.T) {
	c := Config{Codecs: codecs("json", "json:safe", "arrow"), Modes: modes(bench.Batch, bench.File), Compressions: []unit.Compression{unit.None, "zstd"}}
	got := slices.Sorted(maps.Values(newPlan(t, c, input.Defaults{}).KeptFiles("")))
	want := strings.Fields(filepath.FromSlash(`encoded/json-safe.batch encoded/json-safe.batch.zstd encoded/json.batch encoded/json.batch.zstd
		records.arrow records.json-safe.none.jsonl records.json-safe.zstd.jsonl.zst records.jsonl records.jsonl.zst records.zstd.arrow`))
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestALibraryStaysInOneLaneAndLanesAreEven(t *testing.T) {
	var units []unit.Unit
	for _, c := range codecs("a", "a:safe", "b", "c", "a:reuse", "c:safe") {
		units = append(units, unit.Unit{Codec: c})
	}
	want := [][]unit.Unit{{units[0], units[1], units[4]}, {units[2], units[3], units[5]}}
	if got := Lanes(units, 2); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v", got)
	}
}

func TestWeighingKeepsToWhatWasNamed(t *testing.T) {
	weigh := modes(bench.Message, bench.File)
	p := newPlan(t, Config{Weigh: weigh, Codecs: codecs("gob")}, input.Defaults{})
	if got := describe(p); got != "[message] gob gob+s2-dict gob+zstd gob+zstd-dict [file] gob gob+zstd" || p.Screens() {
		t.Errorf("got %s", got)
	}
	if p.MayScreen(unit.ParseChoice("gob"), bench.Message) || !p.MayScreen(unit.ParseChoice("gob+zstd"), bench.Message) {
		t.Error("only a row that nobody asked for may lose rounds")
	}
	if got := describe(newPlan(t, Config{Weigh: weigh, Codecs: codecs("gob"), Modes: modes(bench.Batch)}, input.Defaults{})); got != "[batch] gob" {
		t.Errorf("got %s", got)
	}
	if _, err := New(Config{Modes: modes(bench.File), Compressions: []unit.Compression{unit.ZstdDictionary}}, input.Defaults{}, entries()); err == nil {
		t.Error("a file is given a dictionary")
	}
}

func TestAWorkloadsComparisonKeepsItsRounds(t *testing.T) {
	p := newPlan(t, Config{}, input.Defaults{})
	for mode, want := range map[unit.Mode]bool{bench.Message: false, bench.File: false, bench.Batch: true, bench.Redis: true, bench.RedisBatch: true} {
		if p.MayScreen(unit.ParseChoice("json:safe"), mode) != want || p.MayScreen(unit.ParseChoice("gob"), mode) {
			t.Errorf("in %s a variant may lose rounds: %v; and a plain row never", mode, want)
		}
	}
}
