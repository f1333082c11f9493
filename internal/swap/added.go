package swap

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"serbench"
	"serbench/internal/catalog"
	"serbench/internal/emit"
	"serbench/internal/schema"
	"serbench/support/guard"
	"serbench/worker/swap"
)

// This file writes the package that the patch adds, and the code that stands in for it during the checks.

// fixedFiles returns the files of the added package that are the same for every module and library.
func fixedFiles(wanted func(name string) bool) (emit.Files, error) {
	files := emit.Files{}
	for name, needs := range map[string][]string{
		"json.go": nil, "shadow.go": nil, "standard.go": nil,
		"indent.go": {"MarshalIndent"}, "encoder.go": {"NewEncoder", "Encoder"}, "decoder.go": {"NewDecoder", "Decoder"},
	} {
		if needs == nil || slices.ContainsFunc(needs, wanted) {
			source, err := fs.ReadFile(serbench.Sources(), "support/swapped/json/"+name)
			if err != nil {
				return nil, err
			}
			files[name] = source
		}
	}
	return files, nil
}

// source returns a file of the added package. It is the user's to edit, so it is not marked as generated.
func source(f *emit.File) ([]byte, error) {
	f.Package = "json"
	text, err := f.Source()
	return bytes.TrimPrefix(text, []byte(emit.Header+"\n")), err
}

// writeAliases declares the names that stay those of encoding/json.
func (r *rewrite) writeAliases(f *emit.File) {
	types, functions := aliasedTypes(), forwardedFunctions()
	if r.keepsStreams != "" {
		types = append(types, "Decoder", "Encoder")
		functions["NewDecoder"] = "(r io.Reader) *json.Decoder { return json.NewDecoder(r) }"
		functions["NewEncoder"] = "(w io.Writer) *json.Encoder { return json.NewEncoder(w) }"
	}
	if types = slices.DeleteFunc(types, func(name string) bool { return !r.names[name] }); len(types) > 0 {
		f.P("// These are the types of encoding/json, so that other packages and errors.As still match them.\ntype (")
		for _, name := range types {
			f.P("%s = json.%[1]s", name)
		}
		f.P(")")
	}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		if r.names[name] {
			f.P("\n// %s is [json.%[1]s].\nfunc %[1]s%s", name, functions[name])
		}
	}
}

// addedPackage returns the files that the patch adds.
func (r *rewrite) addedPackage(t *target) (emit.Files, error) {
	files, err := t.packageFiles(func(name string) bool { return r.names[name] && (r.keepsStreams == "" || name == "MarshalIndent") })
	f := emit.NewFile(r.path, standardJSON, "bytes", "io")
	if body := f.Capture(func() { r.writeAliases(f) }); body != "" && err == nil {
		f.P("%s", body)
		files["aliases.go"], err = source(f)
	}
	return files, err
}

// packageFiles returns those that do the work, with some of the optional names.
func (t *target) packageFiles(wanted func(name string) bool) (emit.Files, error) {
	files, err := fixedFiles(wanted)
	if err != nil {
		return nil, err
	}
	s, f := t.entry.Swap, t.newFile("")
	if f.Build = "!stdjson"; s.Platforms != "" {
		f.Build += " && " + s.Platforms
		files["standard.go"] = bytes.Replace(files["standard.go"], []byte("//go:build stdjson"), []byte("//go:build stdjson || !"+s.Platforms), 1)
	}
	f.P("const isSwapped = true\n")
	var options, helpers string
	for _, o := range s.Options {
		if t.options[o.Name()] {
			options, helpers = options+"// With this, "+o.Preserves+".\n"+t.code(o)+",\n", helpers+"\n"+o.Helper
		}
	}
	if s.Config != "" {
		f.P("// config has the options that this module needs to behave as it did with encoding/json.\nvar config = "+s.Config+"\n", options)
	}
	f.P("func marshal(v any) ([]byte, error) { return %s }\n", s.Marshal)
	if t.entry.Guard == "" {
		f.P("func unmarshal(data []byte, v any) error { return %s }", s.Unmarshal)
	} else {
		f.P("func unmarshal(data []byte, v any) error {\nif err := checkDepth(data); err != nil {\nreturn err\n}\nreturn %s\n}", s.Unmarshal)
		files["depth.go"], err = depthFile(f.Build)
	}
	f.P("%s", helpers)
	library, sourceErr := source(f)
	files["library.go"] = library
	return files, errors.Join(err, sourceErr)
}

// depthFile returns package jsonguard as a file of the added package.
func depthFile(constraint string) ([]byte, error) {
	text, err := fs.ReadFile(serbench.Sources(), "support/guard/jsonguard/jsonguard.go")
	_, body, _ := strings.Cut(string(text), "\n)\n")
	body = regexp.MustCompile(`guard\.Err\w+`).ReplaceAllString(body, "errDepth")
	body = strings.NewReplacer("guard.MaxDepth", "maxDepth", "Check", "checkDepth").Replace(body)
	f := emit.NewFile("json", "bytes", "errors")
	f.Build = constraint
	f.P("// Deeply nested input could overflow the stack in the library, so it is left to encoding/json.\nconst maxDepth = %d\n", guard.MaxDepth)
	f.P("var errDepth = errors.New(\"json: the input may be nested too deeply\")\n%s", body)
	file, sourceErr := source(f)
	return file, errors.Join(err, sourceErr)
}

