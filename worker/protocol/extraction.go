package protocol

import (
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// An Extraction says where stored bytes are, and what wrote them.
type Extraction struct {
	From, To string
	Kind     StoredKind
	Baseline unit.Choice
	Syntax   wireformat.Syntax // the baseline's, if that is known
	Bytes    int               // the most to keep
}

// A StoredKind says what the file [Extraction.From] holds.
type StoredKind string

// The kinds. The last two have a varint length before each item.
const (
	StoredFile   StoredKind = "file"   // a file of values, in any layout
	StoredFiles  StoredKind = "files"  // several files, which usually have one value each
	StoredValues StoredKind = "values" // single values
)
