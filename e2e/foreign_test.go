package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const readsFiles = `-- main.go --
package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"example.com/depot/order"
	"example.com/depot/wire/a"
	"example.com/depot/wire/b"
)

var orders = []order.Order{
	{ID: 1, From: "a", To: "b", Placed: time.Date(2024, 3, 1, 12, 0, 0, 250e6, time.UTC), Tags: []string{"x", "y"}},
	{ID: 2, From: "c", To: "d"},
}

// main is given the extensions of the two packages' files. It writes one with each, and reads all that there are.
func main() {
	carry(os.Args[1], a.Write, a.Read)
	carry(os.Args[2], b.Write, b.Read)
}

func carry(extension string, write func(io.Writer, []order.Order) error, read func(io.Reader, []order.Order) ([]order.Order, error)) {
	var out bytes.Buffer
	fmt.Println(write(&out, orders), os.WriteFile("ours"+extension, out.Bytes(), 0o600))
	names, _ := filepath.Glob("*" + extension)
	for _, name := range names {
		data, _ := os.ReadFile(name)
		switch got, err := read(bytes.NewReader(data), nil); {
		case err != nil:
			fmt.Println(name, "refused:", err)
		case len(got) == 0:
			fmt.Println(name, "none")
		case fmt.Sprint(got) == fmt.Sprint(orders):
			fmt.Println(name, "correct")
		default:
			fmt.Println(name, "misread:", got)
		}
	}
}
`

// exportPair exports two rows, and returns a function that runs the program which uses them.
func exportPair(t *testing.T, rows, extensions [2]string) (dir string, carry func() string) {
	t.Helper()
	dir = enter(t, module+readsFiles)
	declare(t, `type Order struct{ ID int32; From, To string; Placed time.Time; Tags []string ´parquet:",list"´ }`)
	var data strings.Builder
	for range 100 {
		data.WriteString(`{"ID":1,"From":"a","To":"b","Placed":"2024-03-01T12:00:00.25Z","Tags":["x","y"]}` + "\n")
	}
	write(t, "orders.jsonl", data.String())
	goGet(t, dir, mustExport(t, rows[0], "wire/a").stdout+mustExport(t, rows[1], "wire/b", "-data=orders.jsonl").stdout)
	return dir, func() string { return runTool(t, dir, "", "go", "run", ".", extensions[0], extensions[1]) }
}

func wantLines(t *testing.T, got string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !strings.Contains(got, line) || strings.Contains(got, "misread") {
			t.Fatalf("want %q and nothing misread in:\n%s", line, got)
		}
	}
}

func TestTablesFromPyarrowAreReadCorrectlyOrRefused(t *testing.T) {
	if err := exec.CommandContext(t.Context(), tool(t, "python3"), "-c", "import pyarrow").Run(); err != nil {
		missing(t, "pyarrow", err)
	}
	script, err := filepath.Abs("testdata/foreign.py")
	if err != nil {
		t.Fatal(err)
	}
	dir, carry := exportPair(t, [2]string{"arrow", "parquet"}, [2]string{".arrow", ".parquet"})
	carry()
	runTool(t, dir, "", "python3", script)
	got := carry()
	for _, extension := range []string{".arrow", ".parquet"} {
		for name, want := range map[string]string{
			"ours": "correct", "usual": "correct", "wide": "correct", "empty": "none",
			"overflow": "refused", "far": "refused", "text": "refused", "date": "refused", "duration": "refused", "flat": "refused", "other": "refused",
		} {
			wantLines(t, got, name+extension+" "+want)
		}
	}
	wantLines(t, got, "int96.parquet refused: the column Placed is of type INT96")
}

func TestTheZstdCommandAndExportsReadEachOther(t *testing.T) {
	tool(t, "zstd")
	dir, carry := exportPair(t, [2]string{"json+zstd", "json+zstd-dict"}, [2]string{".zst", ".dict"})
	carry()
	text := runTool(t, dir, "", "zstd", "-dc", "ours.zst")
	if !strings.Contains(text, `"From":"c"`) || runTool(t, dir, "", "zstd", "-dc", "-D", "wire/b/dictionary.zstd", "ours.dict") != text {
		t.Errorf("zstd reads %q", text)
	}
	write(t, "long.zst", runTool(t, dir, text, "zstd", "--long=30", "-c"))
	write(t, "theirs.dict", runTool(t, dir, text, "zstd", "-D", "wire/b/dictionary.zstd", "-c"))
	write(t, "cut.zst", read(t, "ours.zst")[:20])
	write(t, "empty.zst", "")
	wantLines(t, carry(), "long.zst correct", "theirs.dict correct", "cut.zst refused", "empty.zst refused")
}

func TestAnEmptyOrCutFileIsAnError(t *testing.T) {
	_, carry := exportPair(t, [2]string{"avro", "json+snappy"}, [2]string{".avro", ".sz"})
	carry()
	file := read(t, "ours.avro")
	header := strings.Index(file, file[len(file)-16:]) + 16
	write(t, "header.avro", file[:header])
	write(t, "count.avro", file[:header+1])
	write(t, "empty.sz", "")
	wantLines(t, carry(), "ours.avro correct", "header.avro refused", "count.avro refused", "ours.sz correct", "empty.sz refused")
}
