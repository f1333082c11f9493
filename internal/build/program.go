package build

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/layout"
	"serbench/internal/schema"
	"serbench/worker/document"
	"serbench/worker/unit"
	"serbench/worker/verify"
)

// A Program is a worker to build, apart from its rows.
type Program struct {
	dir   string     // its folder in the scratch module
	files emit.Files // what it needs there besides adapters
	roots []schema.Root
	// partial is set if a row that refuses some roots is still built for the rest.
	partial bool
	copies  int // in other layouts
	main    func(f *emit.File, rows []row)
	// earlier, if set, is the version of the record's type whose numbers and keys are kept.
	earlier *schema.Type
}

// After returns p with its schemas laid out as an export's would be, had that been made for
// an earlier version of the type first.
func (p Program) After(earlier *schema.Type) Program {
	p.earlier = earlier
	return p
}

func (p Program) schema(r row) *schema.Schema {
	s := schema.New(r.roots...)
	if p.earlier == nil {
		return s
	}
	first, _ := layout.Fit(r.Entry, schema.New(schema.RecordRoots(p.earlier)...), layout.Memory{}, nil) // nothing came before it
	if next, err := layout.Fit(r.Entry, s, first.Memory, nil); err == nil {
		return next.Schema
	}
	return s // and the bytes will show what that does
}

// Parts are what a worker links besides its rows.
type Parts struct {
	Compressors []catalog.Compressor
	Redis       bool
}

func (p Parts) write(f *emit.File) {
	f.P("}, worker.Parts{\nCompressors: map[unit.Compression]func() compress.Compressor{")
	for _, c := range p.Compressors {
		f.P("%q: %s,", c.Name, c.Constructor())
	}
	f.P("},")
	if p.Redis {
		f.P("Redis: worker.Dial(%s),", schema.Qualify("serbench/worker/redis", "Connect"))
	}
	f.P("})")
}

// ForRecords returns the worker that verifies and times records of type t.
// source is a Go expression for their records.Source, and files, which are
// below the folder "worker", declare t if it was inferred.
func ForRecords(t *schema.Type, source string, files emit.Files, parts Parts) Program {
	roots := schema.RecordRoots(t)
	var field []string
	for _, f := range schema.AccessPath(t) {
		field = append(field, f.Name)
	}
	return Program{
		dir: "worker", files: files, roots: roots,
		main: func(f *emit.File, rows []row) {
			f.P("worker.Main(%s, map[string]worker.Row[%s]{", source, t.Go)
			for _, r := range rows {
				f.P("%q: {\nTag: %q,", r.Name(), r.Tag())
				r.Adapter.Access = r.Adapter.Access && field != nil
				if r.Adapter.Access {
					f.P("Field: %#v,", field)
				}
				if !r.IsTable() {
					f.P("Message: %s,\nBatch: %s,", r.codec(roots[0]), r.codec(roots[1]))
				}
				if r.Suits(unit.File) {
					f.P("File: file.Format[%s]{%s},", t.Go, r.file(roots[0]))
				}
				f.P("},")
			}
			parts.write(f)
		},
	}
}

// ForProbes returns the worker that tries the probes returned by the function
// that cases spells. types are the types of their values.
func ForProbes(cases string, types []*schema.Type) Program {
	p := Program{dir: "probes", partial: true}
	for _, t := range types {
		p.roots = append(p.roots, schema.Root{Name: t.Declared, Type: t})
	}
	p.main = func(f *emit.File, rows []row) {
		f.P("probe.Main(%s(), map[string]probe.Row{", cases)
		for _, r := range rows {
			f.P("%q: {\nTag: %q,\nAdapters: []codec.Dynamic{", r.Name(), r.Tag())
			r.Adapter.Native, r.Adapter.Access = false, false
			for _, root := range r.roots {
				f.P("%s.Dynamic(),", r.codec(root))
			}
			f.P("},\nRefusals: map[string]string{")
			for _, name := range slices.Sorted(maps.Keys(r.refusals)) {
				f.P("%q: %q,", name, r.refusals[name])
			}
			f.P("},\n},")
		}
		f.P("})")
	}
	return p
}

// ForExport returns the program that tries an exported package, whose import path is pkg.
// files holds that package, and the others are as for [ForRecords].
func ForExport(t *schema.Type, fakes string, files emit.Files, pkg string, isTable bool) Program {
	of := func(function string) string { return schema.Qualify(pkg, function) }
	return Program{dir: "proof", files: files, main: func(f *emit.File, _ []row) {
		f.P("stored.Main(%s, stored.Package[%s]{\nWrite: %s,\nRead: %s,", fakes, t.Go, of("Write"), of("Read"))
		if !isTable {
			f.P("Message: codec.Codec[%s]{Marshal: %s, Unmarshal: %s},", t.Go, of("Marshal"), of("Unmarshal"))
			f.P("Batch: codec.Codec[[]%s]{Marshal: %s, Unmarshal: %s},", t.Go, of("MarshalBatch"), of("UnmarshalBatch"))
		}
		f.P("})")
	}}
}

