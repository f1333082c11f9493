// Package export writes the code that was measured as a package for the user to keep.
// It imports its library and the user's type, and nothing of serbench.
package export

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"go/ast"
	"io/fs"
	"maps"
	"path"
	"slices"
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

// A request is a codec that has been verified, and is to be written.
type request struct {
	Entry catalog.Entry
	Type  *schema.Type
	// Model is the import path of the type's package if that is serbench's own, as for a
	// sample or a workload. The type is then exported too.
	Model string
	// Samples is a JSON array of values for the test, and Row how they came back.
	Samples []byte
	Row     result.Row
}

// record is the exported package's name for the type.
const record = "Record"

// export writes the package into the folder.
func (f *folder) export(ctx context.Context, b *build.Builder, r request) (Result, error) {
	e, name := r.Entry, packageName(f.ImportPath)
	if f.last.Shapes != nil && f.last.Format != e.Format.Name {
		return Result{}, fmt.Errorf("%s holds an export in %s, whose bytes %s could not read; export to a new folder", f.Dir, f.last.Format, e.Codec)
	}
	s, shapes, notes, err := evolve(e, schema.New(schema.RecordRoots(r.Type)...), f.last.Shapes, f.last.Root)
	if err != nil {
		return Result{}, err
	}
	scratch, err := b.Scratch(ctx)
	if err != nil {
		return Result{}, err
	}
	scratchPath := scratch.Module + "/export/" + name
	files, err := r.adapter(ctx, b, emit.Request{Schema: s, Path: scratchPath, Home: f.ImportPath})
	if err != nil {
		return Result{}, fmt.Errorf("cannot export the adapter of %s: %w", e.Codec, err)
	}
	if err := r.addOwnFiles(files, scratchPath); err != nil {
		return Result{}, err
	}
	imports, err := f.settle(files, func(imported string) string {
		if below, ok := strings.CutPrefix(imported, scratchPath+"/"); ok {
			return f.ImportPath + "/" + below
		}
		if imported == r.Model {
			return f.ImportPath + "/" + path.Base(r.Model)
		}
		return imported
	})
	if err != nil {
		return Result{}, err
	}
	requires, err := requirements(imports, r.Row)
	if err != nil {
		return Result{}, err
	}
	for _, c := range r.Row.Changes {
		if c.Lossy {
			notes = append(notes, fmt.Sprintf("warning: %s loses data at %s (%s); the test allows for that", e.Codec, c.Path, c.Kind))
		}
	}
	err = f.write(files, manifest{Format: e.Format.Name, Root: s.Name(r.Type), Shapes: shapes})
	return Result{Dir: f.Dir, ImportPath: f.ImportPath, Files: slices.Sorted(maps.Keys(files)), Requires: requires, Notes: notes}, err
}

// mainFile holds an adapter's Marshal and Unmarshal.
const mainFile = "codec.go"

// adapter returns the files of the codec as it was measured.
func (r request) adapter(ctx context.Context, b *build.Builder, to emit.Request) (files emit.Files, err error) {
	switch r.Entry.Adapter.Kind {
	case catalog.Generic:
		files, err = specialize(r.Entry, path.Base(to.Path))
	case catalog.Emitted:
		files, err = b.Adapter(ctx, r.Entry, to)
	}
	if err == nil && r.Row.InputCopied {
		files[mainFile], err = rewrite(mainFile, files[mainFile], (*source).copyInput)
	}
	return files, err
}

// specialize returns a generic adapter as a package for the record's type alone.
func specialize(e catalog.Entry, pkg string) (emit.Files, error) {
	name := path.Join(strings.TrimPrefix(catalog.GenericPackage(e.Codec), "serbench/"), e.Folder()+".go")
	text, err := fs.ReadFile(serbench.Sources(), name)
	if err != nil {
		return nil, err
	}
	text, err = rewrite(name, text, func(s *source) error {
		return errors.Join(s.renamePackage(pkg), s.instantiate(record))
	})
	return emit.Files{mainFile: text}, err
}

//go:embed roundtrip_test.go.txt
var testSource string

// addOwnFiles adds what an export has besides the adapter.
func (r request) addOwnFiles(files emit.Files, importPath string) (err error) {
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
	}{path.Base(importPath), r.Entry.Name(), record, cmp.Or(r.Entry.Tag(), "json"), losses})
	files["codec_test.go"], files["testdata/samples.json"] = test.Bytes(), append(r.Samples, '\n')
	return err
}

// settle moves the Go files to their new import paths and formats them. It drops
// those that only served a generator, and returns what the others import.
func (f *folder) settle(files emit.Files, move func(importPath string) string) (imports []string, err error) {
	for name, text := range files {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		ignored := false
		files[name], err = rewrite(name, text, func(s *source) error {
			ignored = s.ignored()
			if ignored {
				return nil
			}
			paths := s.moveImports(move)
			imports = append(imports, paths...)
			return cmp.Or(f.checkImports(name, paths), checkNames(s))
		})
		if err != nil {
			return nil, err
		}
		if ignored {
			delete(files, name)
		}
	}
	slices.Sort(imports)
	return slices.Compact(imports), nil
}

// checkImports returns an error unless the named file may import paths.
func (f *folder) checkImports(name string, paths []string) error {
	for _, p := range paths {
		switch {
		case p == f.ImportPath:
			return fmt.Errorf("%s is the package of the type itself; export to a folder of its own", f.Dir)
		case !gotype.CanImport(path.Join(f.ImportPath, path.Dir(name)), p):
			return fmt.Errorf("a package in %s may not import %s, which is internal; export to a folder beside the type", f.Dir, p)
		}
	}
	return nil
}

// checkNames returns an error if the code uses a name that only a worker can see.
func checkNames(s *source) error {
	for n := range ast.Preorder(s.File) {
		selector, ok := n.(*ast.SelectorExpr)
		if !ok {
			continue
		}
		if private, isAlias := gotype.Aliased(selector.Sel.Name); isAlias {
			return fmt.Errorf("the code would have to name the type %s, which other packages cannot; export that type first", private)
		}
	}
	return nil
}
