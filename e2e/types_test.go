package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"serbench/internal/randomdata"
	"serbench/internal/result"
)

const shop = `
-- go.mod --
module example.com/shop

go 1.21

require example.com/money v0.0.0

replace example.com/money => ./money
-- money/go.mod --
module example.com/money
-- money/money.go --
package money

type Amount struct{ Cents int64 }
-- internal/order/order.go --
package order

import (
	"errors"
	"fmt"

	"example.com/money"
)

func init() { fmt.Print("an init that prints") }

type Order struct {
	ID     int64 ´json:"id"´
	Total  money.Amount
	Lines  []line
	Parent *Order
	Secret string ´json:"-"´
	cache  int
}

type line struct{ SKU string }

type Job struct {
	N    int
	Hook struct{ Run func() }
}

type Page[T any] struct{ Items []T }

func Orders(n int) []*Order { return []*Order{{ID: 1, Secret: "s", cache: 2}, {ID: int64(n)}, {ID: 3}} }

func ring() Order {
	o := &Order{}
	o.Parent = o
	return *o
}

func Failing() ([]Order, error) { return nil, errors.New("no database") }

func Wrong() []int { return nil }
-- cmd/app/main.go --
package main // import "example.com/shop/cmd/app"

type event struct {
	Kind kind
	At   []*point
}

type kind string

const (
	created kind = "created"
	deleted kind = "deleted"
)

type point struct{ X, Y float32 }

func main() { panic("main was run") }
-- orders.jsonl --
{"id":1,"Lines":[{"SKU":"a","colour":"red"}]}
{"id":2,"coupon":null}
-- wrong.jsonl --
{"id":1}
{"id":"two"}
`

func TestAGoType(t *testing.T) {
	slow(t, "this builds every codec for a type with every kind of field")
	dir := enter(t, shop)
	check := unchanged(t, dir)
	const order = "./internal/order.Order"

	d := call{}.document(t, "check", order, "-count=50")
	wantSoundAdapters(t, d)
	if notes := strings.Join(d.Notes, "\n"); !d.Input.MadeUp ||
		strings.Count(notes, "cache (unexported)") != 1 || strings.Count(notes, `Secret (json:"-")`) != 1 {
		t.Errorf("input %+v, notes %q", d.Input, notes)
	}
	if out := (call{}).ok(t, "check", order, "-count=50"); strings.Contains(out.stderr, "building") {
		t.Errorf("an unchanged run built again:\n%s", out.stderr)
	}

	d = call{}.document(t, "check", order, "-codecs=json", "-data", "./internal/order.Orders")
	if wantStatus(t, d, "json", result.Exact, ""); d.Input.Records != 3 || !strings.Contains(d.Input.Values, "order.Orders") {
		t.Errorf("from a function: %+v", d.Input)
	}
	d = call{}.document(t, "check", order, "-codecs=json", "-data", "orders.jsonl")
	if d.Input.Records != 2 || !strings.Contains(strings.Join(d.Notes, ""), `"Lines[].colour", "coupon"`) {
		t.Errorf("from a file: %+v, %q", d.Input, d.Notes)
	}
	d = call{}.document(t, "check", "./internal/order.Job", "-codecs=json,gob,protobuf")
	wantStatus(t, d, "json", result.Unsupported, "Hook.Run: func() is a function")
	wantStatus(t, d, "protobuf", result.Unsupported, "Hook.Run")
	wantStatus(t, d, "gob", result.Failed, "no exported fields")

	if out := (call{}).ok(t, "schema", "./internal/order.Page[money.Amount]"); !strings.Contains(out.stdout, "Items []Amount") {
		t.Errorf("a generic type:\n%s", out.stdout)
	}
	for args, want := range map[string]string{
		order + " -data ./internal/order.ring":    "record 1: the value is cyclic: Parent.Parent",
		order + " -data ./internal/order.Failing": "no database",
		order + " -data ./internal/order.Wrong":   "is a func() []int; want func() []Order",
		order + " -data wrong.jsonl":              "wrong.jsonl:2: json: cannot unmarshal string",
		"./internal/order.Ordre":                  `has no type Ordre; did you mean "Order"?`,
		"./internal/order.Page":                   "is generic",
		"example.com/shop/nowhere.T":              "cannot load package",
	} {
		if out := (call{}).run(t, append([]string{"schema"}, strings.Fields(args)...)...); out.status != 2 || !strings.Contains(out.stderr, want) {
			t.Errorf("%s: %+v, want exit 2 and %s", args, out, want)
		}
	}
	check()

	// The edit changes no generated code, only what the compiled type does.
	args := []string{"check", order, "-codecs=json", "-data", "orders.jsonl"}
	before := row(t, call{}.document(t, args...), "json", "batch")
	write(t, "money/money.go", "package money\n\ntype Amount struct{ Cents int64 `json:\"c\"` }\n")
	if after := row(t, call{}.document(t, args...), "json", "batch"); after.TotalBytes != before.TotalBytes-2*int64(len("ents")) {
		t.Errorf("%d bytes before the edit, %d after", before.TotalBytes, after.TotalBytes)
	}
}

