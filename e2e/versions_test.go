package e2e

import (
	"fmt"
	"go/version"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"serbench"
	"serbench/internal/result"
	"serbench/worker/bench"
)

const msgpackModule = "github.com/vmihailenco/msgpack/v5"

// Since v5.4.0, msgpack takes a struct with no exported fields for empty, and omits the address.
const visits = `
-- go.mod --
module example.com/depot

go 1.21
-- order/order.go --
package order

import "net/netip"

type Order struct {
	From netip.Addr ´msgpack:"from,omitempty"´
}

func Orders() []Order { return []Order{{netip.MustParseAddr("192.0.2.1")}} }
-- wire/wire.go --
package wire

import "github.com/vmihailenco/msgpack/v5"

var Marshal, Unmarshal = msgpack.Marshal, msgpack.Unmarshal
`

func TestTheUsersVersionsAreMeasured(t *testing.T) {
	dir := enter(t, visits)
	runTool(t, dir, "", "go", "get", msgpackModule+"@v5.3.5")
	want := func(status result.Status, version string) {
		t.Helper()
		defer unchanged(t, dir)()
		d := call{}.document(t, "check", "./order.Order", "-data=./order.Orders", "-codecs=msgpack,ours=./wire", "-mode=message")
		wantStatus(t, d, "msgpack", status, "")
		wantStatus(t, d, "ours", status, "")
		if r := row(t, d, "msgpack", bench.Message); r.LibraryVersion != version || r.Upgrades != nil {
			t.Errorf("got %+v, want %s", r, version)
		}
	}
	want(result.Exact, "v5.3.5")
	if d := (call{stdin: `{"a":1}`}).document(t, "check", "-", "-codecs=msgpack"); d.Rows[0].LibraryVersion != "v5.3.5" {
		t.Errorf("a sample is measured with %s", d.Rows[0].LibraryVersion)
	}

	commit(t)
	runTool(t, dir, "", "go", "get", msgpackModule+"@v5.4.1")
	out := gate(t, "./order.Order", "-data=./order.Orders", "-codecs=msgpack")
	if out.status != 1 || !strings.Contains(out.stdout, "now drops the value of From") || !strings.Contains(out.stdout, "went from v5.3.5 to v5.4.1") {
		t.Errorf("across the upgrade: %+v", out)
	}

	runTool(t, dir, "", "go", "mod", "edit", "-replace="+msgpackModule+"="+msgpackModule+"@v5.3.5")
	want(result.Exact, "v5.3.5")
}

func TestAnUpgradeAffectsOnlyTheCodecThatNeedsIt(t *testing.T) {
	const protobuf, cbor = "google.golang.org/protobuf", "github.com/fxamacker/cbor/v2"
	dir := enter(t, strings.Replace(module, "1.26", "1.21", 1)+"type Order struct{ ID int64 }\n")
	runTool(t, dir, "", "go", "get", protobuf+"@v1.28.1", cbor+"@v2.4.0")
	d := call{}.document(t, "./order.Order", "-codecs=protobuf,vtproto,cbor,cbor:safe", "-baseline=protobuf", "-mode=message", "-count=5", "-iterations=1", "-output", t.TempDir())

	// vtprotobuf's go.mod asks for a later protobuf, and cbor:safe sets an option that v2.4.0 lacks.
	for codec, get := range map[string]string{"protobuf": "", "cbor": "", "vtproto": "github.com/planetscale/vtprotobuf", "cbor:safe": cbor} {
		r := row(t, d, codec, bench.Message)
		var got []string
		for _, u := range r.Upgrades {
			got = append(got, fmt.Sprintf("go: upgraded %s %s => %s", u.Module, u.From, u.To))
		}
		if want := upgradesByGoGet(t, get); r.Rounds() != 1 || !slices.Equal(got, want) {
			t.Errorf("%s is %s (%s) with %q, but go get says %q", codec, r.Status, r.Reason, got, want)
		}
	}
	for codec, want := range map[string]string{"protobuf": "v1.28.1", "cbor": "v2.4.0", "cbor:safe": pinned(t, cbor)} {
		if got := row(t, d, codec, bench.Message).LibraryVersion; got != want {
			t.Errorf("%s was built at %s, want %s", codec, got, want)
		}
	}
	if why := d.Advice[0].Why; !strings.Contains(why, protobuf+" v1.28.1") {
		t.Errorf("the advice does not name the baseline's version: %s", why)
	}
	if out := (call{}).run(t, "check", "./order.Order", "-codecs=cbor:safe", "-fail-on-loss"); out.status != 1 || !strings.Contains(out.stderr, "could not be checked with your") {
		t.Errorf("a gate vouches for a version that it did not build: %+v", out)
	}
	if out := mustExport(t, "vtproto", "wire").stdout; !strings.Contains(out, "will raise "+protobuf+" from v1.28.1") {
		t.Error(out)
	}
}

