package sample

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"serbench/internal/emit/gotypes"
	"serbench/internal/randomdata"
	"serbench/internal/schema"
)

func FuzzJSON(f *testing.F) {
	f.Add(`[{"a":1,"k":[{"a":2.5,"k":[]}]},{"b`+"`"+`":null}]`, "")
	f.Add(`{"d":{"i":[{"t":"2024-03-01T12:00:00Z"},{"101":{}}]}}`, "d.i")
	f.Fuzz(func(t *testing.T, text, path string) {
		o := options()
		o.Records = path
		if s, err := Read(t.Context(), "a.json", strings.NewReader(text), o); err == nil {
			checkSample(t, s)
		}
	})
}

func FuzzCSV(f *testing.F) {
	f.Add(clean)
	f.Add("Title\n\na;\"b`\";;a\n1,5;01/02/2024;;(3)\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := Read(t.Context(), "a.csv", strings.NewReader(text), options()); err == nil {
			checkSample(t, s)
		}
	})
}

func TestRandomSamplesFitTheirTypes(t *testing.T) {
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 0))
		shape := randomdata.JSON(rng, 4)
		var file strings.Builder
		for range 1 + rng.IntN(8) {
			file.WriteString(shape() + "\n")
		}
		if s, err := Read(t.Context(), "a.jsonl", strings.NewReader(file.String()+"null"), options()); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		} else {
			checkSample(t, s)
		}
	}
}

// checkSample checks that the type is only declarations, and holds every record.
func checkSample(t *testing.T, s *Sample) {
	t.Helper()
	source, err := gotypes.Package("model", s.Type)
	if err != nil {
		t.Fatal(err)
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range file.Decls {
		if d, ok := d.(*ast.GenDecl); !ok || d.Tok != token.TYPE && d.Tok != token.IMPORT {
			t.Fatalf("more than types in:\n%s", source)
		}
	}
	for _, r := range s.Records {
		var v any
		d := json.NewDecoder(bytes.NewReader([]byte(r.JSON)))
		d.UseNumber()
		if err := d.Decode(&v); err != nil || !holds(s.Type, v) {
			t.Fatalf("%s (%v) does not fit:\n%s", r.JSON, err, source)
		}
	}
}

func holds(t *schema.Type, v any) bool {
	if t.Kind == schema.Any || t.Kind == schema.Optional {
		return t.Kind == schema.Any || v == nil || holds(t.Elem, v)
	}
	switch v := v.(type) {
	case nil:
		return t.Kind == schema.List || t.Kind == schema.Map
	case bool:
		return t.Kind == schema.Bool
	case string:
		return t.Go == "string" || t.Kind == schema.Time && new(time.Time).UnmarshalText([]byte(v)) == nil
	case json.Number:
		target := map[string]any{"int64": new(int64), "uint64": new(uint64), "float64": new(float64), schema.Number().Go: new(json.Number)}[t.Go]
		return target != nil && json.Unmarshal([]byte(v), target) == nil
	case []any:
		return t.Kind == schema.List && !slices.ContainsFunc(v, func(e any) bool { return !holds(t.Elem, e) })
	}
	object := v.(map[string]any)
	found := 0
	for key, member := range object {
		if t.Kind == schema.Map && holds(t.Elem, member) {
			found++
		}
		for _, f := range t.Fields {
			if name, _ := f.Key("json"); name == key && holds(f.Type, member) {
				found++
			}
		}
	}
	return found == len(object) && (t.Kind == schema.Map || t.Kind == schema.Struct)
}
