package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// A change is two versions of the type Order.
type change struct{ row, before, after, why string }

func changesOfMeaning() []change {
	const status = "struct{ S Status }\ntype Status int\n"
	texts := func(last string) string {
		return status + `const (A Status = iota; B; C; D; E; F; G; H; I; J; K; L; M; N; O; P; Q; R; S; T; U; V; W; X; Y; Z)
func (s Status) MarshalText() ([]byte, error) { if s == Z { return []byte("` + last + `"), nil }; return []byte(strconv.Itoa(int(s))), nil }
func (s *Status) UnmarshalText(b []byte) error { if string(b) == "` + last + `" { *s = Z; return nil }; n, err := strconv.Atoi(string(b)); *s = Status(n); return err }`
	}
	return []change{
		{"json", status + "const (Open Status = iota; Paid; Refunded)", status + "const (Open Status = iota; Refunded; Paid)", "Paid was 1 and is now 2"},
		{"json", `struct{ From string ´json:"from"´; To string ´json:"to"´ }`, `struct{ From string ´json:"to"´; To string ´json:"from"´ }`, "From held"},
		{"json", "struct{ Tags []string }", "struct{ Tags [8]string }", "Tags could have any length"},
		{"json", texts("z"), texts("zed"), `parsing "z"`},
		{"json", "struct{ K Kind }\ntype Kind string\nconst (Big Kind = \"big\"; Small Kind = \"small\")", "struct{ K Kind }\ntype Kind string\nconst (Big Kind = \"large\"; Small Kind = \"small\")", `Big was "big"`},
		{"json", status + "const (Sum Status = iota; AggMax)", status + "const (Sum Status = iota; Mean; AggMax)", "AggMax was 1 and is now 2"},
		{"json", status + "const (Open Status = iota; Paid; Void)", status + "const (StatusOpen Status = iota; StatusVoid; StatusPaid)", "Paid was 1 and is now 2"},
		{"protobuf", `struct{ From string ´json:"from"´; To string ´json:"to"´ }`, `struct{ From string ´json:"to"´; To string ´json:"from"´ }`, "From held"},
	}
}

func TestASecondExportRefusesAChangeOfMeaning(t *testing.T) {
	slow(t, "this exports many versions of a type")
	enter(t, module)
	for i, c := range changesOfMeaning() {
		folder := fmt.Sprint("wire", i)
		declare(t, "type Order "+c.before)
		mustExport(t, c.row, folder)
		declare(t, "type Order "+c.after)
		wantRefusal(t, c.row, folder, c.why)
	}

	// Neither a constant at the end nor one that only counts them changes what is stored.
	declare(t, "type Order struct{ S Status }\ntype Status int\nconst (Open Status = iota; Paid; NumStatuses)")
	mustExport(t, "json", "appended")
	declare(t, "type Order struct{ S Status }\ntype Status int\nconst (Open Status = iota; Paid; Refunded; NumStatuses)")
	mustExport(t, "json", "appended")
	declare(t, "type Order struct{ S Status }\ntype Status int\nconst (Open Status = iota; Paid; Refunded Status = 50)")
	wantRefusal(t, "json", "appended", "-not-enums")
	mustExport(t, "json", "appended", "-not-enums=Status")
}

