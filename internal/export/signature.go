package export

import (
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"serbench"
	"serbench/internal/schema"
	"serbench/support/migrate"
	"serbench/worker/unit"
)

// A signature is a [migrate.Signature] as the manifest keeps it. Its zero value is none.
type signature struct {
	Marker string          `json:"marker,omitempty"` // in hexadecimal
	Starts []migrate.Range `json:"starts,omitempty"`
}

// shortMarker can start no value in JSON, CBOR or a compressor's frame, and in MessagePack its first byte is
// a whole value. Its first two bytes are a number with a needless zero, which no encoder of protobuf, gob or
// Snappy writes. As the length that starts BSON or FlatBuffers, it is over their limit of 2 GB.
const shortMarker = "ff0053b1"

// longMarker is for an old format whose values can start with anything. The folder's name is in its last four
// bytes, so that it differs from the marker of a package that an earlier migration wrote.
func longMarker(importPath string) string {
	return fmt.Sprintf("ff0053b2%08x", crc32.ChecksumIEEE([]byte(importPath)))
}

// newSignature returns the one that tells the values of a new choice from those of an old one.
func newSignature(from, to choice, record *schema.Type, importPath string) signature {
	// A program that compresses may have left its small values as they were.
	switch starts := to.Entry.Starts(to.Compression, record); {
	case areApart(starts, from.Entry.Starts(from.Compression, record)) && areApart(starts, from.Entry.Starts(unit.None, record)):
		return signature{Starts: starts}
	case from.Entry.StartsWithAnything(from.Compression):
		return signature{Marker: longMarker(importPath)}
	}
	return signature{Marker: shortMarker}
}

// areApart reports whether two sets of first bytes are both known, and have none in common.
func areApart(a, b []migrate.Range) bool {
	return a != nil && b != nil && !slices.ContainsFunc(a, func(x migrate.Range) bool {
		return slices.ContainsFunc(b, func(y migrate.Range) bool { return x.From <= y.To && y.From <= x.To })
	})
}

func (s signature) isZero() bool { return s.Marker == "" && s.Starts == nil }

func (s signature) value() migrate.Signature {
	marker, _ := hex.DecodeString(s.Marker) // the stored bytes will not read if it has been edited
	return migrate.Signature{Marker: string(marker), Starts: s.Starts}
}

// source spells s as a Go expression, or returns "" for none.
func (s signature) source() string {
	name := func(of string) string { return schema.Qualify(serbench.SupportPath("migrate"), of) }
	switch {
	case s.Marker != "":
		return fmt.Sprintf("%s{Marker: %+q}", name("Signature"), s.value().Marker)
	case s.Starts != nil:
		return fmt.Sprintf("%s{Starts: []%s{%s}}", name("Signature"), name("Range"), s.ranges("{From: %#02x, To: %#02x}", "{From: %#02x, To: %#02x}"))
	}
	return ""
}

func (s signature) ranges(ofSeveral, ofOne string) string {
	var parts []string
	for _, r := range s.Starts {
		format := ofSeveral
		if r.From == r.To {
			format = ofOne
		}
		parts = append(parts, fmt.Sprintf(format, r.From, r.To))
	}
	return strings.Join(parts, ", ")
}

// String tells a reader in another language how to know the new values.
func (s signature) String() string {
	if s.Marker != "" {
		return fmt.Sprintf("New values start with the %d bytes %s (in hexadecimal), which readers in other languages must skip.", len(s.Marker)/2, s.Marker)
	}
	return "New values need no marker. Their first byte (" + s.ranges("%#02x to %#02x", "%#02[1]x") + ") is one that no old value starts with."
}
