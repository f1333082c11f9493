package schema

import "reflect"

// Libraries is what an input has to know about the libraries in order to build a type.
// The catalog supplies it, so that no input names one.
type Libraries struct {
	// Conventions are the marshaling methods that they define.
	Conventions []Convention
	// Reserved are the methods that their generators add, besides the Conventions.
	Reserved []string
	// FieldTag returns the tags that give a field the same key in all of them.
	FieldTag func(key string, t *Type, omit Omit) reflect.StructTag
}

// Omit says when a field is left out of an encoding.
type Omit int

// The cases.
const (
	OmitNever Omit = iota
	OmitEmpty
	OmitNil    // a nil slice or map, but not an empty one
	OmitNilAny // an any that holds nothing
)

// A Codec is a Marshal and an Unmarshal that the user has named.
type Codec struct {
	Name   string // of its row
	Source string // the import path of its package, and the name of its value if it is one
	Module string // "" for the standard library
	// Spell returns two function literals, func(v *T) ([]byte, error) and
	// func(data []byte, v *T) error, if the codec takes the type t.
	Spell func(t *Type) (marshal, unmarshal string, ok bool)
}