// newFile starts a file that may use the library.
func (t *target) newFile(path string, others ...string) *emit.File {
	for name, imported := range t.entry.Swap.Imports {
		if standard := t.entry.StandardIn(t.release); standard != nil {
			imported = standard.Imports[imported]
		}
		if imported != standardJSON {
			others = append(others, name+"="+imported)
		}
	}
	return emit.NewFile(path, append(others, standardJSON)...)
}

// The packages of the scratch module that the checks add.
const (
	boardDir   = "worker/board"
	targetsDir = "worker/targets"
)

// forwarding returns the files that replace the added package during the checks. If observed is set, they
// write the calls into that folder.
func (r *rewrite) forwarding(scratch, observed string) (files map[string][]byte, err error) {
	board := schema.Qualify(scratch+"/"+boardDir, "Board")
	f := emit.NewFile(r.path, standardJSON, "bytes", "io", serbench.WorkerPath("swap"))
	f.P("func Marshal(v interface{}) ([]byte, error) { return %s.Marshal(v) }", board)
	f.P("func Unmarshal(data []byte, v interface{}) error { return %s.Unmarshal(data, v) }", board)
	if r.keepsStreams == "" {
		f.P("type (\nEncoder = swap.Encoder\nDecoder = swap.Decoder\n)")
		f.P("func NewEncoder(w io.Writer) *Encoder { return %s.NewEncoder(w) }", board)
		f.P("func NewDecoder(r io.Reader) *Decoder { return %s.NewDecoder(r) }", board)
	}
	if observed != "" {
		f.P("func init() { %s().Observe(%q) }", schema.Qualify(scratch+"/"+targetsDir, "Board"), observed)
	}
	indent, err := fs.ReadFile(serbench.Sources(), "support/swapped/json/indent.go")
	_, function, _ := strings.Cut(string(indent), "\n)\n")
	f.P("%s", strings.Replace(function, "v any", "v interface{}", 1))
	r.writeAliases(f)
	text, sourceErr := source(f)
	files = maps.Clone(r.inPlace)
	files[filepath.Join(r.dir, swap.ForwardingFile)] = text
	return files, errors.Join(err, sourceErr)
}

// boardFiles returns the packages that put some targets on the board. Each has a copy of its added package.
func boardFiles(scratch string, targets []*target) (emit.Files, error) {
	worker := []string{serbench.WorkerPath("swap"), serbench.WorkerPath("codec")}
	board, all := emit.NewFile(scratch+"/"+boardDir, worker...), emit.NewFile(scratch+"/"+targetsDir, worker...)
	board.P("var Board = new(swap.Board)")
	shared := schema.Qualify(scratch+"/"+boardDir, "Board")
	all.P("func Board() *swap.Board {\n%s.Targets = map[string]swap.Target{", shared)
	files, sources := emit.Files{}, map[string]*emit.File{boardDir + "/board.go": board, targetsDir + "/targets.go": all}
	for _, t := range targets {
		dir := targetsDir + "/" + t.name
		own, err := t.packageFiles(func(string) bool { return true })
		if err != nil {
			return nil, err
		}
		for name, text := range own {
			files[dir+"/json/"+name] = text
		}
		sources[dir+"/target.go"] = t.describe(scratch+"/"+dir, worker)
		all.P("%q: %s(),", t.name, schema.Qualify(scratch+"/"+dir, "Target"))
	}
	all.P("}\nreturn %s\n}", shared)
	for name, f := range sources {
		var err error
		if files[name], err = f.Source(); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// describe returns the file with the target's swap.Target.
func (t *target) describe(path string, imports []string) *emit.File {
	s, f := t.entry.Swap, t.newFile(path, append(slices.Clip(imports), "patched="+path+"/json")...)
	var names []string
	var options string
	for i, o := range s.Options {
		names, options = append(names, o.Name()), options+strings.Replace(t.code(o), "true", fmt.Sprintf("on(%d)", i), 1)+",\n"
		f.P("%s\n", o.Helper)
	}
	f.P("func Target() swap.Target {\nreturn swap.Target{")
	f.P("Patched: codec.NewAPI(patched.Marshal, patched.Unmarshal, patched.NewEncoder, patched.NewDecoder),\nOptions: %#v,", names)
	f.P("With: func(on func(int) bool) codec.API {")
	if s.Config != "" {
		f.P("config := "+s.Config, options)
	}
	f.P("return codec.API{\nMarshal: func(v any) ([]byte, error) { return %s },", s.Marshal)
	f.P("Unmarshal: func(data []byte, v any) error { return %s },\n}\n},\n}\n}", s.Unmarshal)
	return f
}

// code returns that of an option. Once the standard library has taken a library in, one of its packages is
// encoding/json itself.
func (t *target) code(o catalog.SwapOption) string {
	name, rest, _ := strings.Cut(o.Code, ".")
	if standard := t.entry.StandardIn(t.release); standard != nil && standard.Imports[t.entry.Swap.Imports[name]] == standardJSON {
		return "json." + rest
	}
	return o.Code
}
