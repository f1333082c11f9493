package e2e

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"serbench/internal/result"
)

// storeModule has a type of each kind that a main function could not name, and two programs that declare one flag.
const storeModule = `
-- go.mod --
module example.com/shop

go 1.21
-- order/order.go --
package order

import (
	"encoding/json"
	"errors"
	"io"

	"example.com/shop/order/internal/wire"
)

type Line struct {
	SKU  string ´json:"sku"´
	Gift bool   ´json:"gift,omitempty"´
}

type Lines struct{ All []Line }

func (l Lines) MarshalJSON() ([]byte, error)     { return json.Marshal(l.All) }
func (l *Lines) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &l.All) }

type Order struct {
	ID    int64  ´json:"id"´
	Note  string ´json:"note"´
	Lines Lines  ´json:"lines"´
}

func Save(o Order) []byte { return wire.Encode(o) }

func Load(r io.Reader) (o Order, isSyntax bool, err error) {
	err = json.NewDecoder(r).Decode(&o)
	var syntax *json.SyntaxError
	return o, errors.As(err, &syntax), err
}
-- order/order_test.go --
package order

import (
	"bytes"
	"strings"
	"testing"
)

func TestRoundTrip(t *testing.T) {
	data := Save(Order{ID: 1, Note: "<sesame>", Lines: Lines{[]Line{{SKU: "a"}}}})
	if string(data) != ´{"id":1,"note":"\u003csesame\u003e","lines":[{"sku":"a"}]}´ {
		t.Fatalf("got %s", data)
	}
	if _, _, err := Load(bytes.NewReader(data)); err != nil {
		t.Fatal(err)
	}
	if _, isSyntax, _ := Load(strings.NewReader("{]")); !isSyntax {
		t.Fatal("no syntax error")
	}
}

func TestAlreadyBroken(t *testing.T) { t.Fatal("as before") }
-- order/internal/wire/wire.go --
package wire

import "encoding/json"

type header struct{ Version int }

func Encode(v any) []byte {
	json.Marshal(header{})
	data, _ := json.Marshal(v)
	return data
}
-- cmd/a/main.go --
package main

import (
	"encoding/json"
	"flag"
)

var port = flag.Int("port", 0, "")

func main() {
	type config struct{ Next *config }
	json.Unmarshal(nil, new(config))
}
-- cmd/b/main.go --
package main

import (
	"encoding/json"
	"flag"
)

var port = flag.Int("port", 0, "")

type reply struct{ OK bool }

// A level can be written, but not read.
type level int

func (level) MarshalText() ([]byte, error) { return []byte("low"), nil }

func main() {
	json.Marshal([]struct{ R reply }{})
	json.Marshal(level(0))
	var last []*int
	for i := 0; i < 2; i++ {
		last = append(last, &i)
	}
	print(*last[0])
}
`

func decode[T any](t *testing.T, text string) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return v
}

func edit(t *testing.T, name, from, to string) {
	t.Helper()
	if text := read(t, name); strings.Contains(text, from) {
		write(t, name, strings.Replace(text, from, to, 1))
	} else {
		t.Fatalf("no %q in %s", from, name)
	}
}

func TestAWholeModuleIsChecked(t *testing.T) {
	dir := enter(t, storeModule+"-- broken/broken.go --\npackage broken\nvar _ int = \"\"\n")
	wantUntouched := unchanged(t, dir)
	out := call{}.run(t, "check", "./...", "-codecs=gojson", "-json")
	wantUntouched()
	m := decode[result.Module](t, out.stdout)
	if out.status != 1 || len(m.NotChecked) != 1 || !strings.Contains(m.NotChecked[0].Reason, "shop/broken does not compile") || m.CheckedCalls != m.Calls {
		t.Errorf("exit %d, with %+v", out.status, m.Coverage)
	}
	var names []string
	for _, typ := range m.Types {
		names = append(names, result.ShortName(typ.Name))
		found := typ.Rows[1].Findings
		if strings.HasSuffix(typ.Name, ".Order") && (!slices.Equal(typ.CallSites, []string{"order/order.go:27", "order/order.go:30"}) || !found.Has("tested-error") || !found.Has("delegated")) {
			t.Errorf("got %+v", typ)
		}
	}
	if want := strings.Fields("[]b.main.struct []order.Line a.main.config b.level order.Order wire.header"); !slices.Equal(slices.Sorted(slices.Values(names)), want) {
		t.Errorf("the types are %q", names)
	}
}

func TestAWholeModuleIsGated(t *testing.T) {
	enter(t, storeModule)
	commit(t)
	wantExit := func(status int, wants ...string) {
		t.Helper()
		out := call{}.run(t, "compare", "-rev=HEAD", "./...")
		for _, want := range wants {
			if out.status != status || !strings.Contains(strings.Join(strings.Fields(out.stdout), " "), want) {
				t.Errorf("no exit %d and %q in %+v", status, want, out)
			}
		}
	}
	edit(t, "order/order.go", "Lines Lines ", "Added int\nLines Lines ")
	wantExit(0, "Pass")
	edit(t, "order/order.go", `json:"note"`, `json:"comment"`)
	edit(t, "cmd/b/main.go", "OK bool", "Done bool")
	edit(t, "cmd/b/main.go", `"low"`, `"LOW"`)
	wantExit(1, "New code writes LOW where old code wrote low", "order.Order: New code misreads old bytes: Note held", "no longer writes [].R.OK")
	write(t, result.AcceptedFile, "example.com/shop/order.Order Note  the clients have moved\n[]example.com/shop/cmd/b.main.struct [].R.OK\nexample.com/shop/cmd/b.level (record)\n")
	wantExit(0, "every breaking change is accepted")

	commit(t)
	edit(t, "order/order.go", `json:"comment"`, `json:"remark"`)
	wantExit(1, "Fail: 1 breaking change") // the old line accepts nothing new
}

