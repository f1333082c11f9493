// Package emit holds what the emitters share. Each of its sub-packages turns a
// schema into an adapter: a Go package with, for every root, the functions
//
//	func MarshalName(v *T) ([]byte, error)
//	func UnmarshalName(data []byte, v *T) error
//
// An adapter imports its library and the user's types, and nothing of serbench.
package emit

import (
	"embed"
	"io/fs"
	"path"
	"strings"

	"serbench/internal/schema"
)

// An Emitter writes an adapter.
type Emitter func(r Request) (Package, error)

// A Request says what to write and where it will live.
type Request struct {
	Schema *schema.Schema
	Path   string // the adapter's import path
}

// Files maps slash-separated paths to contents.
type Files map[string][]byte

// A Package is an adapter's source.
type Package struct {
	Files Files
	// Generate, if set, runs the library's own generator once Files are in
	// place, and returns the files to add.
	Generate func(run Runner) (Files, error)
}

// A Runner runs the Go program pkg in the adapter's folder, and returns what it
// wrote to standard output.
type Runner func(stdin []byte, pkg string, args ...string) ([]byte, error)

// The parts of adapters that don't depend on the type are ordinary packages,
// which are linted and tested here and copied next to each adapter.
//
//go:embed support
var support embed.FS

// SupportPath returns the import path of an adapter's copy of a support package.
func (r Request) SupportPath(name string) string { return r.Path + "/internal/" + name }

// Adapter returns an adapter made of f and the support packages that it uses.
func (r Request) Adapter(f *File) (Package, error) {
	source, err := f.Source()
	if err != nil {
		return Package{}, err
	}
	files := Files{"codec.go": source}
	sources, err := fs.Glob(support, "support/*/*.go")
	for _, name := range sources {
		pkg := path.Base(path.Dir(name))
		if err == nil && f.Uses(r.SupportPath(pkg)) && !strings.HasSuffix(name, "_test.go") {
			files["internal/"+pkg+"/"+path.Base(name)], err = support.ReadFile(name)
		}
	}
	return Package{Files: files}, err
}

// NewFile starts the adapter's main file.
func (r Request) NewFile(library string, imports ...string) *File {
	f := NewFile(r.Path, imports...)
	f.Doc = "encodes and decodes with " + library + "."
	return f
}

// Marshal writes a root's Marshal function around body, in which the value is v.
func Marshal(f *File, root schema.Root, body string, args ...any) {
	f.P("\n// Marshal%s encodes v into bytes that the caller owns.", root.Name)
	f.P("func Marshal%s(v *%s) ([]byte, error) {", root.Name, root.Type.Go)
	f.P(body, args...)
	f.P("}")
}

// Unmarshal writes a root's Unmarshal function around body, which reads data
// into v and may assign to err.
func Unmarshal(f *File, root schema.Root, body string, args ...any) {
	f.P("\n// Unmarshal%s decodes data into v, which must be zero. It keeps no reference to data.", root.Name)
	f.P("func Unmarshal%s(data []byte, v *%s) (err error) {", root.Name, root.Type.Go)
	f.P(body, args...)
	f.P("}")
}
