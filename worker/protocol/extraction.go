package protocol

import (
	"serbench/support/migrate"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// An Extraction says where stored bytes are, and what wrote them.
type Extraction struct {
	From, To string
	Kind     StoredKind
	Baseline unit.Choice
	Syntax   wireformat.Syntax // the baseline's, if that is known
	Tags     []string          // that it reads
	Bytes    int               // the most to keep
	// These are the signature of a package which is to read these values beside its own, if there is one.
	Marker []byte
	Starts []migrate.Range
}

// A Census says what an [Extraction] found.
type Census struct {
	Layout string // of a file, in words
	// Total counts the values. Failed are those that did not decode, apart from any that are New by the signature.
	Total, Failed, New int
	// These count some of those that did decode. Ambiguous ones fit the signature too.
	Empty, Uncompressed, Ambiguous int
	// Unread is the bytes at the end of a file that could not be cut into values.
	Unread int
	// Misread has the fields whose stored values the baseline does not read, and Ignored the other keys that it does not.
	Misread, Ignored []string
}

// A StoredKind says what the file [Extraction.From] holds.
type StoredKind string

// The kinds. The last two have a varint length before each item.
const (
	StoredFile   StoredKind = "file"   // a file of values, in any layout
	StoredFiles  StoredKind = "files"  // several files, which usually have one value each
	StoredValues StoredKind = "values" // single values
)
