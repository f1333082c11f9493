// Package export writes the code that was measured as a package for the user to keep.
// It imports its library and the user's type, and nothing of serbench.
package export

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"serbench"
	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/emit/gotypes"
	"serbench/internal/input/gotype"
	"serbench/internal/result"
	"serbench/internal/schema"
)

// A Request says what to export.
type Request struct {
	Entry catalog.Entry
	Type  *schema.Type
	// Model is the import path of the type's package if that is serbench's own, as for a
	// sample or a workload. The type is then exported too.
	Model string
	// Samples is a JSON array of values for the test, and Row how they came back.
	Samples []byte
	Row     result.Row
}

// A Result says what was exported.
type Result struct {
	Files   []string
	Imports []string // of the packages outside it and the standard library
	Notes   []string // on what changed since the last export
}

// record is the exported package's name for the type.
const record = "Record"

// Export writes the package into the folder.
func (f *Folder) Export(ctx context.Context, b *build.Builder, r Request) (Result, error) {
	e, name := r.Entry, packageName(f.ImportPath)
	if f.last.Shapes != nil && f.last.Format != e.Format.Name {
		return Result{}, fmt.Errorf("%s holds an export in %s, whose bytes %s could not read; export to a new folder", f.Dir, f.last.Format, e.Name)
	}
	s, shapes, notes, err := evolve(e, schema.New(schema.RecordRoots(r.Type)...), f.last.Shapes, f.last.Root)
	if err != nil {
		return Result{}, err
	}

	scratchPath := b.Scratch.Module + "/export/" + name
	var files emit.Files
	if e.Emit == nil {
		files, err = specialize(e, name)
	} else {
		files, err = b.Adapter(ctx, e, emit.Request{Schema: s, Path: scratchPath, Home: f.ImportPath})
	}
	if err != nil {
		return Result{}, err
	}
	if r.Row.InputCopied {
		files["codec.go"] = unmarshalOpening.ReplaceAll(files["codec.go"],
			[]byte("$0\ndata = append([]byte(nil), data...) // the library keeps or overwrites what it is given\n"))
	}
	if err := r.addOwnFiles(files, scratchPath); err != nil {
		return Result{}, err
	}

	moves := []string{`"` + scratchPath + "/", `"` + f.ImportPath + "/"}
	if r.Model != "" {
		moves = append(moves, strconv.Quote(r.Model), strconv.Quote(f.ImportPath+"/"+path.Base(r.Model)))
	}
	imports, err := f.settle(files, strings.NewReplacer(moves...))
	if err != nil {
		return Result{}, err
	}
	err = f.write(files, manifest{Format: e.Format.Name, Root: s.Name(r.Type), Shapes: shapes})
	return Result{Files: slices.Sorted(maps.Keys(files)), Imports: imports, Notes: notes}, err
}

var (
	unmarshalOpening = regexp.MustCompile(`(?m)^func Unmarshal(Batch)?\(data \[\]byte, .*?error\)? \{`)
	typeParameter    = regexp.MustCompile(`\b(func \w+|type \w+)\[T any\]|\b(wrapper)\[T\]`)
	packageHead      = regexp.MustCompile(`(?s)^// Package \w+ (.*?)\npackage \w+`)
)

// specialize returns a generic adapter's source with the record in place of its T.
func specialize(e catalog.Entry, name string) (emit.Files, error) {
	source, err := fs.ReadFile(serbench.Sources(), strings.TrimPrefix(e.Adapter(), "serbench/")+"/"+e.Folder()+".go")
	source = packageHead.ReplaceAll(source, []byte(emit.Header+"\n// Package "+name+" $1\npackage "+name))
	source = regexp.MustCompile(`\bT\b`).ReplaceAll(typeParameter.ReplaceAll(source, []byte("$1$2")), []byte(record))
	return emit.Files{"codec.go": source}, err
}

//go:embed roundtrip_test.go.txt
var testSource string

// addOwnFiles adds what an export has besides the adapter.
func (r Request) addOwnFiles(files emit.Files, importPath string) (err error) {
	alias := emit.NewFile(importPath)
	alias.P("// %s is the type that this package encodes.\ntype %[1]s = %s", record, r.Type.Go)
	if files["record.go"], err = alias.Source(); err != nil {
		return err
	}
	if r.Model != "" && slices.ContainsFunc(schema.Reachable(r.Type), func(t *schema.Type) bool { return t.Kind == schema.Struct }) {
		if files[path.Base(r.Model)+"/types.go"], err = gotypes.Package(r.Model, r.Type); err != nil {
			return err
		}
	}

	losses := map[string]string{}
	for _, c := range r.Row.Changes {
		if c.Lossy {
			losses[strings.TrimRight(c.Path[strings.LastIndex(c.Path, ".")+1:], "[]")] = c.Kind
		}
	}
	var test bytes.Buffer
	err = template.Must(template.New("").Parse(testSource)).Execute(&test, struct {
		Package, Codec, Record, Tag string
		Losses                      map[string]string
	}{path.Base(importPath), r.Entry.Name, record, cmp.Or(r.Entry.Tag(), "json"), losses})
	files["codec_test.go"], files["testdata/samples.json"] = test.Bytes(), append(r.Samples, '\n')
	return err
}

// settle moves the Go files to their new import paths and formats them. It drops
// those that only served a generator, and returns what the rest import.
func (f *Folder) settle(files emit.Files, move *strings.Replacer) (imports []string, err error) {
	for name, source := range files {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		if bytes.Contains(source, []byte("\n//go:build ignore\n")) {
			delete(files, name)
			continue
		}
		if files[name], err = format.Source([]byte(move.Replace(string(source)))); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, files[name], parser.ImportsOnly)
		if err != nil {
			return nil, err
		}
		for _, spec := range file.Imports {
			switch p, _ := strconv.Unquote(spec.Path.Value); {
			case p == f.ImportPath:
				return nil, fmt.Errorf("%s is the package of the type itself; export to a folder of its own", f.Dir)
			case !gotype.CanImport(path.Join(f.ImportPath, path.Dir(name)), p):
				return nil, fmt.Errorf("a package in %s may not import %s, which is internal; export to a folder beside the type", f.Dir, p)
			case !strings.HasPrefix(p, f.ImportPath+"/"):
				imports = append(imports, p)
			}
		}
		if private := gotype.AliasName.FindSubmatch(files[name]); private != nil {
			return nil, fmt.Errorf("the code would have to name the type %s, which other packages cannot; export that type first", private[1])
		}
	}
	slices.Sort(imports)
	return slices.Compact(imports), nil
}