func TestASwapIsCheckedTestedAndApplied(t *testing.T) {
	dir, patch := enter(t, storeModule), t.TempDir()+"/json.patch"
	commit(t)
	wantUntouched := unchanged(t, dir)
	out := call{}.ok(t, "swap", "-to=jsonv2", "-test", "-json", "-patch", patch)
	wantUntouched()
	s := decode[result.Swap](t, out.stdout)
	c := s.Candidates[0]
	i := slices.IndexFunc(c.Options, func(o result.Option) bool { return o.Name == "OmitEmptyWithLegacySemantics" })
	if !c.Safe || i < 0 || !strings.Contains(strings.Join(c.Options[i].Fields, " "), "Gift") || c.Time == nil {
		t.Errorf("got %+v", c)
	}
	if slices.ContainsFunc(c.Options, func(o result.Option) bool { return o.Name == "FormatDurationAsNano" }) {
		t.Errorf("an option is set that nothing needs: %+v", c.Options)
	}
	if s.Observed == 0 || s.RealTypes == 0 || !strings.Contains(strings.Join(s.Notes, " "), "TestAlreadyBroken") || strings.Contains(out.stdout, "sesame") {
		t.Errorf("got %s", out.stdout)
	}

	git(t, "apply", patch)
	if unformatted := runTool(t, dir, "", "gofmt", "-l", "."); unformatted != "" {
		t.Errorf("not formatted: %s", unformatted)
	}
	runTool(t, dir, "", "go", "mod", "tidy", "-diff")
	runTool(t, dir, "", "go", "vet", "./...")
	if mod := read(t, "go.mod"); !strings.Contains(mod, "godebug default=go1.21") || runTool(t, dir, "", "sh", "-c", "go run ./cmd/b 2>&1") != "2" {
		t.Errorf("the higher go line has changed the program:\n%s", mod)
	}
	for _, tags := range []string{"-tags=", "-tags=stdjson"} {
		runTool(t, dir, "", "go", "test", tags, "-skip=AlreadyBroken", "./order")
		if deps := runTool(t, dir, "", "go", "list", tags, "-deps", "./order"); strings.Contains(deps, "go-json-experiment") != (tags == "-tags=") || strings.Contains(deps, "serbench") {
			t.Errorf("with %s, it imports %s", tags, deps)
		}
	}
}

func TestAnUnsafeSwapSaysWhatBreaks(t *testing.T) {
	enter(t, `
-- go.mod --
module example.com/gauge

go 1.24
-- gauge.go --
package gauge

import "encoding/json"

type Gauge struct{ Max float32 }

func Parse(data []byte) (g Gauge) {
	json.Unmarshal(data, &g)
	return g
}
-- gauge_test.go --
package gauge

import "testing"

func TestSmall(t *testing.T) {
	if g := Parse([]byte(´{"Max":7.038531e-26}´)); g.Max != 7.038531e-26 {
		t.Errorf("got %v", g.Max)
	}
}
`)
	out := call{}.run(t, "swap", "-to=gojson", "-test")
	for _, want := range []string{"not safe", "TestSmall now fails: gauge_test.go:7:", "gauge.go:8: gojson reads another value for gauge.Gauge.Max"} {
		if out.status != 1 || !strings.Contains(out.stdout, want) {
			t.Errorf("no %q in %+v", want, out)
		}
	}

	write(t, "gauge.go", "package gauge\n")
	if err := os.Remove("gauge_test.go"); err != nil {
		t.Fatal(err)
	}
	if out := (call{}).run(t, "swap"); out.status != 2 || !strings.Contains(out.stderr, "never call encoding/json") {
		t.Errorf("got %+v", out)
	}
}

func TestAnUpgradeOfGoIsCheckedLikeASwap(t *testing.T) {
	newer := os.Getenv("SERBENCH_TEST_NEWER_GO")
	if newer == "" {
		t.Skip("SERBENCH_TEST_NEWER_GO is not set")
	}
	enter(t, storeModule)
	s := decode[result.Swap](t, call{}.run(t, "swap", "./order/...", "-to", newer, "-json").stdout)
	if c := s.Candidates[0]; c.Error != "" || c.Time == nil || s.CheckedTypes != 3 || s.Chosen != "" {
		t.Errorf("got %+v", s)
	}
}

func TestAMapIsAnInput(t *testing.T) {
	d := call{stdin: `{"a":1,"b":["x"]} {"c":9007199254740993}`}.document(t, "check", "map[string]any", "-data=-", "-codecs=json", "-mode=message")
	if wantStatus(t, d, "json", result.Lossy, "number-precision"); d.Input.Records != 2 {
		t.Errorf("got %+v", d.Input)
	}
}
