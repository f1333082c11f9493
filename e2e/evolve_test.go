package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

const module = "-- go.mod --\nmodule example.com/depot\n\ngo 1.26\n-- order/order.go --\npackage order\n"

// declare replaces the types in the package order.
func declare(t *testing.T, types string) {
	t.Helper()
	write(t, "order/order.go", `package order
import ("encoding/json"; "strconv"; "time")
var _, _, _ = json.Valid, strconv.Itoa, time.Now
`+strings.ReplaceAll(types, "´", "`"))
}

func exportOrder(t *testing.T, row, folder string, more ...string) outcome {
	t.Helper()
	return call{}.run(t, append([]string{"export", "-codec", row, "./order.Order", "-output", folder}, more...)...)
}

func mustExport(t *testing.T, row, folder string, more ...string) outcome {
	t.Helper()
	out := exportOrder(t, row, folder, more...)
	if out.status != 0 {
		t.Fatalf("%s: %s", row, out.stderr)
	}
	return out
}

func wantRefusal(t *testing.T, row, folder, why string, more ...string) {
	t.Helper()
	defer unchanged(t, folder)()
	if out := exportOrder(t, row, folder, more...); out.status != 1 || !strings.Contains(out.stderr, why) {
		t.Errorf("%s: %+v, want exit 1 and %s", row, out, why)
	}
}

func TestAChangeThatHarmsStoredBytesIsRefused(t *testing.T) {
	slow(t, "this exports ten pairs of types")
	const addr = "\ntype Addr struct{ City string }"
	const named = `
func (s S) MarshalText() ([]byte, error) { return []byte(strconv.Itoa(int(s))), nil }
func (s *S) UnmarshalText(b []byte) error { n, err := strconv.Atoi(string(b)); *s = S(n); return err }`
	enter(t, module)
	for i, c := range []struct{ row, before, then, after, why string }{
		{"json", "struct{ Addr Addr }" + addr, "json", "struct{ Addr }" + addr, "City held"},
		{"gojay", "struct{ Addr }" + addr, "gojay", "struct{ Addr Addr }" + addr, "City held"},
		{"bson", "struct{ FullName string }", "bson", `struct{ FullName string ´bson:"FullName"´ }`, "FullName held"},
		{"json", "struct{ S S }\ntype S int", "json", "struct{ S S }\ntype S int" + named, "cannot unmarshal number"},
		{"json", "struct{ N string }", "json", "struct{ N json.Number }", "Number"},
		{"json", `struct{ ID int; Old string ´json:"status"´ }`, "json", "struct{ ID int; Status int }", "cannot unmarshal string"},
		{"msgp", "struct{ At time.Time }", "msgpack", "struct{ At time.Time }", "ext"},
		{"json", "struct{ B [4]byte }", "jsonv2", "struct{ B [4]byte }", "[4]uint8"},
		{"protobuf", "struct{ N int64 }", "protobuf", "struct{ N int32 }", "N held"},
		{"json", "struct{ N int }", "json+zstd", "struct{ N int }", "would not read"},
	} {
		folder := fmt.Sprint("wire", i)
		declare(t, "type Order "+c.before)
		mustExport(t, c.row, folder)
		declare(t, "type Order "+c.after)
		wantRefusal(t, c.then, folder, c.why)
	}
}

func TestAReleasedFolderIsProtectedToo(t *testing.T) {
	enterReleased(t)
	wantRefusal(t, "msgpack", "wire/msgp", "ext")
	wantRefusal(t, "msgpack", "wire/msgpsafe", "ext")
	write(t, "order/order.go", strings.Replace(read(t, "order/order.go"), "Note   string", "Remark string", 1))
	wantRefusal(t, "msgp", "wire/msgp", "export it with that name first")
	write(t, "order/order.go", strings.NewReplacer("Extra  any", "Extra, Added any", `"x"}`, `"x", nil}`).Replace(read(t, "order/order.go")))
	wantRefusal(t, "sonic", "wire/json", "export with -codec json first")
	mustExport(t, "json", "wire/json")
}

