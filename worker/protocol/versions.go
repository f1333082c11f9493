package protocol

import (
	"serbench/support/readback"
	"serbench/worker/finding"
)

// Kept and Generation are saved in exported folders, so add fields freely, but change none.

// Kept is some bytes, and a snapshot of the value that they hold.
type Kept struct {
	Data  []byte `json:"data"`
	Value any    `json:"value"`
}

// A Generation is what one export wrote for made-up values.
type Generation struct {
	Codec     string `json:"codec"`
	Shape     string `json:"shape"`
	Constants string `json:"constants,omitempty"` // a digest of the named constants that the values cover
	Messages  []Kept `json:"messages,omitempty"`
	Batches   []Kept `json:"batches,omitempty"`
	Streams   []Kept `json:"streams,omitempty"`
	// Old has the same values in the format From, if the export also read that.
	From string `json:"from,omitempty"`
	Old  []Kept `json:"old,omitempty"`
}

// An Exchange says where the workers for two versions of a type meet.
type Exchange struct {
	// Values is where to leave the snapshots of the records, or "".
	Values string
	// Dir has a file of [Kept] for each unit's codec.
	Dir string
	// Extremes asks for the values at the edges of each field's type too.
	Extremes bool
	// Transcribed asks for all that the baseline does with the inputs of the compatibility check, in place
	// of some bytes. The other worker has the same type, and is built with another Go.
	Transcribed bool
	Enums
}

// Enums is what a worker has to know of named constants.
type Enums struct {
	// Declared holds their values as text, by their type's import path and name.
	Declared map[string][]string
	Moved    Renumbering
}

// A Renumbering has, for each such type, what the other version's values stand for in this one.
type Renumbering = map[string]map[string]string

// Proving is what a [Prove] job has to know.
type Proving struct {
	Traits    Traits
	Generated bool     // the package's code was written for the type
	Methods   []string // with which the codec lets a type marshal itself
	From      string   // the old format, if the package reads one
	Earlier   []Generation
	Enums
	Dictionary []byte // which is not compiled in, or it would stay in the build caches
	// Samples is a JSON array that encoding/json wrote for the last version of the type. It is
	// given if the bytes are JSON, and the last export kept none of its own.
	Samples []byte
}

// A Proof is what an exported package did with the earlier generations, and what it writes.
type Proof struct {
	Broken  finding.List
	Earlier []Generation // with the values that the package reads from them
	New     Generation
	// Steady is set if the package writes the same messages each time.
	Steady bool
	// Rules are what the package needs in order to refuse what it cannot read back, and CannotHold
	// says in words what that is.
	Rules      readback.Rules
	CannotHold []string
	// Aliases is set if a decoded value has referred to its input.
	Aliases bool
	// Marshalers names the structs in the type whose own methods decide what JSON shows.
	Marshalers []string
	// Confused says why a package cannot be trusted with two formats, if so. OldMisreads is set if the
	// old codec alone has read a new value without an error.
	Confused    string
	OldMisreads bool
	// Heaviest is the most memory that one value in the type can take.
	Heaviest int
}