func TestTheGateRefusesAChangeOfMeaning(t *testing.T) {
	dir := enter(t, module)
	runTool(t, dir, "", "git", "init", "-q")
	for _, c := range changesOfMeaning()[:3] {
		declare(t, "type Order "+c.before)
		runTool(t, dir, "", "git", "add", ".")
		runTool(t, dir, "", "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "before")
		declare(t, "type Order "+c.after)
		out := call{}.run(t, "compare", "-rev=HEAD", "./order.Order", "-codecs=json", "-count=5", "-iterations=1", "-fail-over=500%")
		if out.status != 1 || !strings.Contains(strings.Join(strings.Fields(out.stdout), " "), c.why) {
			t.Errorf("want exit 1 and %q: %+v", c.why, out)
		}
	}
}

const printsBytes = `-- main.go --
package main

import (
	"encoding/json"
	"fmt"
	"reflect"

	"example.com/depot/order"
	"example.com/depot/wire"
)

// main fills every string of an order with its field's name, and prints what becomes of it.
func main() {
	var o, back order.Order
	for f, v := range reflect.ValueOf(&o).Elem().Fields() {
		v.SetString(f.Name)
	}
	data, err := wire.Marshal(&o)
	if err == nil {
		err = wire.Unmarshal(data, &back)
	}
	text, _ := json.Marshal(fmt.Sprint(back, err))
	fmt.Print(string(text))
}
`

func TestAStalePackageDoesNotWriteANewlyHiddenField(t *testing.T) {
	dir := enter(t, module+printsBytes)
	declare(t, "type Order struct{ ID, Card string }")
	goGet(t, dir, mustExport(t, "cbor:safe", "wire").stdout)
	declare(t, "type Order struct{ ID, Card string }\nfunc (o Order) MarshalJSON() ([]byte, error) { return json.Marshal(o.ID) }")
	if got := runTool(t, dir, "", "go", "run", "."); !strings.Contains(got, "go generate") || strings.Contains(got, "Card") {
		t.Errorf("Marshal gives %s", got)
	}

	// The package's test names the field and the two values.
	declare(t, `type Order struct{ ID string; Card string ´cbor:"card_number"´ }`)
	out, _ := exec.CommandContext(t.Context(), "go", "test", "-run=StillRead", "./wire").CombinedOutput()
	if !strings.Contains(string(out), `Card: got "text:", want "text:`) || len(out) > 1000 {
		t.Errorf("the test prints:\n%s", out)
	}
}

func TestAFieldThatTheBaselineWritesIsKeptOrRefused(t *testing.T) {
	dir := enter(t, module+printsBytes)
	if err := os.Mkdir("wire", 0o750); err != nil {
		t.Fatal(err)
	}
	declare(t, `type Order struct{ ID string; CSRF string ´json:"-" msgpack:"csrf"´ }`)
	wantRefusal(t, "msgp:safe", "wire", "would drop CSRF, which msgpack writes", "-baseline=msgpack")
	for _, c := range [][2]string{{"msgp:safe", `msg:"csrf"`}, {"vtproto", `serbench:"keep"`}} {
		declare(t, `type Order struct{ ID string; CSRF string ´json:"-" msgpack:"csrf" `+c[1]+`´ }`)
		if err := os.RemoveAll("wire"); err != nil {
			t.Fatal(err)
		}
		goGet(t, dir, mustExport(t, c[0], "wire", "-baseline=msgpack").stdout)
		if got := runTool(t, dir, "", "go", "run", "."); !strings.Contains(got, "{ID CSRF}") {
			t.Errorf("%s gives %s", c[0], got)
		}
	}
}

func TestGoGenerateKeepsTheBuildTags(t *testing.T) {
	dir := enter(t, module+`-- order/free.go --
//go:build !pro

package order

type Order struct{ ID int }
-- order/pro.go --
//go:build pro

package order

type Order struct{ ID, Seats int }
`)
	t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -tags=pro")
	mustExport(t, "json", "wire")
	t.Setenv("GOFLAGS", strings.TrimSuffix(os.Getenv("GOFLAGS"), " -tags=pro"))
	before := read(t, "wire/serbench.json")
	runTool(t, dir, "", "go", "generate", "./wire")
	if after := read(t, "wire/serbench.json"); after != before || !strings.Contains(after, "Seats") {
		t.Errorf("go generate has written:\n%s", after)
	}
}

func TestFoldersOfVersion3StillOpen(t *testing.T) {
	slow(t, "this exports every folder of the fixture")
	dir := enterArchive(t, "export-a9130c0.zip")
	folders, err := os.ReadDir("wire")
	if err != nil {
		t.Fatal(err)
	}
	var printed string
	for _, f := range folders {
		var manifest struct{ Codec string }
		if err := json.Unmarshal([]byte(read(t, "wire/"+f.Name()+"/serbench.json")), &manifest); err != nil {
			t.Fatal(err)
		}
		out := mustExport(t, manifest.Codec, "wire/"+f.Name())
		if printed += out.stdout; strings.HasSuffix(manifest.Codec, "dict") && !strings.Contains(out.stderr, "trained by an earlier release") {
			t.Errorf("no warning of the old dictionary: %s", out.stderr)
		}
	}
	goGet(t, dir, printed)
	if misread := runTool(t, dir, "", "go", "run", "."); misread != "" {
		t.Errorf("stored bytes are misread:\n%s", misread)
	}
	runTool(t, dir, "", "go", "test", "-vet=off", "-ldflags=-s", "./wire/parquetzstd", "./wire/arrow", "./wire/jsonzstddict")
	mustExport(t, "arrow", "wire/arrow", "-check")
}
