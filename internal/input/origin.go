package input

import (
	"slices"
	"strings"

	"serbench/internal/input/gotype"
)

// This file lets another revision of the user's code be loaded, in which things may be elsewhere.

// GoType returns the reference to the user's Go type. The spec must have one.
func (s Spec) GoType() gotype.Ref { return *s.goType }

// WithType returns s for another Go type.
func (s Spec) WithType(ref gotype.Ref) Spec {
	s.goType = &ref
	return s
}

// WithCodec returns s with one of the user's codecs at another place.
func (s Spec) WithCodec(name string, ref gotype.Ref) Spec {
	s.Codecs = slices.Clone(s.Codecs)
	s.Codecs[slices.IndexFunc(s.Codecs, func(c Codec) bool { return c.Name == name })].Ref = ref
	return s
}

// WithoutCodec returns s less one of the user's codecs.
func (s Spec) WithoutCodec(name string) Spec {
	s.Codecs = slices.DeleteFunc(slices.Clone(s.Codecs), func(c Codec) bool { return c.Name == name })
	return s
}

// WithDataFolder returns s with the folder of its -data function, if it has one, as move gives it.
func (s Spec) WithDataFolder(move func(dir string) string) Spec {
	if s.function != nil && s.function.IsFolder() {
		s.function = &gotype.Ref{Package: move(s.function.Package), Name: s.function.Name}
	}
	return s
}

// An Origin is where something that the command line names is declared.
type Origin struct {
	Dir        string // "" for the standard library
	ImportPath string
	Name       string // without type arguments; "" for a package
}

func origin(l *gotype.Loader, ref gotype.Ref) Origin {
	name, _, _ := strings.Cut(ref.Name, "[")
	return Origin{l.Dir(ref.Package), l.ImportPath(ref.Package), name}
}