func TestAnUnexportedTypeInPackageMain(t *testing.T) {
	defer unchanged(t, enter(t, shop))()
	t.Chdir("cmd/app")
	keep := t.TempDir()
	d := call{}.document(t, "check", ".event", "-count=20", "-keep", keep, firstTen)
	for _, r := range d.Rows {
		if r.Status != result.Exact && r.Status != result.Equivalent {
			t.Errorf("%s is %s: %s", r.Codec, r.Status, r.Reason)
		}
	}
	if text := read(t, filepath.Join(keep, "encoded", "json.batch")); strings.Count(text, `"created"`)+strings.Count(text, `"deleted"`) != 20 {
		t.Errorf("the fakes don't use the declared constants: %s", text)
	}
	runTool(t, keep, "", "go", "build", "-overlay=overlay.json", "./worker/protobuf")
}

func TestWorkspacesAndVendoring(t *testing.T) {
	const model = "package model\n\nimport \"example.com/money\"\n\ntype T struct{ Price money.Amount }\n"
	const money = "package money\n\ntype Amount struct{ Cents any }\n"
	for name, archive := range map[string]string{
		"go.work": "-- go.work --\ngo 1.22\n\nuse ./app\n\nreplace example.com/money => ./money\n" +
			"-- app/go.mod --\nmodule app\n\ngo 1.22\n\nrequire example.com/money v1.0.0\n-- app/model.go --\n" + model +
			"-- money/go.mod --\nmodule example.com/money\n\ngo 1.22\n-- money/money.go --\n" + money,
		"vendor": "-- app/go.mod --\nmodule app\n\ngo 1.22\n\nrequire example.com/money v1.0.0\n-- app/model.go --\n" + model +
			"-- app/vendor/modules.txt --\n# example.com/money v1.0.0\n## explicit; go 1.22\nexample.com/money\n" +
			"-- app/vendor/example.com/money/money.go --\n" + money,
	} {
		t.Run(name, func(t *testing.T) {
			defer unchanged(t, enter(t, archive))()
			t.Chdir("app")
			t.Setenv("GOFLAGS", "-race") // which must not reach the worker
			d := call{}.document(t, "check", "app.T", "-count=5", "-codecs=json,protobuf")
			if wantSoundAdapters(t, d); len(d.Rows) < 4 || d.Environment.Settings["GOFLAGS"] != "" {
				t.Errorf("got %+v", d)
			}
		})
	}
}

// One published suite's json, gojson and jsoniter rows all ran easyjson's code. Here
// a field's MarshalJSON looks at who is calling it, and fails for a wrong caller.
func TestOnlyTheEasyjsonRowRunsEasyjson(t *testing.T) {
	enter(t, `
-- go.mod --
module spy

go 1.22
-- spy.go --
package spy

import (
	"errors"
	"runtime/debug"
	"strings"
)

type Record struct{ Inner struct{ Spy Spy } }

type Spy int

func (Spy) MarshalJSON() ([]byte, error) { return []byte("0"), caller() }

func (*Spy) UnmarshalJSON([]byte) error { return caller() }

func caller() error {
	if strings.Contains(string(debug.Stack()), "easyjson") {
		return errors.New("called by easyjson")
	}
	return nil
}

func One() Record { return Record{} }
`)
	d := call{}.document(t, "check", ".Record", "-data", ".One", "-codecs=json,gojson,jsoniter,easyjson")
	wantStatus(t, d, "easyjson", result.Failed, "called by easyjson")
	for _, codec := range []string{"json", "gojson", "jsoniter"} {
		wantStatus(t, d, codec, result.Exact, "")
	}
	if !slices.ContainsFunc(d.Notes, func(n string) bool { return strings.Contains(n, "spy.Spy.MarshalJSON") }) {
		t.Errorf("the type's own method is not noted: %q", d.Notes)
	}
}

// seeds returns the seeds for the property tests. SERBENCH_TEST_SEEDS asks for more.
func seeds() int {
	n := 1
	_, _ = fmt.Sscan(os.Getenv("SERBENCH_TEST_SEEDS"), &n)
	return n
}

func TestRandomGoTypes(t *testing.T) {
	slow(t, "this builds every codec for random types")
	enter(t, "-- go.mod --\nmodule random\n\ngo 1.26\n")
	for seed := range uint64(seeds()) {
		write(t, "types.go", randomdata.GoTypes(rand.New(rand.NewPCG(seed, 0)), "random", 25))
		if wantSoundAdapters(t, call{}.document(t, "check", ".All", "-count=50")); t.Failed() {
			t.Fatalf("seed %d:\n%s", seed, read(t, "types.go"))
		}
	}
}

