package build

import (
	"maps"
	"slices"
	"strings"

	"serbench"
	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/emit/oneofs"
	"serbench/internal/layout"
	"serbench/internal/schema"
	"serbench/worker/unit"
)

// A Program is a worker to build, apart from its rows.
type Program struct {
	dir    string     // its folder in the scratch module
	files  emit.Files // what it needs there besides adapters
	roots  []schema.Root
	mirror oneofs.Mirror // of a record that has one
	// partial is set if a row that refuses some roots is still built for the rest.
	partial bool
	copies  int // in other layouts
	// checked lists the modules that are compiled with checkptr.
	checked []string
	parts   Parts
	main    func(f *emit.File, rows []linked, parts Parts)
	// earlier, if set, is the version of the record's type whose numbers and keys are kept.
	earlier *schema.Type
}

// After returns p with its schemas laid out as an export's would be, had that been made for
// an earlier version of the type first.
func (p Program) After(earlier *schema.Type) Program {
	p.earlier = earlier
	return p
}

// CheckingPointers returns p with some libraries compiled so that a misuse of package unsafe is fatal.
func (p Program) CheckingPointers(entries []catalog.Entry) Program {
	p.checked = nil
	for _, e := range entries {
		if strings.Contains(e.Module, ".") && !slices.Contains(p.checked, e.Module) { // the standard library has been tried enough
			p.checked = append(p.checked, e.Module)
		}
	}
	return p
}

func (p Program) schema(r linked) *schema.Schema {
	s := schema.New(r.roots...)
	if p.earlier == nil || r.Adapter.ByDescriptor || r.ViaMirror {
		return s
	}
	first, _ := layout.Fit(r.Entry, schema.New(schema.RecordRoots(r.Carried(p.earlier))...), layout.Memory{}, nil) // nothing came before it
	if next, err := layout.Fit(r.Entry, s, first.Memory, nil); err == nil {
		return next.Schema
	}
	return s // and the bytes will show what that does
}

// Parts are what a worker links besides its rows.
type Parts struct {
	Compressors []catalog.Compressor
	Redis       bool
	// Baseline is the codec that the others are checked against. It is in every program that
	// one of them is in.
	Baseline unit.Codec
}

func (p Parts) write(f *emit.File) {
	f.P("}, bench.Parts{\nCompressors: map[unit.Compression]func() compress.Compressor{")
	for _, c := range p.Compressors {
		f.P("%q: %s,", c.Name, c.Constructor())
	}
	f.P("},")
	if p.Redis {
		f.P("Redis: bench.Dial(%s),", schema.Qualify(serbench.WorkerPath("bench/redis"), "Connect"))
	}
	f.P("})")
}