// upgradesByGoGet returns what the go command raises in a copy of the current go.mod.
func upgradesByGoGet(t *testing.T, module string) (lines []string) {
	t.Helper()
	if module == "" {
		return nil
	}
	dir := t.TempDir()
	write(t, dir+"/go.mod", read(t, "go.mod"))
	for line := range strings.Lines(runTool(t, dir, "", "sh", "-c", `go get "$0" 2>&1`, module+"@"+pinned(t, module))) {
		if strings.HasPrefix(line, "go: upgraded") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	slices.Sort(lines)
	return lines
}

func TestAMessageIsThatOfTheUsersVersion(t *testing.T) {
	slow(t, "this downloads and compiles gRPC")
	const collector = "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	dir := enter(t, module)
	runTool(t, dir, "", "go", "get", collector+"@v1.7.0")
	if schema := (call{}).ok(t, "schema", collector+".ExportTraceServiceRequest").stdout; strings.Contains(schema, "strindex") {
		t.Errorf("the message is of a later version:\n%s", schema)
	}
	d := call{}.document(t, "check", collector+".ExportTraceServiceRequest", "-codecs=protobuf,vtproto", "-count=20")
	wantStatus(t, d, "vtproto", result.Exact, "")
}

func TestJSONv2IsTheStandardLibrarysWhereGoHasIt(t *testing.T) {
	want := "github.com/go-json-experiment/json"
	if version.Compare(runtime.Version(), "go1.27") >= 0 {
		want = "encoding/json/v2"
	}
	dir := enter(t, module+"type Order struct{ ID int }\n")
	d := call{}.document(t, "check", "./order.Order", "-codecs=jsonv2,jsonv2:safe,jsonv2:compat")
	for _, r := range d.Rows {
		if r.Library != want || r.Status != result.Exact {
			t.Errorf("got %+v, want %s", r, want)
		}
	}
	if out := mustExport(t, "jsonv2:safe", "wire").stdout; strings.Contains(out, "go get") {
		goGet(t, dir, out)
	}
	if imports := runTool(t, dir, "", "go", "list", "-f", "{{.Imports}}", "./wire"); !slices.Contains(strings.Fields(strings.Trim(imports, "[]\n")), want) {
		t.Errorf("the export imports %s", imports)
	}
	runTool(t, dir, "", "go", "test", "./wire")
}

// SERBENCH_TEST_NEWER_GO names a later release of Go than the one that runs the tests.
func TestANewerGoThanSerbenchs(t *testing.T) {
	newer := os.Getenv("SERBENCH_TEST_NEWER_GO")
	if newer == "" {
		t.Skip("SERBENCH_TEST_NEWER_GO is not set")
	}
	t.Setenv("GOTOOLCHAIN", newer)
	if out := (call{}).run(t, "check", "-codecs=json"); out.status != 2 || !strings.Contains(out.stderr, "rebuild serbench") {
		t.Errorf("got %+v", out)
	}
}

func TestAnEditToAVendoredLibraryIsMeasured(t *testing.T) {
	dir := enter(t, visits)
	runTool(t, dir, "", "go", "get", msgpackModule+"@v5.3.5")
	runTool(t, dir, "", "go", "mod", "vendor")
	commit(t)
	const types = "vendor/" + msgpackModule + "/types.go"
	write(t, types, strings.Replace(read(t, types), `defaultStructTag = "msgpack"`, `defaultStructTag = "other"`, 1))
	if out := gate(t, "./order.Order", "-data=./order.Orders", "-codecs=msgpack"); out.status != 1 || !strings.Contains(out.stdout, "misreads") {
		t.Errorf("got %+v", out)
	}
}

// Workers are built with the user's versions, so their code may need nothing newer than these.
func TestWorkersCompileWithOldLibraries(t *testing.T) {
	slow(t, "this downloads and compiles old versions of several libraries")
	dir := t.TempDir()
	if err := os.CopyFS(dir, serbench.Sources()); err != nil {
		t.Fatal(err)
	}
	for _, old := range []string{
		"google.golang.org/protobuf@v1.28.1", "github.com/redis/go-redis/v9@v9.0.0", "github.com/brianvoe/gofakeit/v7@v7.1.2",
		"github.com/klauspost/compress@v1.15.15", "github.com/fxamacker/cbor/v2@v2.4.0", msgpackModule + "@v5.3.5",
	} {
		path, _, _ := strings.Cut(old, "@")
		runTool(t, dir, "", "go", "mod", "edit", "-replace="+path+"="+old)
	}
	packages := "worker worker/records/... worker/bench/redis support/compress/zstd support/compress/s2 support/adapter/cbor support/adapter/msgpack support/adapter/msgpackcompat"
	runTool(t, dir, "", "go", strings.Fields("build -mod=mod ./"+strings.ReplaceAll(packages, " ", " ./"))...)
}
