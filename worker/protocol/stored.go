package protocol

// The types here are saved in exported folders, so add fields freely, but change none.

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
