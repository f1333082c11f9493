package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"serbench/internal/emit"
	"serbench/internal/schema"
	"serbench/worker/protocol"
)

// An Entry is one row.
type Entry struct {
	Name   string // as given to -codecs
	Label  string // in the CSV files
	Module string // or the package, for the standard library
	Format Format

	// Compressions is set for a columnar format. It makes only files, and these are
	// the ways in which it can compress them itself.
	Compressions []string

	Library string // the name of the plain row
	Variant string // "" for the plain row
	Safe    *Safe
	NoReuse bool // it has no API for reusing a buffer

	Deprecated string // the evidence, if it is no longer maintained
	Caveat     string // what must be said wherever the row is shown

	Tags  []string       // the struct tags that it reads, its own first
	Calls schema.Methods // the types' own marshaling methods that it calls

	// Emit writes the row's adapter. Without it, the adapter is the package in
	// worker/codec that has the row's name.
	Emit emit.Emitter
	// Needs lists the packages and programs that Emit's output depends on.
	Needs []string
	// Native and Access are set if the adapter has those functions; see package emit.
	Native, Access bool

	// Tolerates lists the Go types outside the model that the library can be
	// given. Refuse applies to every type in a record, and RefuseRoot, if set, to
	// the record's own.
	Tolerates  []schema.Other
	Refuse     []Rule
	RefuseRoot Rule
}

// A Rule returns why a library can't express a type, or "" if it can.
type Rule func(t *schema.Type) string

// IsTable reports whether the row is a columnar format.
func (e Entry) IsTable() bool { return e.Compressions != nil }

// Suits reports whether the row runs in a mode. Every row reuses its buffers when it
// writes a file, so there a reuse row would only repeat the plain one.
func (e Entry) Suits(mode string) bool {
	if mode == protocol.File {
		return e.Variant != ReuseVariant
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
func (e Entry) Folder() string {
	if e.Variant == ReuseVariant {
		e.Name = e.Library
	}
	return strings.Join(schema.Words(e.Name), "")
}

// Adapter returns the import path of a row that has no [Entry.Emit].
func (e Entry) Adapter() string { return "serbench/worker/codec/" + e.Folder() }

// Packages returns what has to be downloaded and compiled for the row.
func (e Entry) Packages() []string {
	if e.Emit == nil {
		return []string{e.Adapter()}
	}
	return e.Needs
}

// Refusal returns why the row can't carry values of type root, naming the
// field, or "" if it can.
func (e Entry) Refusal(root *schema.Type) string {
	reason := ""
	if e.RefuseRoot != nil {
		reason = e.RefuseRoot(root)
	}
	e.walk(root, func(path string, t *schema.Type) {
		why := ""
		switch {
		case t.Sealed && e.Emit != nil:
			why = t.String() + " is private to its package, so generated code cannot name it"
		case t.Methods.Has(e.Calls):
		case len(t.Shadowed) > 0 && e.Emit != nil:
			why = fmt.Sprintf("%s embeds an unexported struct whose field %s is hidden by another, so generated code cannot reach it", t, t.Shadowed[0])
		case t.Kind == schema.Unsupported && !slices.Contains(e.Tolerates, t.Is):
			why = fmt.Sprintf("%s is %s", t, t.Is)
		default:
			for _, rule := range e.Refuse {
				why = cmp.Or(why, rule(t))
			}
		}
		if reason == "" && why != "" {
			reason = path + ": " + why
		}
	})
	return reason
}

// Delegates returns the types in root that the row leaves to their own methods
// although it could see their fields. Its figures then time those methods too.
func (e Entry) Delegates(root *schema.Type) []*schema.Type {
	var types []*schema.Type
	e.walk(root, func(_ string, t *schema.Type) {
		if t.Methods.Has(e.Calls) && t.Kind != schema.Opaque && t.Kind != schema.Time {
			types = append(types, t)
		}
	})
	return types
}

// walk visits the types in root that the row gets to see.
func (e Entry) walk(root *schema.Type, visit func(path string, t *schema.Type)) {
	tags := e.Tags
	if e.Emit != nil {
		tags = append([]string{"json"}, tags...) // generated code carries only the data
	}
	schema.Walk(root, tags, func(path string, t *schema.Type) bool {
		visit(path, t)
		return !t.Methods.Has(e.Calls)
	})
}

func refuseInJSON(t *schema.Type) string {
	if t.Kind != schema.Map {
		return ""
	}
	if k := t.Key; k.Kind == schema.String || k.Kind == schema.Int || k.Kind == schema.Uint || k.Methods.Has(schema.TextMethods) {
		return ""
	}
	return "a " + t.Key.String() + " cannot be a key in JSON"
}

func refuseRecursion(t *schema.Type) string {
	parts := []*schema.Type{t.Elem}
	for _, f := range t.Fields {
		parts = append(parts, f.Type)
	}
	if t.Declared != "" && slices.ContainsFunc(parts, func(part *schema.Type) bool {
		return part != nil && slices.ContainsFunc(schema.Reachable(part), func(inner *schema.Type) bool { return inner.Go == t.Go })
	}) {
		return t.String() + " is recursive, and columns have a fixed depth"
	}
	return ""
}

func refuseAllButStructs(t *schema.Type) string {
	if t.Kind != schema.Struct {
		return "its rows are structs, and a record is a " + t.String()
	}
	return ""
}
