package e2e

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"serbench"
	"serbench/internal/catalog"
	"serbench/worker/unit"
)

const tree = `
-- go.mod --
module example.com/depot

go 1.26
-- tree/tree.go --
package tree

import "time"

type Node struct {
	Left, Right *Node
	Items       []Item
	Name        string
	Raw         []byte
}

type Item struct {
	Name   string
	Counts map[string]int32
	Nums   []int64
	Words  []string
	Price  *float64
	At     time.Time
}

func AnItem() Item {
	return Item{"ab", map[string]int32{"k": 1}, []int64{1, -300}, []string{"x", "yz"}, new(1.5), time.Unix(1e9, 0).UTC()}
}

func ANode() Node { return Node{Left: &Node{Name: "l"}, Items: []Item{AnItem()}, Name: "n", Raw: []byte{1, 2}} }

func Chain(depth int) (Node, error) {
	var n Node
	for range depth {
		n = Node{Left: new(n)}
	}
	return n, nil
}
`

// A fuzzed is an exported package, with expressions for a value and for a chain.
type fuzzed struct {
	row, folder, value, chain string
}

func folderOf(row string) string {
	return "wire/" + strings.NewReplacer(":", "", "-", "", "+", "").Replace(row)
}

func TestExportedDecodersSurviveHostileBytes(t *testing.T) {
	dir := enter(t, tree)
	rows := []string{"msgp+snappy", "msgp+s2", "msgp+lz4", "msgp+zstd", "json+gzip", "json+brotli", "json+xz", "avro+zstd", "avro+lz4", "parquet+zstd", "arrow+lz4"}
	for _, e := range catalog.All() {
		if e.Codec == e.Codec.Plain() {
			rows = append(rows, e.Name())
		}
	}
	var printed string
	var all []fuzzed
	for _, row := range rows {
		f, typ := fuzzed{row, folderOf(row), "tree.ANode()", "tree.Chain"}, "./tree.Node"
		if isTable(row) {
			f.value, typ = "tree.AnItem()", "./tree.Item"
		}
		if isTable(row) || unit.ParseRow(row).Compressed() {
			f.chain = "nil"
		}
		printed += call{}.ok(t, "export", "-codec", row, typ, "-output", f.folder).stdout
		all = append(all, f)
	}
	goGet(t, dir, printed)
	fuzz(t, dir, `import "example.com/depot/tree"`, all)
}

func isTable(row string) bool {
	e, _ := catalog.Find(catalog.All(), unit.ParseRow(row).Codec)
	return e.IsTable()
}

var fuzzSource, fuzzErr = os.ReadFile("testdata/fuzz/fuzz.go")

// fuzz runs testdata/fuzz on each package in a process of its own. preamble is what their
// expressions need.
func fuzz(t *testing.T, dir, preamble string, all []fuzzed) {
	t.Helper()
	hostile, err := fs.Sub(serbench.Sources(), "worker/hostile")
	if err = errors.Join(fuzzErr, err, os.CopyFS("hostile", hostile), os.MkdirAll("fuzz/run", 0o750)); err != nil {
		t.Fatal(err)
	}
	var imports, cases strings.Builder
	for i, f := range all {
		fmt.Fprintf(&imports, "import p%d %q\n", i, "example.com/depot/"+f.folder)
		fields := "Write: p.Write, Read: p.Read"
		if !isTable(f.row) {
			fields += ", Marshal: p.Marshal, Unmarshal: p.Unmarshal, MarshalBatch: p.MarshalBatch, UnmarshalBatch: p.UnmarshalBatch"
		}
		call := strings.ReplaceAll("fuzz.Package[p.Record]{"+fields+"}", "p.", fmt.Sprintf("p%d.", i))
		fmt.Fprintf(&cases, "case %q:\n%s.Run(%s, %s)\n", f.row, call, f.value, f.chain)
	}
	write(t, "fuzz/fuzz.go", string(fuzzSource))
	write(t, "fuzz/run/main.go", fmt.Sprintf(`package main
import "os"
import "example.com/depot/fuzz"
%s%s
func main() {
switch os.Args[1] {
%sdefault:
os.Exit(2)
}
}`, &imports, preamble, &cases))
	program := filepath.Join(t.TempDir(), "fuzz.exe")
	runTool(t, dir, "", "go", "build", "-o", program, "./fuzz/run")

	for _, f := range all {
		t.Run(f.row, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(seeds())*2*time.Minute)
			defer cancel()
			if out, err := exec.CommandContext(ctx, program, f.row, fmt.Sprint(1000*seeds())).CombinedOutput(); err != nil {
				t.Errorf("%v\n%.2500s", err, out)
			}
		})
	}
}
