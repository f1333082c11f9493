package e2e

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"serbench/internal/catalog"
	"serbench/worker/unit"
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
func enterReleased(t *testing.T) string {
	t.Helper()
	archive, err := zip.OpenReader("testdata/released/export-133e44d.zip")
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
	dir := enterReleased(t)
	var printed string
	exported := 0
	for _, e := range catalog.All() {
		if e.IsTable() || e.Codec.Variant == unit.Reuse && e.Codec.Library != "msgp" {
			continue
		}
		printed += call{}.ok(t, "export", "-codec", e.Name(), "./order.Order", "-output", "wire/"+strings.NewReplacer(":", "", "-", "").Replace(e.Name())).stdout
		exported++
	}
	goGet(t, dir, printed)
	runTool(t, dir, "", "go", "vet", "./...")
	if misread := runTool(t, dir, "", "go", "run", "."); misread != "" {
		t.Errorf("stored bytes are misread:\n%s", misread)
	}
	out := runTool(t, dir, "", "go", "test", "-v", "-vet=off", "-ldflags=-s", "-bench=.", "-benchtime=1x", "./...")
	if passed := strings.Count(out, "--- PASS: TestRoundTrip"); passed != exported || strings.Count(out, "BenchmarkUnmarshal") < exported {
		t.Errorf("%d of %d tests passed:\n%s", passed, exported, out)
	}
	if deps := runTool(t, dir, "", "go", "list", "-deps", "-test", "./..."); strings.Contains(deps, "serbench") {
		t.Errorf("the packages depend on serbench:\n%s", deps)
	}
}

func TestASampleExportsItsTypeButNotItsValues(t *testing.T) {
	enter(t, "-- s.json --\n"+`{"name":"Confidential","tags":[{"n":1}],"extra":[1,"x"]}`)
	goGet(t, "wire", call{}.ok(t, "export", "-codec=protobuf", "s.json", "-output=wire").stdout)
	if out := runTool(t, "wire", "", "go", "test", "-v", "./..."); !strings.Contains(out, "--- PASS: TestRoundTrip") {
		t.Error(out)
	}
	if samples := read(t, "wire/testdata/samples.json"); strings.Contains(samples, "Confidential") || !strings.Contains(samples, `"name"`) {
		t.Errorf("the test's values are %s", samples)
	}
}

func TestStoredBytesOutliveAChangeOfTheType(t *testing.T) {
	dir := enter(t, depot+`
-- main.go --
package main

import (
	"fmt"
	"os"

	"example.com/depot/flatbuffers"
	"example.com/depot/order"
	"example.com/depot/protobuf"
)

func main() {
	carry("protobuf", protobuf.Marshal, protobuf.Unmarshal)
	carry("flatbuffers", flatbuffers.Marshal, flatbuffers.Unmarshal)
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
	export := func(codec string) outcome {
		return call{}.run(t, "export", "-codec", codec, "./order.Order", "-output", codec)
	}
	edit := func(from, to string) {
		write(t, "order/order.go", strings.Replace(read(t, "order/order.go"), from, to, 1))
	}
	wantStored := func() {
		t.Helper()
		for _, codec := range []string{"protobuf", "flatbuffers"} {
			out := export(codec)
			if out.status != 0 {
				t.Fatal(out.stderr)
			}
			goGet(t, dir, out.stdout)
		}
		if got, want := runTool(t, dir, "", "go", "run", "."), strings.Repeat("7 kept [{a <nil>}] map[b:2] <nil>\n", 2); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	wantRefusal := func(codec, why string) {
		t.Helper()
		defer unchanged(t, codec)()
		if out := export(codec); out.status != 1 || !strings.Contains(out.stderr, why) {
			t.Errorf("%s: %+v, want exit 1 and %s", codec, out, why)
		}
	}

	wantStored()
	export("avro")
	edit("// more", "Inserted string")
	edit("Placed time.Time", "Due *time.Time")
	wantStored()
	if schema := read(t, "protobuf/schema.proto"); !strings.Contains(schema, "reserved 5") || !strings.Contains(schema, "inserted = 6") {
		t.Errorf("the schema is\n%s", schema)
	}
	wantRefusal("avro", "knows fields only by their order")

	write(t, "flatbuffers/record.go", read(t, "flatbuffers/record.go")+"// mine\n")
	wantRefusal("flatbuffers", "record.go has been edited")
	if err := os.Remove(filepath.Join("flatbuffers", "serbench.json")); err != nil {
		t.Fatal(err)
	}
	wantRefusal("flatbuffers", "was not written by serbench")
	edit("Note   string", "Note int")
	wantRefusal("protobuf", "Note was string and is now int")
}
