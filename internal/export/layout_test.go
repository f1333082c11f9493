package export

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"serbench/internal/catalog"
	"serbench/internal/schema"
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
		codec    string
		versions []string
		want     string // the last slots, or a part of the refusal
	}{
		{"protobuf", []string{id + zip, zip + id}, "[1 0]"},
		{"protobuf", []string{id + zip, id, id + zip}, "[0 2]"},
		{"protobuf", []string{id, `Code int64 'json:"id"'`}, "[0]"},
		{"flatbuffers", []string{id, `ID int64 'json:"new"'; Old int64 'json:"id"'`}, "[1 0]"},
		{"avro", []string{id + zip, zip + id}, "only by their order"},
		{"avro", []string{id + zip, `Zip int64 'json:"id"'; ID int64 'json:"zip"'`}, "[0 1]"},
		{"json", []string{id, `ID int64 'json:"id,omitempty"'`}, "[0]"},
		{"json", []string{id, `ID int64 'json:"id,string"'`}, "tag options"},
		{"json", []string{id, `ID int64 'json:"key"'`}, "under the key"},
		{"json", []string{id + zip, id, id + zip}, "[0 2]"},
		{"json", []string{id + zip, id, id, id + `Zip string 'json:"zip"'`}, "with another type"},
	} {
		all := catalog.All()
		entry := all[slices.IndexFunc(all, func(e catalog.Entry) bool { return e.Name() == c.codec })]
		var shapes map[string]shape
		var got string
		for _, fields := range c.versions {
			typ := structOf(t, fields)
			s, next, _, err := evolve(entry, schema.New(schema.RecordRoots(typ)...), shapes, "T")
			if err != nil {
				got = err.Error()
				break
			}
			shapes, got = next, fmt.Sprint(s.Slots(typ).Fields)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s, %q: got %s, want %s", c.codec, c.versions, got, c.want)
		}
	}
}

func TestAnotherPackagesFolderIsRefused(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mine")
	if err := os.CopyFS(dir, fstest.MapFS{"x.go": {Data: []byte("package other")}}); err != nil {
		t.Fatal(err)
	}
	if _, err := openFolder(dir); err == nil || !strings.Contains(err.Error(), "holds the package other") {
		t.Errorf("got %v", err)
	}
}