func TestRandomSamples(t *testing.T) {
	slow(t, "this builds every codec for random samples")
	for seed := range uint64(seeds()) {
		rng := rand.New(rand.NewPCG(seed, 0))
		shapes := make([]func() string, 40)
		for i := range shapes {
			shapes[i] = randomdata.JSON(rng, 3)
		}
		var sample strings.Builder
		for range 30 {
			for i, shape := range shapes {
				fmt.Fprintf(&sample, `%c"shape%d":%s`, "{,"[min(i, 1)], i, shape())
			}
			sample.WriteString("}\n")
		}
		if wantSoundAdapters(t, call{stdin: sample.String()}.document(t, "check", "-")); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func TestRecordsThatAreNotStructs(t *testing.T) {
	slow(t, "this builds every codec for several types")
	for _, sample := range []string{"[1,2]\n[]", `{"a,b":[1],"":"x"}`, `[1,"a",null]`, `[{"a":1},null]`} {
		wantSoundAdapters(t, call{stdin: sample}.document(t, "check", "-"))
	}
}

func TestRealSamples(t *testing.T) {
	dir := filepath.Join(shared(t), "samples")
	for _, line := range strings.Split(strings.TrimSpace(read(t, filepath.Join(dir, "SOURCES.tsv"))), "\n")[1:] {
		f := strings.Split(line, "\t")
		t.Run(f[0], func(t *testing.T) {
			args := []string{"check", filepath.Join(dir, f[0])}
			if !exhaustive() {
				args = append(args, "-codecs=json,protobuf")
			}
			d := call{}.document(t, args...)
			if wantSoundAdapters(t, d); fmt.Sprint(d.Input.Records) != f[6] {
				t.Errorf("%d records, want %s", d.Input.Records, f[6])
			}
		})
	}
}

func TestRealTypes(t *testing.T) {
	slowest(t, "this downloads and compiles Kubernetes' API")
	dir := enter(t, "-- go.mod --\nmodule real\n\ngo 1.26\n")
	runTool(t, dir, "", "go", "get", "k8s.io/api/core/v1@v0.37.2", "github.com/google/go-github/v93/github@v93.0.0")
	for _, typ := range []string{"k8s.io/api/core/v1.Pod", "github.com/google/go-github/v93/github.Repository"} {
		wantSoundAdapters(t, call{}.document(t, "check", typ, "-count=40"))
	}
}

func TestATypeIsJudgedByWhatItsValuesHold(t *testing.T) {
	slow(t, "this builds workers for several types")
	enter(t, module+`
type block interface{ Kind() string }

type text struct{ Text string }

func (text) Kind() string { return "text" }

type Post struct {
	Text   string
	Main   block ´json:",omitempty"´
	Blocks []block
	ByName map[string]block
}

func Plain() []Post { return []Post{{Text: "a"}, {Blocks: []block{nil}}} }

func Rich() []Post { return []Post{{Blocks: []block{text{"a"}}}} }
`)
	d := call{}.document(t, "check", "./order.Post", "-data=./order.Plain", "-mode=message")
	wantSoundAdapters(t, d)
	for _, codec := range []string{"json", "msgp:safe", "gojay", "fastjson", "msgpack"} {
		if r := row(t, d, codec, "message"); r.Status != result.Exact && r.Status != result.Equivalent {
			t.Errorf("%s is %s: %s", codec, r.Status, r.Reason)
		}
	}
	if notes := strings.Join(d.Notes, " "); !strings.Contains(notes, "No record fills Main, ByName") {
		t.Error(notes)
	}
	out := call{}.ok(t, "check", "./order.Post", "-data=./order.Rich", "-mode=message", "-codecs=protobuf,msgp,gojay,easyjson", "-json")
	for _, codec := range []string{"protobuf", "msgp", "gojay"} {
		wantStatus(t, parse(t, out.stdout), codec, result.Unsupported, "Blocks[]")
	}
	if strings.Contains(out.stdout, "Serbench1") {
		t.Error(out.stdout)
	}
}

func TestAnInitThatBlocksIsNamed(t *testing.T) {
	enter(t, module)
	declare(t, "func init() { time.Sleep(time.Hour) }\ntype Order struct{ ID int }")
	for _, codec := range []string{"json", "easyjson"} {
		if out := (call{}).run(t, "check", "./order.Order", "-codecs", codec, "-timeout=1s"); out.status != 1 || !strings.Contains(out.stderr, "an init function") {
			t.Errorf("%s: %+v", codec, out)
		}
	}
}

func TestTheModulesGodebugApplies(t *testing.T) {
	enter(t, strings.Replace(module, "go 1.26", "go 1.26\ngodebug panicnil=1", 1)+`
type Order struct{ ID int }

func One() (o Order, err error) {
	defer func() { err, _ = recover().(error) }()
	panic(nil)
}
`)
	d := call{}.document(t, "check", "./order.Order", "-data=./order.One", "-codecs=json")
	if d.Environment.Settings["godebug"] != "panicnil=1" || d.Environment.Go != runtime.Version() {
		t.Errorf("got %+v", d.Environment)
	}
}