// ForRecords returns the worker that verifies and times records of type t.
// source is a Go expression for their records.Source, and files, which are
// below the folder "worker", declare t if it was inferred.
func ForRecords(t *schema.Type, source string, files emit.Files, parts Parts) Program {
	var field []string
	for _, f := range schema.AccessPath(t) {
		field = append(field, f.Name)
	}
	return Program{
		dir: "worker", files: files, roots: schema.RecordRoots(t), parts: parts,
		main: func(f *emit.File, rows []linked, parts Parts) {
			f.P("worker.Main(%s, map[string]codec.Adapter[%s]{", source, t.Go)
			for _, r := range rows {
				if r.ViaMirror {
					f.P("%q: codec.Via(codec.Adapter[%s]%s, %s, %s),", r.Name(), r.roots[0].Type.Go, r.forRecords(nil), r.mirror.To, r.mirror.From)
				} else {
					f.P("%q: %s,", r.Name(), r.forRecords(field))
				}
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
	p.main = func(f *emit.File, rows []linked, _ Parts) {
		f.P("probe.Main(%s(), map[string]probe.Library{", cases)
		for _, r := range rows {
			f.P("%q: {\nTag: %q,\nIsOwn: %t,\nAdapters: []codec.Dynamic{", r.Name(), r.Tag(), r.Adapter.Kind == catalog.Own)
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

// Exported says what an exported package has.
type Exported struct{ IsTable, HasDictionary, Migrates bool }

// ForExport returns the program that tries an exported package, whose import path is pkg.
// files holds that package, and the others are as for [ForRecords].
func ForExport(t *schema.Type, fakes string, files emit.Files, pkg string, has Exported) Program {
	of := func(function string) string { return schema.Qualify(pkg, function) }
	return Program{dir: "proof", files: files, main: func(f *emit.File, _ []linked, _ Parts) {
		f.P("exportproof.Main(%s, exportproof.Package[%s]{\nWrite: %s,\nRead: %s,", fakes, t.Go, of("Write"), of("Read"))
		if has.Migrates {
			f.P("WriteNewFormat: %s,\nReads: func() exportproof.Counts { return exportproof.Counts(%s()) },", of("WriteNewFormat"), of("Reads"))
			f.P("Old: codec.Codec[%s]{Marshal: %s.Marshal, Unmarshal: %[2]s.Unmarshal},", t.Go, of("Old"))
		}
		if has.HasDictionary {
			f.P("Dictionary: &%s,", of("Dictionary"))
		}
		if !has.IsTable {
			f.P("Message: codec.Codec[%s]{Marshal: %s, Unmarshal: %s},", t.Go, of("Marshal"), of("Unmarshal"))
			f.P("Batch: codec.Codec[[]%s]{Marshal: %s, Unmarshal: %s},", t.Go, of("MarshalBatch"), of("UnmarshalBatch"))
		}
		f.P("})")
	}}
}

// ForModule returns the worker for many types. fields writes those of its module.Program, apart from the
// libraries, and files are any packages that those need in the scratch module.
func ForModule(baseline unit.Codec, files emit.Files, fields func(f *emit.File)) Program {
	return Program{dir: "worker", files: files, parts: Parts{Baseline: baseline}, main: func(f *emit.File, rows []linked, _ Parts) {
		module := serbench.WorkerPath("module")
		f.P("%s(%s{", schema.Qualify(module, "Main"), schema.Qualify(module, "Program"))
		fields(f)
		f.P("APIs: map[string]codec.API{")
		for _, r := range rows {
			f.P("%q: %s(),", r.Name(), schema.Qualify(r.APIPackage(), "API"))
		}
		f.P("},\n})")
	}}
}

// source returns the program's main file.
func (p Program) source(module string, rows []linked) ([]byte, error) {
	imports := []string{serbench.SupportPath("compress"), serbench.SupportPath("frame")}
	for _, folder := range []string{"", "codec", "bench", "check/exportproof", "check/probe", "unit"} {
		imports = append(imports, serbench.WorkerPath(folder))
	}
	f := emit.NewFile(module+"/"+p.dir, imports...)
	f.Package = "main"
	f.P("func main() {")
	p.main(f, rows, p.parts)
	f.P("}")
	return f.Source()
}

// withMirror returns p with the mirror of its record, if a row is going to need that.
func (p Program) withMirror(module string, entries []catalog.Entry) (_ Program, err error) {
	if !slices.ContainsFunc(entries, func(e catalog.Entry) bool { return e.ViaMirror }) {
		return p, nil
	}
	dir := p.dir + "/mirror"
	p.mirror, err = oneofs.NewMirror(p.roots[0].Type, module+"/"+dir)
	files := emit.Files{dir + "/mirror.go": p.mirror.Source}
	maps.Copy(files, p.files)
	p.files = files
	return p, err
}

// sources returns the files of the program, before any generator has run. It gives w the rows
// that can be tried, and the reasons for the others.
func (p Program) sources(module string, entries []catalog.Entry, w *Worker) (files emit.Files, err error) {
	files = emit.Files{}
	maps.Copy(files, p.files)
	for _, e := range entries {
		r, failure := p.plan(module, e)
		if failure != nil {
			w.Missing[e.Codec] = *failure
			continue
		}
		w.rows = append(w.rows, r)
		for name, data := range r.emitted.Files {
			files[r.dir+"/"+name] = data
		}
	}
	files[p.dir+"/main.go"], err = p.source(module, w.rows)
	return files, err
}
