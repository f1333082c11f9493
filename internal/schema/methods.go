package schema

import "slices"

// Methods is a set of the standard library's marshaling conventions that a type follows,
// in both directions. Any of them can carry an opaque value in any format.
type Methods uint8

// The conventions.
const (
	BinaryMethods Methods = 1 << iota
	TextMethods
	JSONMethods
	GobMethods

	StandardMethods = BinaryMethods | TextMethods | JSONMethods | GobMethods
)

// A Convention is a pair of methods with which a type marshals itself.
type Convention struct {
	Methods            Methods // 0 for one of a library's own
	Marshal, Unmarshal string
}

// Conventions lists the standard conventions, the best for carrying bytes first.
func Conventions() []Convention {
	return []Convention{
		{BinaryMethods, "MarshalBinary", "UnmarshalBinary"},
		{TextMethods, "MarshalText", "UnmarshalText"},
		{JSONMethods, "MarshalJSON", "UnmarshalJSON"},
		{GobMethods, "GobEncode", "GobDecode"},
	}
}

// Has reports whether m includes any of some.
func (m Methods) Has(some Methods) bool { return m&some != 0 }

// Preferred returns the convention that a library which knows all of m would use: JSON
// before text, and gob's before binary.
func (m Methods) Preferred() Convention {
	if specific := m & (JSONMethods | GobMethods); specific != 0 {
		return specific.Best()
	}
	return m.Best()
}

// Best returns the first of m's conventions.
func (m Methods) Best() Convention {
	for _, c := range Conventions() {
		if m.Has(c.Methods) {
			return c
		}
	}
	return Convention{}
}

// Follows reports whether t has the methods of a library's own convention.
func (t *Type) Follows(c Convention) bool { return slices.Contains(t.LibraryMethods, c) }

// MarshalsItself reports whether t follows any convention.
func (t *Type) MarshalsItself() bool { return t.Methods != 0 || len(t.LibraryMethods) > 0 }
