// Package schema is the type model: the one description of a user's data that
// every input produces and every emitter reads. It is small and closed, so that
// an emitter is a short walk over it, and nothing changes it once it is built.
package schema

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Kind is one of the shapes that data can have.
type Kind uint8

// The kinds.
const (
	Bool Kind = iota + 1
	Int
	Uint
	Float
	String
	Bytes
	Time
	List
	Array
	Map
	Optional // a pointer
	Struct
	Any
	Opaque      // a value, such as a decimal, carried through its own methods
	Unsupported // a Go type that holds no data a format could share
)

// A Type is a node of the model. Recursive types make the graph cyclic.
type Type struct {
	Kind Kind
	// Go is the type as generated code spells it, with packages marked by
	// [Qualify]. Types that are spelled alike are the same type.
	Go string
	// Declared is the name in the type's declaration, or "" if it has none.
	Declared string
	// Reflected is how package reflect spells the type, if generated code can't
	// spell it that way: it is generic, or reached through an alias.
	Reflected string
	// Sealed is set if code outside the type's package has no way to name it.
	Sealed bool

	Bits      int   // Int, Uint, Float: the width, or 0 for int and uint
	Len       int   // Array
	Key, Elem *Type // Elem for List, Array, Map and Optional; Key for Map
	Is        Other // Unsupported; and Opaque, for an [Interface]
	// Where names the fields that hold an [Interface], for the error if one is set.
	Where string

	Fields     []Field  // Struct: the fields that hold data
	Ignored    []Field  // Struct: exported fields tagged json:"-"
	Shadowed   []string // Struct: fields of an unexported embedded struct that another hides
	Unexported []string // Struct: the names of the rest

	Cases   []Case   // a [Oneof]'s
	Message *Message // set for a record that is one

	Methods        Methods
	LibraryMethods []Convention
}

// Other says what an [Unsupported] type is.
type Other string

// The Go types that are outside the model.
const (
	Chan            Other = "a channel"
	Func            Other = "a function"
	Interface       Other = "an interface with methods" // which generated code carries only if it is nil
	Complex         Other = "a complex number"
	RawPointer      Other = "a raw pointer"
	EmbeddedPointer Other = "an embedded pointer to an unexported struct"
	Oneof           Other = "a oneof, and the library cannot tell which of its types to read a value into"
	ClosedMessage   Other = "a message in protobuf's opaque API, whose fields are private"
)

var aliasPrefix = regexp.MustCompile(`\bSerbench\d+_`)

// Unaliased returns a message with the user's own names for the private types that a worker
// reaches through aliases.
func Unaliased(text string) string { return aliasPrefix.ReplaceAllString(text, "") }

// Basic returns the predeclared type of a kind that has no parts.
func Basic(kind Kind, bits int) *Type {
	t := &Type{Kind: kind, Bits: bits}
	t.Go = t.Underlying()
	if kind == Time {
		t.Methods = StandardMethods
	}
	return t
}

// ListOf returns []elem.
func ListOf(elem *Type) *Type { return composite(Type{Kind: List, Elem: elem}) }

// ArrayOf returns [n]elem.
func ArrayOf(n int, elem *Type) *Type { return composite(Type{Kind: Array, Len: n, Elem: elem}) }

// MapOf returns map[key]elem.
func MapOf(key, elem *Type) *Type { return composite(Type{Kind: Map, Key: key, Elem: elem}) }

// OptionalOf returns *elem.
func OptionalOf(elem *Type) *Type { return composite(Type{Kind: Optional, Elem: elem}) }

func composite(t Type) *Type {
	t.Go = t.Underlying()
	return &t
}

// Number returns json.Number, which holds numbers too long for any other type.
func Number() *Type {
	return &Type{Kind: String, Go: Qualify("encoding/json", "Number"), Declared: "Number"}
}

// Underlying spells what t is made of, whatever its name. It is not defined for
// structs, or for opaque and unsupported types.
func (t *Type) Underlying() string {
	width := ""
	if t.Bits != 0 {
		width = strconv.Itoa(t.Bits)
	}
	switch t.Kind {
	case Bool:
		return "bool"
	case Int:
		return "int" + width
	case Uint:
		return "uint" + width
	case Float:
		return "float" + width
	case String:
		return "string"
	case Bytes:
		return "[]byte"
	case Time:
		return Qualify("time", "Time")
	case Any:
		return "any"
	case List:
		return "[]" + t.Elem.Go
	case Array:
		return fmt.Sprintf("[%d]%s", t.Len, t.Elem.Go)
	case Map:
		return fmt.Sprintf("map[%s]%s", t.Key.Go, t.Elem.Go)
	case Optional:
		return "*" + t.Elem.Go
	}
	return t.Go
}

// IsNumeric reports whether t is a bool or a number.
func (t *Type) IsNumeric() bool { return t.Kind <= Float }

// IsByteArray reports whether t is made of [N]byte.
func (t *Type) IsByteArray() bool { return t.Kind == Array && t.Elem.Go == "uint8" }

// HoldsItself reports whether t is recursive with no struct on the way, as in
// `type Tree map[string]Tree`.
func (t *Type) HoldsItself() bool {
	seen := map[string]bool{}
	for e := t.Elem; e != nil && !seen[e.Go]; e = e.Elem {
		seen[e.Go] = true
	}
	return seen[t.Go]
}

// String spells t for a person to read.
func (t *Type) String() string {
	return Resolve(t.Go, func(path string) string { return path[strings.LastIndex(path, "/")+1:] })
}

// Qualify spells a name from the package with the given import path. The path
// stays marked until [Resolve] is told what a file calls that package. The marks
// are control characters, which no identifier or quoted string can contain.
func Qualify(path, name string) string { return "\x01" + path + "\x02" + name }

// Resolve replaces each marked package in text with the name that nameOf gives
// it, or with nothing if that is "".
func Resolve(text string, nameOf func(path string) string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "\x01")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		var path string
		path, text, _ = strings.Cut(rest, "\x02")
		if name := nameOf(path); name != "" {
			out.WriteString(name + ".")
		}
	}
}
