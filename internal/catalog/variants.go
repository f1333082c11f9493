package catalog

import "serbench/internal/emit"

// The variants of a library's row. Each follows the library's name after a colon.
const (
	// SafeVariant has the options that remove a loss or a refusal.
	SafeVariant = "safe"
	// ReuseVariant encodes into a buffer that it keeps.
	ReuseVariant = "reuse"
)

// Safe describes a library's [SafeVariant].
type Safe struct {
	Options string // as the user would write them
	// Always is set if the row runs by default. Otherwise it does so only on inputs
	// for which it makes a difference.
	Always bool
	// Encodes is set if the options bear on a framed format's encoding too. Its adapter
	// then has a Reuse for files; otherwise the plain row's serves.
	Encodes bool

	// These replace the plain row's, if it has generated code.
	Emit       emit.Emitter
	RefuseRoot Rule
}

// withVariants returns the library's rows. The plain one must be verified first:
// a safe one may change the library's global state, as gob's does.
func (e Entry) withVariants() []Entry {
	e.Library = e.Name
	variant := func(name string) Entry {
		v := e
		v.Name, v.Label, v.Variant = e.Name+":"+name, e.Label+":"+name, name
		return v
	}
	rows := []Entry{e}
	if e.Safe != nil {
		safe := variant(SafeVariant)
		safe.Emit, safe.RefuseRoot = e.Safe.Emit, e.Safe.RefuseRoot
		rows = append(rows, safe)
	}
	if !e.NoReuse {
		reuse := variant(ReuseVariant)
		reuse.Native, reuse.Access = false, false
		rows = append(rows, reuse)
	}
	return rows
}

// Options returns what sets a safe row apart from the plain one, or "".
func (e Entry) Options() string {
	if e.Variant != SafeVariant {
		return ""
	}
	return e.Safe.Options
}
