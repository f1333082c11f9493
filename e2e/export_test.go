package e2e

import (
	"archive/zip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"serbench/internal/catalog"
)

const depot = `
-- go.mod --
module example.com/depot

go 1.26
-- order/order.go --
package order

import "time"

type Order struct {
	ID int64
	// more
	Note   string
	Lines  []Line
	Counts map[string]int32
	Placed time.Time
}

type Line struct {
	SKU   string
	Price *float64
}
`

// goGet runs the go get lines that exports printed.
func goGet(t *testing.T, dir, printed string) {
	t.Helper()
	args := []string{"get"}
	for line := range strings.Lines(printed) {
		if packages, ok := strings.CutPrefix(line, "go get "); ok {
			args = append(args, strings.Fields(packages)...)
		}
	}
	runTool(t, dir, "", "go", args...)
}

// enterReleased moves into a module that holds what a release exported, for every codec that
// it had. Its main program reports on the bytes that those packages wrote.
func enterReleased(t *testing.T) string { return enterArchive(t, "export-133e44d.zip") }

func enterArchive(t *testing.T, name string) string {
	t.Helper()
	archive, err := zip.OpenReader("testdata/released/" + name)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	dir := enter(t, "")
	if err := os.CopyFS(dir, archive); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestEveryCodecExportsAndReadsWhatWasReleased(t *testing.T) {
	slow(t, "this exports every codec")
	dir := enterReleased(t)
	var printed string
	var all []fuzzed
	var formats, tested []string // the folders whose own tests are run
	for _, e := range catalog.All() {
		if e.Adapter.IsPlain && e.Codec.Library != "msgp" && e.Codec.Library != "vtproto" {
			continue // it differs from the plain row's export as theirs do
		}
		f := fuzzed{row: e.Name(), folder: folderOf(e.Name()), value: "order.Stored()", chain: "chain"}
		if _, err := os.Stat(f.folder); err != nil && e.Codec.Variant != "" && e.Codec.Library != "msgp" && !exhaustive() {
			continue // a variant that was not released
		}
		if e.IsTable() {
			f.chain = "nil"
		}
		printed += call{}.ok(t, "export", "-codec", f.row, "./order.Order", "-output", f.folder).stdout
		if all = append(all, f); exhaustive() || !slices.Contains(formats, e.Format.Name) {
			formats, tested = append(formats, e.Format.Name), append(tested, "./"+f.folder)
		}
	}
	goGet(t, dir, printed)
	runTool(t, dir, "", "go", "vet", "./...")
	if misread := runTool(t, dir, "", "go", "run", "."); misread != "" {
		t.Errorf("stored bytes are misread:\n%s", misread)
	}
	out := runTool(t, dir, "", "go", append([]string{"test", "-v", "-vet=off", "-ldflags=-s", "-bench=.", "-benchtime=1x"}, tested...)...)
	if passed := strings.Count(out, "--- PASS: TestRoundTrip"); passed != len(tested) || strings.Count(out, "ns/op") != 2*len(tested) {
		t.Errorf("%d of %d tests passed:\n%s", passed, len(tested), out)
	}
	if deps := runTool(t, dir, "", "go", "list", "-deps", "-test", "./..."); strings.Contains(deps, "serbench") {
		t.Errorf("the packages depend on serbench:\n%s", deps)
	}
	for _, f := range all {
		text := read(t, f.folder+"/api.go") + read(t, f.folder+"/codec.go")
		if strings.Contains(text, "Reuse") != strings.HasSuffix(f.row, ":reuse") || strings.Contains(text, "UseStdJSON") {
			t.Errorf("%s has what only a benchmark needs:\n%s", f.row, text)
		}
	}
	fuzz(t, dir, `import "example.com/depot/order"
func chain(depth int) (o order.Order, err error) {
	if depth > 2000 {
		return o, os.ErrInvalid // some encoders take the square of it
	}
	for range depth {
		o.Extra = []any{o.Extra}
	}
	return o, nil
}`, all)
}

func TestASampleExportsItsTypeButNotItsValues(t *testing.T) {
	enter(t, "-- s.json --\n"+`{"name":"Confidential","tags":[{"n":1}],"extra":[1,"x"]}`)
	goGet(t, "wire", call{}.ok(t, "export", "-codec=protobuf", "s.json", "-output=wire").stdout)
	if out := runTool(t, "wire", "", "go", "test", "-v", "./..."); !strings.Contains(out, "--- PASS: TestRoundTrip") {
		t.Error(out)
	}
	if samples := read(t, "wire/testdata/stored/0001.json"); strings.Contains(samples, "Confidential") || !strings.Contains(samples, "Name name") {
		t.Errorf("the test's values are %s", samples)
	}
}

func TestStoredBytesOutliveAChangeOfTheType(t *testing.T) {
	slow(t, "this exports many versions of a type")
	dir := enter(t, depot+`
-- main.go --
package main

import (
	"fmt"
	"os"

	"example.com/depot/flatbuffers"
	"example.com/depot/msgp"
	"example.com/depot/order"
	"example.com/depot/protobuf"
)

func main() {
	carry("protobuf", protobuf.Marshal, protobuf.Unmarshal)
	carry("flatbuffers", flatbuffers.Marshal, flatbuffers.Unmarshal)
	carry("msgp", msgp.Marshal, msgp.Unmarshal)
}

// carry prints the stored order, which the first run writes.
func carry(name string, marshal func(*order.Order) ([]byte, error), unmarshal func([]byte, *order.Order) error) {
	data, err := os.ReadFile(name + ".bin")
	if err != nil {
		data, _ = marshal(&order.Order{ID: 7, Note: "kept", Lines: []order.Line{{SKU: "a"}}, Counts: map[string]int32{"b": 2}})
		os.WriteFile(name+".bin", data, 0o600)
	}
	var o order.Order
	err = unmarshal(data, &o)
	fmt.Println(o.ID, o.Note, o.Lines, o.Counts, err)
}
`)
	edit := func(from, to string) {
		write(t, "order/order.go", strings.Replace(read(t, "order/order.go"), from, to, 1))
	}
	wantStored := func() {
		t.Helper()
		for _, codec := range []string{"protobuf", "flatbuffers", "msgp"} {
			goGet(t, dir, mustExport(t, codec, codec).stdout)
		}
		if got, want := runTool(t, dir, "", "go", "run", "."), strings.Repeat("7 kept [{a <nil>}] map[b:2] <nil>\n", 3); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}

	wantStored()
	mustExport(t, "avro", "avro")
	edit("// more", "Inserted string")
	edit("ID int64", "Number int64 `json:\"ID\"`")
	write(t, "main.go", strings.NewReplacer("ID:", "Number:", "o.ID", "o.Number").Replace(read(t, "main.go")))
	edit("Placed time.Time", "Due *time.Time")
	wantStored()
	if schema := read(t, "protobuf/schema.proto"); !strings.Contains(schema, "reserved 5") || !strings.Contains(schema, "inserted = 6") {
		t.Errorf("the schema is\n%s", schema)
	}
	wantRefusal(t, "avro", "avro", "knows fields only by their order")

	write(t, "flatbuffers/record.go", read(t, "flatbuffers/record.go")+"// mine\n")
	wantRefusal(t, "flatbuffers", "flatbuffers", "record.go has been edited")
	if err := os.Remove(filepath.Join("flatbuffers", "serbench.json")); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, "flatbuffers", "flatbuffers", "was not written by serbench")
	edit("Note   string", "Note int")
	wantRefusal(t, "protobuf", "protobuf", "would not read the bytes")
}

// The folders hold the bytes that they wrote, which each export reads first. One is of a message,
// under a schema of that release's own making.
func TestFoldersOfVersion2StillOpen(t *testing.T) {
	dir := enterArchive(t, "export-9b00afd.zip")
	call{}.ok(t, "export", "-codec=msgp+zstd", "./order.Order", "-output=packed")
	schema := read(t, "field/schema.proto")
	out := call{}.ok(t, "export", "-codec=protobuf", "google.golang.org/protobuf/types/known/typepb.Field", "-output=field")
	if read(t, "field/schema.proto") != schema || !strings.Contains(out.stderr, "a new folder gets the message's own") {
		t.Errorf("got %+v", out)
	}
	runTool(t, dir, "", "go", "test", "./...")
}
