package catalog

import (
	"slices"
	"strings"

	"serbench/internal/emit"
	"serbench/internal/schema"
	"serbench/worker/unit"
)

// An Entry is one codec: a library, used in one way.
type Entry struct {
	Codec   unit.Codec
	Label   string // in the CSV files
	Module  string // or the package, for the standard library
	Format  Format
	Adapter Adapter

	// Options is what sets a variant apart, as the user would write it.
	Options string
	Runs    Runs
	// Compressions is set for a columnar format. It makes only files, and these are
	// the ways in which it can compress them itself.
	Compressions []unit.Compression
	// FileComparison holds the compressions with which it is among the default rows of a
	// workload that compares file formats.
	FileComparison []unit.Compression

	Upkeep Upkeep
	Caveat string // what must be said wherever the row is shown

	Tags       []string            // the struct tags that it reads, its own first
	Calls      schema.Methods      // the standard marshaling methods that it calls
	OwnMethods []schema.Convention // the marshaling methods that it defines, and calls first

	// Tolerates lists the Go types outside the model that the library can be
	// given. Refuse applies to every type in a record, and RefuseRoot, if set, to
	// the record's own.
	Tolerates  []schema.Other
	Refuse     []Rule
	RefuseRoot Rule

	variants []variant
}

// An AdapterKind says where an adapter's code comes from.
type AdapterKind int

// The kinds.
const (
	// Generic is a package in worker/codec whose functions take any type.
	Generic AdapterKind = iota
	// Emitted is a package that is written for the user's type; see package emit.
	Emitted
)

// An Adapter is the code that stands between a library and the worker.
type Adapter struct {
	Kind AdapterKind
	// Emit writes an [Emitted] adapter, and Needs lists the packages and programs that
	// its output depends on.
	Emit  emit.Emitter
	Needs []string

	// Native and Access are set if it has those functions; see package emit.
	Native, Access bool
	NoReuse        bool // the library has no API for reusing a buffer
	// EncodesAsPlain is set for a variant whose options bear only on decoding. For files,
	// it borrows the plain row's Reuse.
	EncodesAsPlain bool
}

// Emitting returns an [Emitted] adapter.
func Emitting(e emit.Emitter, needs ...string) Adapter {
	return Adapter{Kind: Emitted, Emit: e, Needs: needs}
}

// Runs says when a codec runs though -codecs doesn't name it.
type Runs int

// The cases.
const (
	Always    Runs = iota
	IfItHelps      // on the inputs where it does better than the plain row
	OnRequest      // if a flag asks for its variant
)

// Name returns the codec as -codecs takes it.
func (e Entry) Name() string { return e.Codec.String() }

// Generated reports whether the codec needs code that is written for the user's type.
func (e Entry) Generated() bool { return e.Adapter.Kind == Emitted }

// IsTable reports whether the row is a columnar format.
func (e Entry) IsTable() bool { return e.Compressions != nil }

// Suits reports whether the row runs in a mode. Every row reuses its buffers when it
// writes a file, so there a reuse row would only repeat the plain one.
func (e Entry) Suits(mode unit.Mode) bool {
	if mode == unit.File {
		return e.Codec.Variant != unit.Reuse
	}
	return !e.IsTable()
}

// Tag returns the library's own struct tag, or "".
func (e Entry) Tag() string {
	if len(e.Tags) == 0 {
		return ""
	}
	return e.Tags[0]
}

// Folder returns the name of the adapter's folder and package.
func (e Entry) Folder() string { return folder(e.Codec) }

func folder(c unit.Codec) string { return strings.Join(schema.Words(c.Wire().String()), "") }

// GenericPackage returns the import path of a codec's [Generic] adapter.
func GenericPackage(c unit.Codec) string { return "serbench/worker/codec/" + folder(c) }

// Packages returns what has to be downloaded and compiled for the row.
func (e Entry) Packages() []string {
	if e.Adapter.Kind == Generic {
		return []string{GenericPackage(e.Codec)}
	}
	return e.Adapter.Needs
}

// Find returns the entry of a codec.
func Find(entries []Entry, c unit.Codec) (Entry, bool) {
	i := slices.IndexFunc(entries, func(e Entry) bool { return e.Codec == c })
	if i < 0 {
		return Entry{}, false
	}
	return entries[i], true
}
