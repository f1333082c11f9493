package catalog

import (
	"slices"
	"strings"

	"serbench"
	"serbench/internal/emit"
	"serbench/internal/emit/proto"
	"serbench/internal/result"
	"serbench/internal/schema"
	"serbench/worker/bench"
	"serbench/worker/protocol"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// An Entry is one codec: a library, used in one way.
type Entry struct {
	Codec   unit.Codec
	Label   string // in the CSV files
	Module  string // or the package, for the standard library
	Format  Format
	Adapter Adapter
	// Standard is set for a library that has joined the standard library.
	Standard *Standard

	// Options is what sets a variant apart, as the user would write it.
	Options string
	Runs    Runs
	// Guard is set if hostile bytes could kill the library's decoder. It names the package in
	// support/guard that checks them first, or is [OwnGuard]. Every export has it, but the
	// only rows are those that are Guarded.
	Guard   string
	Guarded bool
	// GuardIsGeneric is set if that package's Check takes the type that is decoded into.
	GuardIsGeneric bool
	// CopiesPackedLists is set if the decoder copies a packed list each time the input adds to it.
	CopiesPackedLists bool
	// Compressions is set for a columnar format. It makes only files, and these are
	// the ways in which it can compress them itself.
	Compressions []unit.Compression
	// BlockCompressions is set for a format whose files compress their own blocks, in these
	// ways. Its adapter's Write takes one of them.
	BlockCompressions []unit.Compression
	// FileComparison holds the compressions with which it is among the default rows of a
	// workload that compares file formats.
	FileComparison []unit.Compression
	// InSliceComparison is set for the libraries that the CSV files of a workload always have.
	InSliceComparison bool

	// Archive is set for a columnar format that advice tries unasked, with these compressions.
	Archive []unit.Compression

	// WroteAsPlain is set for a variant whose unversioned exports wrote the plain row's bytes.
	WroteAsPlain bool

	// Configs names the values and types of the library by which a program chooses this codec.
	Configs []string
	// Swap is set for a library that serbench swap can put in the place of encoding/json.
	Swap *Swap

	// Copying names the option that keeps decoded strings from referring to their input, if they do by default.
	Copying string

	Upkeep Upkeep
	Caveat string // what must be said wherever the row is shown
	// HiddenCaveat is said of the row if the type has a field with the tag json:"-".
	HiddenCaveat string

	Tags       []string            // the struct tags that it reads, its own first
	Calls      schema.Methods      // the standard marshaling methods that it calls
	OwnMethods []schema.Convention // the marshaling methods that it defines, and calls first

	// Tolerates lists the Go types outside the model that the library can be
	// given. Refuse applies to every type in a record, and RefuseRoot, if set, to
	// the record's own.
	Tolerates  []schema.Other
	Refuse     []Rule
	RefuseRoot Rule

	// Only is set for a row that few types have. It says why a record's type hasn't.
	Only Rule
	// Adopt says how to start using the row, if that isn't by export.
	Adopt string
	// ViaMirror is set if the adapter is given a message's mirror; see package oneofs.
	ViaMirror bool
	// VariesByBuild is set if equal values give other bytes in another program.
	VariesByBuild bool

	variants []variant
	flavor   *proto.Flavor // of a protobuf library that can take a message as it is
}

// OwnGuard is the [Entry.Guard] of an emitted adapter that has a function Check for each root.
const OwnGuard = "own"

// An AdapterKind says where an adapter's code comes from.
type AdapterKind int

// The kinds.
const (
	// Generic is a package in support/adapter whose functions take any type.
	Generic AdapterKind = iota
	// Emitted is a package that is written for the user's type; see package emit.
	Emitted
	// Own is two functions of the user's.
	Own
)

// An Adapter is the code that stands between a library and the worker.
type Adapter struct {
	Kind AdapterKind
	// Emit writes an [Emitted] adapter, and Needs lists the packages and programs that
	// its output depends on.
	Emit  emit.Emitter
	Needs []string
	// Functions are those of an [Own] adapter.
	Functions schema.Codec
	// ByDescriptor is set for an [Emitted] adapter that takes a message as it is.
	ByDescriptor bool
	// Prefixed is set if a batch is the records' messages, each behind its length.
	Prefixed bool

	// Recycles is set if a record has the method ResetVT, and decoding is to reuse the memory that that keeps.
	Recycles bool

	// Native and Access are set if it has those functions; see package emit.
	Native, Access bool
	NoReuse        bool // the library has no API for reusing a buffer
	// EncodesAsPlain is set for a variant whose options bear only on decoding. For files,
	// it borrows the plain row's Reuse.
	EncodesAsPlain bool
	// IsPlain is set for a variant that has the plain row's adapter.
	IsPlain bool
	// KeepsKeys is set if Emit writes fields under the keys that [schema.Slots] gives.
	KeepsKeys bool
	// Condition, if set, names the package in support/adapter whose Check tells if the library
	// can be measured on this machine.
	Condition string
	// Exported, if set, names the package in support/adapter that the plain row is exported as.
	Exported string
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

// OwnCompressions returns the only ways in which the row can compress in a mode, or nil if any
// compressor can go around its bytes.
func (e Entry) OwnCompressions(mode unit.Mode) []unit.Compression {
	if bench.SpecOf(mode).WritesFile && !e.IsTable() {
		return e.BlockCompressions
	}
	return e.Compressions
}

// Suits reports whether the row runs in a mode. Every row reuses its buffers when it
// writes a file, so there a reuse row would only repeat the plain one.
func (e Entry) Suits(mode unit.Mode) bool {
	if bench.SpecOf(mode).WritesFile {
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

// ReadsJSONTags reports whether the library goes by a field's json tag, if by no other.
func (e Entry) ReadsJSONTags() bool { return slices.Contains(e.Tags, "json") }

// Folder returns the name of the adapter's folder and package.
func (e Entry) Folder() string {
	c := e.Codec
	if e.Adapter.IsPlain {
		c = c.Plain()
	}
	return strings.Join(schema.Words(c.String()), "")
}

// CodecPackage returns the import path of a folder in support/adapter.
func CodecPackage(folder string) string { return serbench.SupportPath("adapter/" + folder) }

// GuardPackage returns the import path of the row's guard, if that is a package.
func (e Entry) GuardPackage() string { return serbench.SupportPath("guard/" + e.Guard) }

// GuardFor spells the function in that package which checks the bytes of a type.
func (e Entry) GuardFor(goType string) string {
	if e.GuardIsGeneric {
		return schema.Qualify(e.GuardPackage(), "Check") + "[" + goType + "]"
	}
	return schema.Qualify(e.GuardPackage(), "Check")
}

// Packages returns what has to be downloaded and compiled for the row.
func (e Entry) Packages() []string {
	switch {
	case e.Adapter.Kind != Generic:
		return e.Adapter.Needs
	case e.Adapter.Condition != "":
		return []string{CodecPackage(e.Folder()), CodecPackage(e.Adapter.Condition)}
	}
	return []string{CodecPackage(e.Folder())}
}

// Find returns the entry of a codec.
func Find(entries []Entry, c unit.Codec) (Entry, bool) {
	i := slices.IndexFunc(entries, func(e Entry) bool { return e.Codec == c })
	if i < 0 {
		return Entry{}, false
	}
	return entries[i], true
}

// Traits returns what a worker has to know about the codec.
func (e Entry) Traits() protocol.Traits {
	return protocol.Traits{
		Tags:           e.Tags,
		Format:         e.Format.Name,
		Syntax:         e.Format.Syntax,
		CrossLanguage:  e.Format.CrossLanguage,
		SelfDescribing: e.Format.SelfDescribing,
		IsOwn:          e.Adapter.Kind == Own,
		ByDescriptor:   e.Adapter.ByDescriptor,
	}
}

// Describe returns what a result says of the codec.
func (e Entry) Describe() result.Codec {
	return result.Codec{
		Name:           e.Codec,
		Label:          e.Label,
		Format:         e.Format.Name,
		Variant:        e.Codec.Variant,
		Options:        e.Options,
		Tag:            e.Tag(),
		Guarded:        e.Guarded,
		Generated:      e.Generated(),
		CrossLanguage:  e.Format.CrossLanguage,
		SelfDescribing: e.Format.SelfDescribing,
		Deprecated:     e.Upkeep.Deprecated(),
		Reference:      e.Module == OwnModule,
		Own:            e.Adapter.Kind == Own,
		UnknownFormat:  e.Format.Unknown,
		ViaMirror:      e.ViaMirror,
		Adopt:          e.Adopt,
		Copying:        e.Copying,
		GRPC:           e.Adapter.ByDescriptor && e.Format.Syntax == wireformat.Protobuf && e.Codec.Variant != unit.Reuse,
	}
}
