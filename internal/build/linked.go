package build

import (
	"fmt"
	"strconv"

	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/emit/oneofs"
	"serbench/internal/schema"
	"serbench/worker/bench"
	"serbench/worker/panics"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// A linked is a codec in one program.
type linked struct {
	catalog.Entry
	roots    []schema.Root     // those it can carry
	refusals map[string]string // why not, for the others
	path     string            // its adapter's import path
	dir      string            // its adapter's folder in the scratch module, if generated
	emitted  emit.Package
	mirror   oneofs.Mirror
}

// adapterPackages returns the packages that hold the row's adapter. A codec of the user's has none.
func (r linked) adapterPackages() []string {
	if r.dir != "" {
		return []string{r.path}
	}
	if r.Generated() {
		return nil // it refuses every root
	}
	return r.Packages()
}

// forRecords returns the braces of the row's codec.Adapter. field is what Access reads, if anything.
func (r linked) forRecords(field []string) string {
	text := fmt.Sprintf("{\nTag: %q,\n", r.Tag())
	if r.Adapter.Access = r.Adapter.Access && field != nil; r.Adapter.Access {
		text += fmt.Sprintf("Field: %#v,\n", field)
	}
	if !r.IsTable() {
		text += fmt.Sprintf("Message: %s,\n", r.codec(r.roots[0]))
	}
	if len(r.roots) > 1 {
		text += fmt.Sprintf("Batch: %s,\n", r.codec(r.roots[1]))
	}
	if api := r.LibraryAPIPackage(); api != "" && !r.ViaMirror {
		text += fmt.Sprintf("API: %s(),\n", schema.Qualify(api, "API"))
	}
	if r.Suits(bench.File) {
		text += fmt.Sprintf("File: codec.FileFormat[%s]{%s},\n", r.roots[0].Type.Go, r.file(r.roots[0]))
	}
	return text + "}"
}

// function spells one of the adapter's functions for a root.
func (r linked) function(name string, root schema.Root) string {
	if r.Adapter.Kind == catalog.Generic {
		return schema.Qualify(r.path, name) + "[" + root.Type.Go + "]"
	}
	return schema.Qualify(r.path, name+root.Name)
}

// file returns the fields of the row's codec.FileFormat.
func (r linked) file(root schema.Root) string {
	switch {
	case r.IsTable():
		return "Table: " + r.table(root)
	case r.BlockCompressions != nil:
		return fmt.Sprintf("WriteBlocks: %s, Read: %s", r.function("Write", root), r.function("Read", root))
	case r.Format.Frame == "":
		fields := fmt.Sprintf("Write: %s, Read: %s", r.function("Write", root), r.function("Read", root))
		if r.Guarded {
			fields += ", Guard: " + r.guard(root)
		}
		return fields
	case r.Adapter.NoReuse:
		return fmt.Sprintf("Frame: frame.%s()", r.Format.Frame)
	case r.Adapter.EncodesAsPlain:
		r.path = catalog.CodecPackage(r.Codec.Library)
	}
	return fmt.Sprintf("Frame: frame.%s(), Reuse: %s", r.Format.Frame, r.function("Reuse", root))
}

// table returns the expression for a columnar row's codec.Table.
func (r linked) table(root schema.Root) string {
	text := fmt.Sprintf("codec.Table[%s]{\nWrite: %s,\nRead: %s,\n", root.Type.Go, r.function("Write", root), r.function("Read", root))
	if !r.Adapter.Access {
		return text + "}" + r.guarded(root)
	}
	column := schema.Qualify(r.path, "Column")
	if r.Adapter.Kind == catalog.Generic {
		var names string
		var last *schema.Type
		for _, f := range schema.AccessPath(root.Type) {
			names, last = names+strconv.Quote(f.Name)+",", f.Type
		}
		column += fmt.Sprintf("[%s, %s](%s)", root.Type.Go, schema.Basic(last.Kind, 64).Go, names)
	}
	return text + "Column: codec.ColumnOf(" + column + "),\n}" + r.guarded(root)
}

// codec returns the expression for the row's codec.Codec of a root.
func (r linked) codec(root schema.Root) string {
	if r.IsTable() {
		return r.table(root) + ".Codec()"
	}
	if r.Adapter.Kind == catalog.Own {
		marshal, unmarshal, _ := r.Adapter.Functions.Spell(root.Type)
		return fmt.Sprintf("codec.Codec[%s]{\nMarshal: %s,\nUnmarshal: %s,\n}", root.Type.Go, marshal, unmarshal)
	}
	function := func(name string) string { return r.function(name, root) }
	encoder := "Marshal"
	if r.Codec.Variant == unit.Reuse {
		encoder = "Reuse"
	}
	text := fmt.Sprintf("codec.Codec[%s]{\n%s: %s,\nUnmarshal: %s,\n", root.Type.Go, encoder, function(encoder), function("Unmarshal"))
	if r.Adapter.Recycles && root.Type.Message != nil {
		text += fmt.Sprintf("Recycle: (*%s).ResetVT,\n", root.Type.Go)
	}
	if r.Adapter.Native {
		text += fmt.Sprintf("Native: codec.NativeOf(%s, %s, %s),\n", function("ToNative"), function("MarshalNative"), function("UnmarshalNative"))
	}
	if r.Adapter.Access {
		text += fmt.Sprintf("Access: codec.AccessOf(%s),\n", function("Access"))
	}
	if r.Format.Syntax == wireformat.JSON && r.Adapter.Kind == catalog.Generic {
		text += fmt.Sprintf("MarshalValue: %s[any],\n", schema.Qualify(r.path, "Marshal"))
	}
	text += "}" + r.guarded(root)
	if r.Adapter.Condition != "" {
		text += ".Unless(" + schema.Qualify(catalog.CodecPackage(r.Adapter.Condition), "Check") + "())"
	}
	return text
}

// guard spells the function that checks a root's bytes.
func (r linked) guard(root schema.Root) string {
	if r.Guard == catalog.OwnGuard {
		return r.function("Check", root)
	}
	return r.GuardFor(root.Type.Go)
}

// guarded returns the call, if any, that gives a codec or a table the row's guard.
func (r linked) guarded(root schema.Root) string {
	if !r.Guarded {
		return ""
	}
	return ".Guarded(" + r.guard(root) + ")"
}

// plan works out a row, and emits its adapter.
func (p Program) plan(module string, e catalog.Entry) (linked, *Failure) {
	r := linked{Entry: e, refusals: map[string]string{}, path: catalog.CodecPackage(e.Folder())}
	roots := p.roots
	if e.ViaMirror {
		r.mirror, roots = p.mirror, schema.RecordRoots(p.mirror.Type)
	}
	for i, root := range roots {
		root.Type = e.Carried(root.Type)
		if e.IsTable() && !p.partial && i > 0 {
			break // a table is its own batch
		}
		switch why := e.Refusal(root.Type); {
		case why == "" && !e.Takes(root.Type): // the worker makes a batch of its messages
			r.refusals[root.Name] = "it takes another type"
		case why == "":
			r.roots = append(r.roots, root)
		case p.partial:
			r.refusals[root.Name] = why
		default:
			return r, &Failure{Unsupported: true, Reason: why}
		}
	}
	if !e.Generated() || len(r.roots) == 0 {
		return r, nil
	}
	r.dir = p.dir + "/" + e.Folder()
	r.path = module + "/" + r.dir
	request := emit.Request{Schema: p.schema(r), Path: r.path, Extras: !p.partial}
	if err := panics.Catch(func() (err error) { r.emitted, err = e.Adapter.Emit(request); return err }); err != nil {
		return r, &Failure{Reason: "serbench could not write the adapter: " + err.Error()}
	}
	return r, nil
}