func TestAPackageThatIsOutOfDateSaysSo(t *testing.T) {
	dir := enter(t, module+`-- main.go --
package main

import (
	"fmt"

	"example.com/depot/order"
	"example.com/depot/wire"
)

func main() {
	_, err := wire.Marshal(&order.Order{})
	fmt.Print(err)
}
`)
	declare(t, "type Order struct{ ID int }")
	goGet(t, dir, mustExport(t, "vtproto", "wire").stdout)
	mustExport(t, "vtproto", "wire", "-check")

	declare(t, "type Order struct{ ID int; Added string }")
	wantRefusal(t, "vtproto", "wire", "out of date", "-check")
	if got := runTool(t, dir, "", "go", "run", "."); !strings.Contains(got, "go generate") {
		t.Errorf("Marshal gives %s", got)
	}
	runTool(t, dir, "", "go", "generate", "./wire")
	mustExport(t, "vtproto", "wire", "-check")
	if got := runTool(t, dir, "", "go", "run", "."); got != "<nil>" {
		t.Errorf("Marshal gives %s", got)
	}

	if err := os.Remove("wire/testdata/stored/0001.json"); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, "vtproto", "wire", "restore them")
}

func TestAHiddenFieldIsNotExportedByAccident(t *testing.T) {
	enter(t, module)
	declare(t, `type Order struct{ ID int; Secret string ´json:"-"´ }`)
	if err := os.Mkdir("wire", 0o750); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, "msgpack", "wire", `would write Secret, which JSON hides. Tag it msgpack:"-", or export msgpack:compat`)
	mustExport(t, "msgpack:compat", "compat")
	mustExport(t, "msgpack", "today", "-baseline", "msgpack")
	if line := read(t, "today/record.go"); !strings.Contains(line, "-baseline msgpack") {
		t.Error(line)
	}
	// What is stored has the field, so a row that leaves it out would lose it.
	wantRefusal(t, "msgpack:compat", "today", "Secret")
	declare(t, `type Order struct{ ID int; Secret string ´json:"-" msgpack:"-"´ }`)
	mustExport(t, "msgpack", "today")
}

func TestAnExportSuitsAnOldModule(t *testing.T) {
	dir := enter(t, strings.Replace(module, "1.26", "1.21", 1))
	declare(t, "type Order struct{ M map[string][4]byte; At *time.Time }")
	out := mustExport(t, "avro", "avro")
	for _, want := range []string{"before 1678 or after 2261, for example at At", "a pointer to a zero", "raise the go line of your module from 1.21"} {
		if !strings.Contains(out.stderr+out.stdout, want) {
			t.Errorf("nothing is said of %s: %+v", want, out)
		}
	}
	goGet(t, dir, mustExport(t, "gogoproto", "wire").stdout)
	write(t, "main.go", `package main
import ("fmt"; "example.com/depot/wire")
func main() {
	v := wire.Record{M: map[string][4]byte{"a": {1}, "b": {2}}}
	data, _ := wire.Marshal(&v)
	fmt.Print(wire.Unmarshal(data, &v), v.M)
}`)
	if got := runTool(t, dir, "", "go", "run", "."); got != "<nil> map[a:[1 0 0 0] b:[2 0 0 0]]" || !strings.Contains(read(t, "go.mod"), "go 1.21") {
		t.Errorf("got %s, with\n%s", got, read(t, "go.mod"))
	}
}

// A part is a field of a random type. Its id outlives every change.
type part struct {
	id             int
	name, key, typ string
}

// partValues gives a value of each type. Two values are the same if fmt prints them alike.
var partValues = map[string]string{
	"int32": "-7", "int64": "1 << 40", "uint16": "9", "float64": "2.5", "string": `"text"`, "bool": "true",
	"[]int32": "[]int32{1, 2}", "[]int64": "[]int64{1 << 40}", "[]string": `[]string{"a"}`, "map[string]int64": `map[string]int64{"k": 3}`,
	"Inner": `order.Inner{A: 4, B: "b"}`, "Swapped": `order.Swapped{A: 5, B: "c"}`,
}

