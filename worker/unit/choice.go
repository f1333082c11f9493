package unit

import "strings"

// A Variant is a way to use a library.
type Variant string

// The variants.
const (
	Plain  Variant = ""       // at its defaults
	Safe   Variant = "safe"   // with the options that remove a loss or a refusal
	Compat Variant = "compat" // with the options that make it do as encoding/json does
	Sorted Variant = "sorted" // with the option that makes equal values give equal bytes
	Reuse  Variant = "reuse"  // encoding into a buffer that it keeps
)

// A Codec is a library, used in one way. It is written as msgp or msgp:safe.
type Codec struct {
	Library string
	Variant Variant
}

// ParseCodec undoes [Codec.String].
func ParseCodec(name string) Codec {
	library, variant, _ := strings.Cut(name, ":")
	return Codec{library, Variant(variant)}
}

func (c Codec) String() string { return c.join(":") }

// FileName returns a form of the name that every file system takes.
func (c Codec) FileName() string { return c.join("-") }

func (c Codec) join(separator string) string {
	if c.Variant == Plain {
		return c.Library
	}
	return c.Library + separator + string(c.Variant)
}

// Plain returns the same library at its defaults.
func (c Codec) Plain() Codec { return Codec{Library: c.Library} }

// Wire returns the codec that decides what c's bytes are: reusing a buffer changes none.
func (c Codec) Wire() Codec {
	if c.Variant == Reuse {
		return c.Plain()
	}
	return c
}

// Uncompressed returns the codec without compression.
func (c Codec) Uncompressed() Choice { return Choice{c, None} }

// MarshalText implements [encoding.TextMarshaler].
func (c Codec) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *Codec) UnmarshalText(text []byte) error {
	*c = ParseCodec(string(text))
	return nil
}

// A Compression names a compressor and its setting.
type Compression string

// None is the compression of a choice that has none.
const None Compression = "none"

// The compressions that are trained on the records.
const (
	ZstdDictionary Compression = "zstd-dict"
	S2Dictionary   Compression = "s2-dict"
)

// HasDictionary reports whether c is one of those.
func (c Compression) HasDictionary() bool { return c == ZstdDictionary || c == S2Dictionary }

// Family returns the compressor's name without its setting, as in zstd.
func (c Compression) Family() string {
	family, _, _ := strings.Cut(string(c), "-")
	return family
}

// IsGoOnly reports whether other languages have no library for it.
func (c Compression) IsGoOnly() bool { return c.Family() == "s2" }

// DictionaryRecords is the fewest that give enough to train on, and others to measure on.
const DictionaryRecords = 100

// A Choice is a codec and its compression. It is written as json or json+zstd, and is what a user chooses between.
type Choice struct {
	Codec       Codec
	Compression Compression
}

// ParseChoice undoes [Choice.String].
func ParseChoice(name string) Choice {
	codec, compression, compressed := strings.Cut(name, "+")
	if !compressed {
		return ParseCodec(codec).Uncompressed()
	}
	return Choice{ParseCodec(codec), Compression(compression)}
}

// Compressed reports whether the choice has a compressor.
func (c Choice) Compressed() bool { return c.Compression != None && c.Compression != "" }

func (c Choice) String() string { return c.Codec.String() + c.suffix() }

// FileName returns a form of the name that every file system takes.
func (c Choice) FileName() string { return c.Codec.FileName() + c.suffix() }

func (c Choice) suffix() string {
	if !c.Compressed() {
		return ""
	}
	return "+" + string(c.Compression)
}

// In returns the unit that is the choice in a mode.
func (c Choice) In(mode Mode) Unit {
	return Unit{Codec: c.Codec, Compression: c.Compression, Mode: mode}
}

// MarshalText implements [encoding.TextMarshaler].
func (c Choice) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (c *Choice) UnmarshalText(text []byte) error {
	*c = ParseChoice(string(text))
	return nil
}
