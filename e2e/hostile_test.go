package e2e

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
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

import (
	"encoding/json"
	"time"
)

type Node struct {
	Left, Right *Node
	Items       []Item
	Name        string
	Raw         []byte
	Replies     []*Node
	Meta        map[string]any
}

type Item struct {
	Name   string
	Counts map[string]int32
	Nums   []int64
	Words  []string
	Price  *float64
	At     time.Time
	Due    *time.Time
	Lines  []*Line
	Body   json.RawMessage
	Big    uint64
	cache  [1000]byte
}

type Line struct {
	SKU  string
	Sent time.Time
}

func AnItem() Item {
	return Item{
		Name: "ab", Counts: map[string]int32{"k": 1}, Nums: []int64{1, -300}, Words: []string{"x", "yz"}, Price: new(1.5),
		At: time.Unix(1e9, 0).UTC(), Lines: []*Line{{"a", time.Unix(2e9, 0).UTC()}, {SKU: "b"}}, Body: []byte("1"),
	}
}

func ANode() Node { return Node{Left: &Node{Name: "l"}, Items: []Item{AnItem()}, Name: "n", Raw: []byte{1, 2}} }

func Cycle() *Node {
	n := new(Node)
	n.Replies = []*Node{n, n}
	return n
}

// These compress to nearly nothing, and take 360 MB.
func ManyItems() []Item { return make([]Item, 300_000) }
func ManyNodes() []Node { return []Node{{Items: ManyItems()}} }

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
	more                      string // further statements, in which the package is p and its functions are in all
}

func folderOf(row string) string {
	return "wire/" + strings.NewReplacer(":", "", "-", "", "+", "").Replace(row)
}

// Every package must read back what it writes, and survive any bytes. A new library is covered by
// being in the catalog.
func TestExportsKeepTheirPromises(t *testing.T) {
	slow(t, "this exports several codecs")
	dir := enter(t, tree)
	rows := []string{"msgp:safe+zstd", "vtproto", "protobuf", "sonic", "parquet", "cbor:safe"}
	if exhaustive() {
		rows = append(rows, "parquet+zstd", "arrow+lz4", "msgp+snappy", "msgp+s2", "msgp+lz4", "json+gzip", "json+brotli", "json+xz", "avro+lz4", "msgp:reuse")
		var formats []string
		for _, e := range catalog.All() {
			if !e.Adapter.IsPlain && e.Codec.Variant != unit.Sorted && !e.Adapter.EncodesAsPlain && !slices.Contains(rows, e.Name()) {
				rows = append(rows, e.Name())
			}
			if !slices.Contains(formats, e.Format.Name) && !e.IsTable() { // each format has its own way of being weighed
				formats, rows = append(formats, e.Format.Name), append(rows, e.Name()+"+zstd")
			}
		}
	}
	var printed string
	var all []fuzzed
	for _, row := range rows {
		f, typ, many := fuzzed{row: row, folder: folderOf(row), value: "tree.ANode()", chain: "tree.Chain"}, "./tree.Node", "tree.ManyNodes"
		if isTable(row) {
			f.value, typ, many = "tree.AnItem()", "./tree.Item", "tree.ManyItems"
		}
		if isTable(row) || unit.ParseChoice(row).Compressed() {
			f.chain = "nil"
		} else {
			f.more = "all.Nests(tree.Chain, tree.Cycle())\n"
		}
		if !strings.HasSuffix(row, "+xz") { // which is slow
			f.more += fmt.Sprintf("all.Intact(%s, %d)\n", f.value, 300*seeds())
		}
		if strings.HasSuffix(row, "+zstd") {
			f.more += fmt.Sprintf("all.Swells(%s, &p.MemoryAllowance)\n", many)
		}
		if row == "protobuf" { // one item, whose list of numbers comes in 100,000 parts
			f.more += `fuzz.Refuses(p.Unmarshal, "\x1a\xe0\xa7\x12", "\x1a\x01\x01", 100_000, "too much memory")` + "\n"
		}
		printed += call{}.ok(t, "export", "-codec", row, typ, "-output", f.folder).stdout
		all = append(all, f)
	}
	goGet(t, dir, printed)
	fuzz(t, dir, `import "example.com/depot/tree"`, all)
}

func isTable(row string) bool {
	e, _ := catalog.Find(catalog.All(), unit.ParseChoice(row).Codec)
	return e.IsTable()
}

var fuzzSource, fuzzErr = filepath.Abs("testdata/fuzz")

// unscreen is added to each package, because the bytes of a value that is too deep have to come from somewhere.
const unscreen = `package %s

import "example.com/depot/%s/internal/readback"
import "fmt"

func Unscreen() { screen = readback.New[Record](readback.Rules{Delegated: []string{fmt.Sprintf("%%T", *new(Record))}}) }
`

// fuzz runs testdata/fuzz on each package in a process of its own. preamble is what their
// expressions need.
func fuzz(t *testing.T, dir, preamble string, all []fuzzed) {
	t.Helper()
	hostile, err := fs.Sub(serbench.Sources(), "worker/check/hostile")
	if err = errors.Join(fuzzErr, err, os.CopyFS("hostile", hostile), os.CopyFS("fuzz", os.DirFS(fuzzSource)), os.Mkdir("fuzz/run", 0o750)); err != nil {
		t.Fatal(err)
	}
	var imports, cases strings.Builder
	for i, f := range all {
		fmt.Fprintf(&imports, "import p%d %q\n", i, "example.com/depot/"+f.folder)
		fields := "Write: p.Write, Read: p.Read"
		if !isTable(f.row) {
			fields += ", Marshal: p.Marshal, Unmarshal: p.Unmarshal, MarshalBatch: p.MarshalBatch, UnmarshalBatch: p.UnmarshalBatch"
		}
		calls := fmt.Sprintf("all := fuzz.Package[p.Record]{%s}\n%sp.Unscreen()\nall.Run(%s, %s)\n", fields, f.more, f.value, f.chain)
		fmt.Fprintf(&cases, "case %q:\n%s", f.row, strings.ReplaceAll(calls, "p.", fmt.Sprintf("p%d.", i)))
		write(t, f.folder+"/unscreen.go", fmt.Sprintf(unscreen, path.Base(f.folder), f.folder))
	}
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
