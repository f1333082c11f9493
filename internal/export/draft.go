package export

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"serbench"
	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/emit/gotypes"
	"serbench/internal/input"
	"serbench/internal/schema"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A choice is a row, and what was found out by verifying it.
type choice struct {
	Entry       catalog.Entry
	Compression unit.Compression
	InputCopied bool
}

func (c choice) row() unit.Choice {
	return unit.Choice{Codec: c.Entry.Codec, Compression: c.Compression}
}

// A draft is a row's adapter, which can be made into a package at any import path.
type draft struct {
	choice
	input *input.Input

	path     string // the import path that the files were written for
	files    emit.Files
	hasReuse bool
	// earlier is what the folder's earlier exports wrote, and readsEmpty is its [manifest.ReadsEmpty].
	earlier    []protocol.Generation
	readsEmpty bool
	// standard is set if the user's Go includes the library, which the package then imports from there.
	standard *catalog.Standard

	signature signature
	// old is the package of the format that this one takes over from, if any. That one has isOld set.
	old   *draft
	isOld bool
}

const (
	// mainFile holds an adapter's functions.
	mainFile = "codec.go"
	// goVersion is the language version of every exported file, whatever its module's go line.
	goVersion = "1.24"
)

// newDraft writes the adapter as it was measured, for the package that will be at home. Until then
// it is at the import path at, if that is not "".
func newDraft(ctx context.Context, b *build.Builder, c choice, in *input.Input, s *schema.Schema, home, at string) (*draft, error) {
	scratch, err := b.Scratch(ctx)
	if err != nil {
		return nil, err
	}
	d := &draft{choice: c, input: in, path: cmp.Or(at, path.Join(scratch.Module, "export", c.Entry.Folder(), packageName(home)))}
	d.standard = c.Entry.StandardIn(scratch.Env.Release())
	switch c.Entry.Adapter.Kind {
	case catalog.Emitted:
		d.files, err = b.Adapter(ctx, c.Entry, emit.Request{Schema: s, Path: d.path, Home: home})
	case catalog.Generic:
		d.files, err = genericAdapter(c.Entry, path.Base(d.path))
	case catalog.Own:
		d.files, err = d.ownAdapter()
	}
	if err == nil {
		d.files[mainFile], err = rewrite(mainFile, d.files[mainFile], func(s *source) error {
			d.hasReuse = s.function("Reuse") != nil
			return s.renameFunctions(privateNames())
		})
	}
	if err != nil {
		return nil, fmt.Errorf("cannot export the adapter of %s: %w", c.Entry.Codec, err)
	}
	return d, nil
}

func genericAdapter(e catalog.Entry, pkg string) (emit.Files, error) {
	folder := cmp.Or(e.Adapter.Exported, e.Folder())
	text, err := fs.ReadFile(serbench.Sources(), path.Join("support/adapter", folder, folder+".go"))
	if err != nil {
		return nil, err
	}
	text, err = rewrite(mainFile, text, func(s *source) error { return s.renamePackage(pkg) })
	return emit.Files{mainFile: text}, err
}

// forProof returns the package as it is tried: at importPath, and on the type that the fakes have.
func (d *draft) forProof(importPath string) (emit.Files, error) {
	files, err := d.withAPI(d.newAPI(nil, 0), "")
	if err != nil {
		return nil, err
	}
	return files, d.settle(files, importPath, d.input.Model)
}

// final returns the package as it is written. generate is its go:generate line, or "".
func (d *draft) final(importPath string, proof protocol.Proof, generations int, generate string) (emit.Files, error) {
	a := d.newAPI(&proof, generations)
	files, err := d.withAPI(a, generate)
	if err != nil {
		return nil, err
	}
	if files["codec_test.go"], err = a.source(d.path, testTemplate); err != nil {
		return nil, err
	}
	model, t := d.input.Model, d.input.Type
	if model != "" && slices.ContainsFunc(schema.Reachable(t), func(t *schema.Type) bool { return t.Kind == schema.Struct }) {
		if files[path.Base(model)+"/types.go"], err = gotypes.Package(model, t); err != nil {
			return nil, err
		}
	}
	return files, d.settle(files, importPath, importPath+"/"+path.Base(model))
}

// withAPI returns the adapter with the functions that users call, and without those that
// nothing calls then.
func (d *draft) withAPI(a api, generate string) (files emit.Files, err error) {
	files = maps.Clone(d.files)
	record := emit.NewFile(d.path)
	record.Taken = emit.ExportedPackageNames()
	record.P("%s\n\n// Record is the type that this package encodes.\ntype Record = %s", generate, d.input.Type.Go)
	if files["record.go"], err = record.Source(); err != nil {
		return nil, err
	}
	if files["api.go"], err = a.source(d.path, apiTemplate); err != nil {
		return nil, err
	}

	used := map[string]bool{}
	for name, text := range files {
		if name == mainFile || path.Dir(name) != "." || path.Ext(name) != ".go" {
			continue
		}
		s, err := parse(name, text)
		if err != nil {
			return nil, err
		}
		addNames(used, s.File)
	}
	files[mainFile], err = rewrite(mainFile, files[mainFile], func(s *source) error { s.dropUnused(used); return nil })
	if err == nil && d.old != nil {
		err = d.old.addTo(files)
	}
	return files, err
}

// settle makes files a package at importPath that stands alone: it copies in what they import
// of serbench, and drops those that only served a generator. The type's package moves to
// model, if it is serbench's own.
func (d *draft) settle(files emit.Files, importPath, model string) error {
	waiting := slices.Sorted(maps.Keys(files))
	language, standard := goVersion, d.standard
	if standard == nil && d.old != nil {
		standard = d.old.standard
	}
	if standard != nil {
		language = standard.Since
	}
	var copyErr error
	move := func(imported string) string {
		if below, ok := strings.CutPrefix(imported, d.path+"/"); ok {
			return importPath + "/" + below
		}
		if standard != nil && standard.Imports[imported] != "" {
			return standard.Imports[imported]
		}
		if imported == d.input.Model {
			return model
		}
		if below, ok := strings.CutPrefix(imported, serbench.SupportPath("")+"/"); ok {
			added, err := copyPackage(files, below)
			waiting, copyErr = append(waiting, added...), cmp.Or(copyErr, err)
			return importPath + "/internal/" + below
		}
		return imported
	}
	for i := 0; i < len(waiting); i++ {
		name, ignored := waiting[i], false
		if path.Ext(name) != ".go" {
			continue
		}
		text, err := rewrite(name, files[name], func(s *source) error {
			if ignored = s.ignored(); !ignored {
				s.moveImports(move)
				s.stamp(language)
			}
			return copyErr
		})
		if err != nil {
			return err
		}
		if files[name] = text; ignored {
			delete(files, name)
		}
	}
	return nil
}

// copyPackage adds a support package below internal, unless it is there, and returns the new names.
func copyPackage(files emit.Files, pkg string) (added []string, err error) {
	names, err := fs.Glob(serbench.Sources(), "support/"+pkg+"/*.go")
	for _, name := range names {
		to := "internal/" + pkg + "/" + path.Base(name)
		if err == nil && files[to] == nil && !strings.HasSuffix(name, "_test.go") {
			files[to], err = fs.ReadFile(serbench.Sources(), name)
			added = append(added, to)
		}
	}
	return added, err
}

// addNames adds every identifier in a node to names.
func addNames(names map[string]bool, node ast.Node) {
	for n := range ast.Preorder(node) {
		if ident, ok := n.(*ast.Ident); ok {
			names[ident.Name] = true
		}
	}
}
