package build

import (
	"fmt"
	"maps"
	"slices"

	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/schema"
	"serbench/worker/verify"
)

// A Program is a worker to build, apart from its rows.
type Program struct {
	dir   string     // its folder in the scratch module
	files emit.Files // what it needs there besides adapters
	roots []schema.Root
	// partial is set if a row that refuses some roots is still built for the rest.
	partial bool
	main    func(f *emit.File, rows []row)
}

// ForRecords returns the worker that verifies and times records of type t.
// source is a Go expression for their records.Source, and files, which are
// below the folder "worker", declare t if it was inferred.
func ForRecords(t *schema.Type, source string, files emit.Files) Program {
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
				f.P("%q: {\nTag: %q,", r.Name, r.Tag())
				if r.Access = r.Access && field != nil; r.Access {
					f.P("Field: %#v,", field)
				}
				f.P("Message: %s,\nBatch: %s,\n},", r.codec(roots[0]), r.codec(roots[1]))
			}
			f.P("})")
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
			f.P("%q: {\nTag: %q,\nAdapters: []probe.Adapter{", r.Name, r.Tag())
			r.Native, r.Access = false, false
			for _, root := range r.roots {
				f.P("probe.Adapt(%s),", r.codec(root))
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

// source returns the program's main file.
func (p Program) source(module string, rows []row) ([]byte, error) {
	f := emit.NewFile(module+"/"+p.dir, "serbench/worker", "serbench/worker/codec", "serbench/worker/probe")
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
	adapter  emit.Package
}

// codec returns the expression for the row's codec.Codec of a root.
func (r row) codec(root schema.Root) string {
	suffix := root.Name
	if r.Emit == nil {
		suffix = "[" + root.Type.Go + "]"
	}
	function := func(name string) string { return schema.Qualify(r.path, name) + suffix }
	encoder := "Marshal"
	if r.Variant == catalog.ReuseVariant {
		encoder = "Reuse"
	}
	text := fmt.Sprintf("codec.Codec[%s]{\n%s: %s,\nUnmarshal: %s,\n", root.Type.Go, encoder, function(encoder), function("Unmarshal"))
	if r.Native {
		text += fmt.Sprintf("Native: codec.NativeOf(%s, %s, %s),\n", function("ToNative"), function("MarshalNative"), function("UnmarshalNative"))
	}
	if r.Access {
		text += fmt.Sprintf("Access: codec.AccessOf(%s),\n", function("Access"))
	}
	return text + "}"
}

// plan works out a row, and emits its adapter.
func (p Program) plan(module string, e catalog.Entry) (row, *Failure) {
	r := row{Entry: e, refusals: map[string]string{}, path: e.Adapter()}
	for _, root := range p.roots {
		switch why := e.Refusal(root.Type); {
		case why == "":
			r.roots = append(r.roots, root)
		case p.partial:
			r.refusals[root.Name] = why
		default:
			return r, &Failure{Unsupported: true, Reason: why}
		}
	}
	if e.Emit == nil || len(r.roots) == 0 {
		return r, nil
	}
	r.dir = p.dir + "/" + e.Folder()
	r.path = module + "/" + r.dir
	request := emit.Request{Schema: schema.New(r.roots...), Path: r.path, Extras: !p.partial}
	if err := verify.Guard(func() (err error) { r.adapter, err = e.Emit(request); return err }); err != nil {
		return r, &Failure{Reason: "serbench could not write the adapter: " + err.Error()}
	}
	return r, nil
}
