package protocol

import (
	"slices"

	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// Checking is what a [Check] job has to know besides its units.
type Checking struct {
	Baseline unit.Codec
	Codecs   map[unit.Codec]Traits // the baseline's among them
	// Order holds the codecs that one may be [Identity.Like], each before those that may be like it.
	Order []unit.Codec
}

// An Identity is what a user's own codec turned out to be.
type Identity struct {
	// At most one of these is set.
	Syntax wireformat.Syntax
	Like   unit.Codec // it writes what this one does

	TakesSlice bool
}

// Traits are the facts about a codec that come from the catalog.
type Traits struct {
	Tags           []string // the struct tags that it reads, its own first
	Format         string
	Syntax         wireformat.Syntax
	CrossLanguage  bool
	SelfDescribing bool
	ByDescriptor   bool // it goes by a message's own descriptor
	IsOwn          bool // it is the user's
}

// ShapeTags returns the struct tags that bear on what the codec writes.
func (t Traits) ShapeTags() []string {
	if slices.Contains(t.Tags, "json") {
		return t.Tags
	}
	return append([]string{"json"}, t.Tags...)
}

// A Comparison says what was tried when two codecs were given each other's bytes.
type Comparison struct {
	Compared   int // the inputs that the baseline could write
	Read       int // those of them whose bytes it could read again
	Real       int // the records that were not made up, in a worker that has many types
	OtherBytes bool
}

// A Feature is a part of a library's API that a program may or may not use.
type Feature string

// The features.
const (
	Encoding              Feature = "encoding"
	Decoding              Feature = "decoding"
	FilledTarget          Feature = "filled target" // one that may not be zero
	Encoder               Feature = "Encoder"
	Decoder               Feature = "Decoder"
	UseNumber             Feature = "UseNumber"
	DisallowUnknownFields Feature = "DisallowUnknownFields"
	SetEscapeHTML         Feature = "SetEscapeHTML"
	Indenting             Feature = "SetIndent"
	Tokens                Feature = "Token"
	More                  Feature = "More"
)

// StreamOptions returns the features that are methods of an Encoder or a Decoder.
func StreamOptions() []Feature {
	return []Feature{UseNumber, DisallowUnknownFields, SetEscapeHTML, Indenting, Tokens, More}
}

// Usage is how a module uses one type.
type Usage struct {
	Baseline unit.Codec
	Features []Feature
	// Direct has the directions in which some call uses no Encoder or Decoder.
	Direct []Feature
	// Timed has the features of the plainest call with an Encoder, and of that with a Decoder.
	Timed []Feature
	// Written is the name that the type has in the revision whose bytes are to be read.
	Written string
}
