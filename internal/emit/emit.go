// Package emit holds what the emitters share. Each of its sub-packages turns a
// schema into an adapter: a Go package with, for every root, the functions
//
//	func MarshalName(v *T) ([]byte, error)
//	func UnmarshalName(data []byte, v *T) error
//	func ReuseName() func(v *T) ([]byte, error)
//
// and, if its catalog entry says so, those of [Request.Native], [Request.Access],
// [Request.Weigh] and [Request.Stream]. A columnar format has its own; see package arrow.
// An adapter imports its library and the user's types, and of serbench only the packages
// under support, which an export copies.
package emit

import (
	"fmt"
	"strings"

	"serbench"
	"serbench/internal/schema"
)

// An Emitter writes an adapter.
type Emitter func(r Request) (Package, error)

// A Request says what to write and where it will live.
type Request struct {
	Schema *schema.Schema
	Path   string // the adapter's import path
	// Home is the import path that it will be moved to, if it is being exported.
	Home string
	// Extras asks for the functions that only serve to measure.
	Extras bool
}

// Files maps slash-separated paths to contents.
type Files map[string][]byte

// A Package is an adapter's source.
type Package struct {
	Files Files
	// Generate, if set, runs the library's own generator once Files are in
	// place, and returns the files to add.
	Generate func(run Runner) (Files, error)
	// Extend, if set, runs a generator whose files go into other packages, for this build
	// only. Each is named by its package's import path.
	Extend func(run Runner) (Files, error)
}

// A Runner runs the Go program pkg in the adapter's folder, and returns what it
// wrote to standard output.
type Runner func(stdin []byte, pkg string, args ...string) ([]byte, error)

// Helper returns the import path of a package in support/generated. Those hold the parts of adapters
// that don't depend on the type, as ordinary Go that is linted and tested.
func Helper(name string) string { return serbench.SupportPath("generated/" + name) }

// Adapter returns an adapter whose only file so far is f.
func (r Request) Adapter(f *File) (Package, error) {
	source, err := f.Source()
	return Package{Files: Files{"codec.go": source}}, err
}

// ExportedPackageNames lists what an export declares beside an adapter, under names that one of the
// user's packages could have too.
func ExportedPackageNames() []string {
	return strings.Fields("afford compressors decode dictionary fields files generation generations kept migration newest rollout scale screen signature weights write")
}

// NewFile starts the adapter's main file.
func (r Request) NewFile(library string, imports ...string) *File {
	f := NewFile(r.Path, append(imports, serbench.SupportPath("guard/memory"))...)
	if r.Home != "" {
		f.Taken = ExportedPackageNames()
	}
	f.Doc = "encodes and decodes with " + library + "."
	return f
}

// Marshal writes a root's Marshal function around body, in which the value is v.
func Marshal(f *File, root schema.Root, body string, args ...any) {
	f.P("\n// Marshal%s encodes v into bytes that the caller owns.", root.Name)
	f.P("func Marshal%s(v *%s) (data []byte, err error) {", root.Name, root.Type.Go)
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

// Reuse writes a root's Reuse function. setup declares what the encoder keeps
// between calls, and body is as for [Marshal].
func Reuse(f *File, root schema.Root, setup, body string, args ...any) {
	f.P("\n// Reuse%s returns an encoder whose bytes last until its next call.", root.Name)
	f.P("func Reuse%s() func(v *%s) ([]byte, error) {\n%s", root.Name, root.Type.Go, setup)
	f.P("return func(v *%s) (data []byte, err error) {", root.Type.Go)
	f.P(body, args...)
	f.P("}\n}")
}

// Weigh writes, for an export, a root's memory.Weigher, with the parameters data, in and b. It is for
// the formats whose bytes cannot be weighed without their schema.
func (r Request) Weigh(f *File, root schema.Root, body string, args ...any) {
	if r.Home != "" {
		f.P("\n// Weigh%s charges b for decoding data.\nfunc Weigh%[1]s(data []byte, in *memory.Place, b *memory.Budget) (err error) {", root.Name)
		f.P(body, args...)
		f.P("}")
	}
}

// Native writes the functions with which a root's generated type, native, is timed
// alone. The three bodies convert v into m, encode m, and decode data into m.
func (r Request) Native(f *File, root schema.Root, native, convert, marshal, unmarshal string) {
	if !r.Extras {
		return
	}
	f.P("\nfunc ToNative%s(v *%s, m *%s) error {\n%s\n}", root.Name, root.Type.Go, native, convert)
	f.P("\nfunc MarshalNative%s(m *%s) ([]byte, error) {\n%s\n}", root.Name, native, marshal)
	f.P("\nfunc UnmarshalNative%s(data []byte, m *%s) (err error) {\n%s\n}", root.Name, native, unmarshal)
}

// Access writes the function that appends to `to` the [schema.AccessPath] field of
// each record in data, if there is such a field. The first root is the record, and
// any other a batch of them.
func (r Request) Access(f *File, root schema.Root, body func(path []schema.Field, batch bool)) {
	path := schema.AccessPath(r.Schema.Roots[0].Type)
	if !r.Extras || path == nil {
		return
	}
	f.P("\nfunc Access%s(data []byte, to []%s) (_ []%[2]s, err error) {", root.Name, path[len(path)-1].Type.Go)
	body(path, root != r.Schema.Roots[0])
	f.P("}")
}

// Stream writes the functions for a format's own way of putting many records in a
// file, if root is the record. One body writes records to w, and the other appends
// to records what it reads from r.
func (r Request) Stream(f *File, root schema.Root, write, read string) {
	if (r.Extras || r.Home != "") && root == r.Schema.Roots[0] {
		f.P("\nfunc Write(w io.Writer, records []%s) error {\n%s\n}", root.Type.Go, write)
		f.P("\nfunc Read(r io.Reader, records []%s) ([]%[1]s, error) {\n%s\n}", root.Type.Go, read)
	}
}

// Reserve spells the call of a reader's method that charges its budget for a list or a map of n elements.
func Reserve(reader string, t *schema.Type) string {
	if t.Kind == schema.Map { // which has 8 slots at least, and may be half empty
		return fmt.Sprintf("%s.Reserve(2*n+8, memory.Size[%s]()+memory.Size[%s]())", reader, t.Key.Go, t.Elem.Go)
	}
	return fmt.Sprintf("%s.Reserve(n, memory.Size[%s]())", reader, t.Elem.Go)
}