// source returns the program's main file.
func (p Program) source(module string, rows []row) ([]byte, error) {
	f := emit.NewFile(module+"/"+p.dir, "serbench/worker", "serbench/worker/codec", "serbench/worker/compress", "serbench/worker/file", "serbench/worker/frame", "serbench/worker/stored", "serbench/worker/probe", "serbench/worker/unit")
	f.Package = "main"
	f.P("func main() {")
	p.main(f, rows)
	f.P("}")
	return f.Source()
}

// A row is a catalog entry in one program.
type row struct {
	catalog.Entry
	roots    []schema.Root     // those it can carry
	refusals map[string]string // why not, for the others
	path     string            // its adapter's import path
	dir      string            // its adapter's folder in the scratch module, if generated
	emitted  emit.Package
}

// function spells one of the adapter's functions for a root.
func (r row) function(name string, root schema.Root) string {
	if r.Adapter.Kind == catalog.Generic {
		return schema.Qualify(r.path, name) + "[" + root.Type.Go + "]"
	}
	return schema.Qualify(r.path, name+root.Name)
}

// file returns the fields of the row's file.Format.
func (r row) file(root schema.Root) string {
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

// table returns the expression for a columnar row's file.Table.
func (r row) table(root schema.Root) string {
	text := fmt.Sprintf("file.Table[%s]{\nWrite: %s,\nRead: %s,\n", root.Type.Go, r.function("Write", root), r.function("Read", root))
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
	return text + "Column: file.ColumnOf(" + column + "),\n}" + r.guarded(root)
}

// codec returns the expression for the row's codec.Codec of a root.
func (r row) codec(root schema.Root) string {
	if r.IsTable() {
		return r.table(root) + ".Codec()"
	}
	function := func(name string) string { return r.function(name, root) }
	encoder := "Marshal"
	if r.Codec.Variant == unit.Reuse {
		encoder = "Reuse"
	}
	text := fmt.Sprintf("codec.Codec[%s]{\n%s: %s,\nUnmarshal: %s,\n", root.Type.Go, encoder, function(encoder), function("Unmarshal"))
	if r.Adapter.Native {
		text += fmt.Sprintf("Native: codec.NativeOf(%s, %s, %s),\n", function("ToNative"), function("MarshalNative"), function("UnmarshalNative"))
	}
	if r.Adapter.Access {
		text += fmt.Sprintf("Access: codec.AccessOf(%s),\n", function("Access"))
	}
	if r.Format.Syntax == document.JSON && r.Adapter.Kind == catalog.Generic {
		text += fmt.Sprintf("MarshalValue: %s[any],\n", schema.Qualify(r.path, "Marshal"))
	}
	text += "}" + r.guarded(root)
	if r.Adapter.Condition != "" {
		text += ".Unless(" + schema.Qualify(catalog.CodecPackage(r.Adapter.Condition), "Check") + "())"
	}
	return text
}

// guard spells the function that checks a root's bytes.
func (r row) guard(root schema.Root) string {
	if r.Guard == catalog.OwnGuard {
		return r.function("Check", root)
	}
	return schema.Qualify(r.GuardPackage(), "Check")
}

// guarded returns the call, if any, that gives a codec or a table the row's guard.
func (r row) guarded(root schema.Root) string {
	if !r.Guarded {
		return ""
	}
	return ".Guarded(" + r.guard(root) + ")"
}

// plan works out a row, and emits its adapter.
func (p Program) plan(module string, e catalog.Entry) (row, *Failure) {
	r := row{Entry: e, refusals: map[string]string{}, path: catalog.CodecPackage(e.Folder())}
	for i, root := range p.roots {
		if e.IsTable() && !p.partial && i > 0 {
			break // a table is its own batch
		}
		switch why := e.Refusal(root.Type); {
		case why == "":
			r.roots = append(r.roots, root)
		case p.partial:
			r.refusals[root.Name] = why
		default:
			return r, &Failure{Unsupported: true, Reason: why}
		}
	}
	if e.Adapter.Kind == catalog.Generic || len(r.roots) == 0 {
		return r, nil
	}
	r.dir = p.dir + "/" + e.Folder()
	r.path = module + "/" + r.dir
	request := emit.Request{Schema: p.schema(r), Path: r.path, Extras: !p.partial}
	if err := verify.Guard(func() (err error) { r.emitted, err = e.Adapter.Emit(request); return err }); err != nil {
		return r, &Failure{Reason: "serbench could not write the adapter: " + err.Error()}
	}
	return r, nil
}
