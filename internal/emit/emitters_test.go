package emit_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/emit/gotypes"
	"serbench/internal/golden"
	"serbench/internal/schema"
)

const shop = "example.com/shop"

// order returns a type with one of each common shape. Package conformance compiles and
// runs the code for all the others.
func order() *schema.Type {
	text := schema.Basic(schema.String, 0)
	line := &schema.Type{Kind: schema.Struct, Go: schema.Qualify(shop, "Line"), Declared: "Line", Fields: []schema.Field{
		{Name: "SKU", Type: text, Tag: `json:"sku"`},
		{Name: "Price", Type: schema.OptionalOf(schema.Basic(schema.Float, 64)), Tag: `json:"price,omitempty"`},
	}}
	return &schema.Type{Kind: schema.Struct, Go: schema.Qualify(shop, "Order"), Declared: "Order", Fields: []schema.Field{
		{Name: "ID", Type: schema.Basic(schema.Int, 64), Tag: `json:"id"`},
		{Name: "Placed", Type: schema.Basic(schema.Time, 0)},
		{Name: "Lines", Type: schema.ListOf(line)},
		{Name: "Seal", Type: schema.Basic(schema.Bytes, 0)},
		{Name: "Extra", Type: schema.MapOf(text, schema.Basic(schema.Any, 0))},
	}}
}

func TestEmitters(t *testing.T) {
	for _, e := range catalog.All() {
		if !e.Generated() || e.Adapter.IsPlain {
			continue
		}
		t.Run(e.Name(), func(t *testing.T) {
			pkg, err := e.Adapter.Emit(emit.Request{Schema: schema.New(schema.Root{Type: order()}), Path: shop + "/codec", Extras: true})
			if err != nil {
				t.Fatal(err)
			}
			var archive txtar.Archive
			for _, name := range slices.Sorted(maps.Keys(pkg.Files)) {
				archive.Files = append(archive.Files, txtar.File{Name: name, Data: pkg.Files[name]})
			}
			golden.Check(t, "testdata/"+e.Codec.FileName()+".txtar", string(txtar.Format(&archive)))
		})
	}
}

func TestGoTypes(t *testing.T) {
	source, err := gotypes.Package(shop, order())
	if err != nil {
		t.Fatal(err)
	}
	golden.Check(t, "testdata/gotypes.txt", string(source))
}

func TestAUsersPackageHidesNoName(t *testing.T) {
	f := emit.NewFile("example.com/codec", "encoding/json", "errors")
	f.P("func f(data %s, v %s) error { return json.Unmarshal(data, v) }", schema.Qualify("example.com/json", "A"), schema.Qualify("example.com/my/data/v2", "B"))
	source, err := f.Source()
	if want := "func f(data examplecomjson.A, v datav2.B) error"; err != nil || !strings.Contains(string(source), want) || strings.Contains(string(source), `"errors"`) {
		t.Errorf("got %v and\n%s", err, source)
	}
}

func TestCodeThatDoesNotParseIsShown(t *testing.T) {
	f := emit.NewFile("example.com/codec")
	f.P("var x = )")
	if _, err := f.Source(); err == nil || !strings.Contains(err.Error(), "2  var x = )") {
		t.Errorf("got %v", err)
	}
}