// mutate changes a random thing. A rename keeps the json key, or the name.
func mutate(r *rand.Rand, parts []part, fresh func() part) []part {
	i, j := r.IntN(len(parts)), r.IntN(len(parts))
	switch other := fresh(); r.IntN(7) {
	case 0:
		return slices.Insert(parts, i, other)
	case 1:
		return slices.Delete(parts, i, i+1)
	case 2:
		parts[i], parts[j] = parts[j], parts[i]
	case 3:
		parts[i].name = other.name
	case 4:
		parts[i].key = other.key
	case 5:
		parts[i].name, parts[j].name = parts[j].name, parts[i].name
	default:
		parts[i].typ = other.typ
	}
	return parts
}

func TestOldBytesReadRightlyOrTheExportIsRefused(t *testing.T) {
	slow(t, "this exports many versions of a random type")
	rows := []string{"msgp", "vtproto", "flatbuffers", "json", "avro", "msgpack", "gojay", "cbor", "gencode-wire", "gob", "bson", "protobuf"}
	dir := enter(t, module)
	accepted := 0
	for seed := range 8 * seeds() {
		r, ids := rand.New(rand.NewPCG(uint64(seed), 13)), 0
		fresh := func() part {
			types := slices.Sorted(maps.Keys(partValues))
			ids++
			return part{ids, fmt.Sprint("F", ids), fmt.Sprint("k", ids), types[r.IntN(len(types))]}
		}
		row, folder := rows[seed%len(rows)], fmt.Sprint("wire", seed)
		before := []part{fresh(), fresh(), fresh(), fresh(), fresh()}
		after := mutate(r, slices.Clone(before), fresh)

		declareParts(t, before)
		goGet(t, dir, mustExport(t, row, folder).stdout)
		stored := runParts(t, folder, before, true)
		declareParts(t, after)
		if out := exportOrder(t, row, folder); out.status != 0 {
			if !strings.Contains(out.stderr, "would not read the bytes") {
				t.Errorf("seed %d: %s", seed, out.stderr)
			}
			continue
		}
		accepted++
		for id, got := range runParts(t, folder, after, false) {
			if want, was := stored[id]; was && got != want || !was && got != "zero" {
				t.Errorf("seed %d, %s: field %s held %s, and reads as %s\n%v\n%v", seed, row, id, want, got, before, after)
			}
		}
	}
	if accepted == 0 {
		t.Error("every change was refused")
	}
}

func declareParts(t *testing.T, parts []part) {
	text := "type Inner struct{ A int64; B string }\ntype Swapped struct{ B string; A int64 }\ntype Order struct {\n"
	for _, p := range parts {
		text += fmt.Sprintf("%s %s ´json:%q´\n", p.name, p.typ, p.key)
	}
	declare(t, text+"}")
}

// runParts decodes a file, which it writes first if asked to, and returns each field by its id.
func runParts(t *testing.T, folder string, parts []part, fill bool) map[string]string {
	t.Helper()
	var body string
	if fill {
		for _, p := range parts {
			body += fmt.Sprintf("v.%s = %s\n", p.name, partValues[p.typ])
		}
		body += `written, _ := wire.Marshal(&v); os.WriteFile("bytes", written, 0o600)` + "\n"
	}
	body += `data, _ := os.ReadFile("bytes"); if err := wire.Unmarshal(data, &v); err != nil { panic(err) }` + "\n"
	for _, p := range parts {
		body += fmt.Sprintf("show(%d, v.%s)\n", p.id, p.name)
	}
	write(t, "main.go", `package main
import ("fmt"; "os"; "reflect"; "example.com/depot/order"; wire "example.com/depot/`+folder+`")
func show(id int, v any) {
	if swapped, ok := v.(order.Swapped); ok {
		v = order.Inner{swapped.A, swapped.B}
	}
	if reflect.ValueOf(v).IsZero() {
		v = "zero"
	}
	fmt.Println(id, v)
}
func main() { var v order.Order
`+body+"}")
	values := map[string]string{}
	for line := range strings.Lines(runTool(t, ".", "", "go", "run", ".")) {
		id, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		values[id] = value
	}
	return values
}
