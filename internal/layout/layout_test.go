package layout

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"strings"
	"testing"

	"serbench/internal/catalog"
	"serbench/internal/schema"
	"serbench/worker/unit"
)

// structOf returns the struct with the given fields, which are int64s and strings.
func structOf(t *testing.T, fields string) *schema.Type {
	t.Helper()
	expr, err := parser.ParseExprFrom(token.NewFileSet(), "", "struct{"+strings.ReplaceAll(fields, "'", "`")+"}", 0)
	spec, ok := expr.(*ast.StructType)
	if err != nil || !ok {
		t.Fatal(err)
	}
	s := &schema.Type{Kind: schema.Struct, Go: "T", Declared: "T"}
	for _, f := range spec.Fields.List {
		typ := &schema.Type{Kind: schema.String, Go: "string"}
		if fmt.Sprint(f.Type) == "int64" {
			typ = &schema.Type{Kind: schema.Int, Go: "int64", Bits: 64}
		}
		s.Fields = append(s.Fields, schema.Field{Name: f.Names[0].Name, Type: typ, Tag: reflect.StructTag(strings.Trim(f.Tag.Value, "`"))})
	}
	return s
}

func TestEvolution(t *testing.T) {
	const id, zip = `ID int64 'json:"id"';`, `Zip int64 'json:"zip"';`
	for _, c := range []struct {
		codec       string
		unversioned bool
		versions    []string
		want        string // the last slots and keys, or a part of the refusal
	}{
		{"protobuf", false, []string{id + zip, zip + id}, "[1 0]"},
		{"protobuf", false, []string{id + zip, id, id + zip}, "[0 2]"},
		{"protobuf", false, []string{id, `Code int64 'json:"id"'`}, "[0]"},
		{"flatbuffers", false, []string{id, `ID int64 'json:"new"'; Old int64 'json:"id"'`}, "[1 0]"},
		{"avro", false, []string{id + zip, zip + id}, "only by their order"},
		{"arrow", false, []string{id + zip, id}, "only by their order"},
		{"avro", false, []string{id + zip, `Zip int64 'json:"id"'; ID int64 'json:"zip"'`}, `[0 1] ["ID" "Zip"]`},
		{"msgp", false, []string{id, `Code int64 'json:"id"'`, `Key int64 'json:"id"'`}, `["ID"]`},
		{"msgp", false, []string{id, `Code int64 'json:"id"'; ID int64 'json:"new"'`}, `["ID" "ID_"]`},
		{"msgp", false, []string{id, `ID int64 'json:"id" msg:"own"'`}, `[""]`},
		{"json", false, []string{id + zip, id, id + zip}, "[0 2]"},
		{"json", false, []string{id + zip, id, id, id + `Zip string 'json:"zip"'`}, "with another type"},

		{"json", true, []string{id, `ID int64 'json:"id,omitempty"'`}, "[0]"},
		{"json", true, []string{id, `ID int64 'json:"id,string"'`}, "tag options"},
		{"json", true, []string{id, `ID int64 'json:"key"'`}, "under the key"},
		{"protobuf", true, []string{id, `ID string 'json:"id"'`}, "was int64 and is now string"},
		{"msgp", true, []string{id, `Code int64 'json:"id"'`}, "under another name"},
		{"msgp", true, []string{id, `ID int64 'json:"id" msgpack:"id"'`}, `["ID"]`},
	} {
		entry, _ := catalog.Find(catalog.All(), unit.ParseCodec(c.codec))
		var last Memory
		var got string
		for _, fields := range c.versions {
			typ := structOf(t, fields)
			var hadJSONKey func(string) bool
			if c.unversioned {
				hadJSONKey = func(key string) bool { return key == "id" }
			}
			l, err := Fit(entry, schema.New(schema.RecordRoots(typ)...), last, hadJSONKey)
			if err != nil {
				got = err.Error()
				break
			}
			slots := l.Schema.Slots(typ)
			last, got = l.Memory, fmt.Sprintf("%v %q", slots.Fields, slots.Keys)
			for i := range last.Shapes[last.Root].Fields {
				if f := &last.Shapes[last.Root].Fields[i]; c.unversioned {
					f.JSONKey, f.KeptKey = "", ""
				}
			}
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s, %q: got %s, want %s", c.codec, c.versions, got, c.want)
		}
	}
}
