package protocol

import "fmt"

// Kept and Generation are saved in exported folders, so add fields freely, but change none.

// Kept is some bytes, and a snapshot of the value that they hold.
type Kept struct {
	Data  []byte `json:"data"`
	Value any    `json:"value"`
}

// A Generation is what one export wrote for made-up values.
type Generation struct {
	Codec    string `json:"codec"`
	Shape    string `json:"shape"`
	Messages []Kept `json:"messages,omitempty"`
	Batches  []Kept `json:"batches,omitempty"`
	Streams  []Kept `json:"streams,omitempty"`
}

// An Exchange says where the workers for two versions of a type meet.
type Exchange struct {
	// Values is where to leave the snapshots of the records, or "".
	Values string
	// Dir has a file of [Kept] for each unit's codec.
	Dir string
	// Extremes asks for the values at the edges of each field's type too.
	Extremes bool
}

// DoesNotFit is the kind of [Difference] for a kept value that its field can no longer hold.
const DoesNotFit = "does-not-fit"

// Proving is what a [Prove] job has to know.
type Proving struct {
	Traits  Traits
	Earlier []Generation
	// Samples is a JSON array that encoding/json wrote for the last version of the type. It is
	// given if the bytes are JSON, and the last export kept none of its own.
	Samples []byte
}

// A Proof is what an exported package did with the earlier generations, and what it writes.
type Proof struct {
	Broken  []Difference
	Earlier []Generation // with the values that the package reads from them
	New     Generation
	// Steady is set if the package writes the same messages each time.
	Steady     bool
	CannotHold []string // values of the type that it refuses or changes, in words
}

// AsStored words a difference that was found in [Kept] bytes.
func (d Difference) AsStored() string {
	switch {
	case d.Kind == DoesNotFit:
		return fmt.Sprintf("%s held %s, and is read into %s", d.Path, d.Was, d.Got)
	case d.Effect == Refusal || d.Effect == Crash:
		return fmt.Sprintf("%s gives %s", d.Path, d.Got)
	}
	return fmt.Sprintf("%s held %s, and reads as %s", d.Path, d.Was, d.Got)
}
