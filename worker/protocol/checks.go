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

// An Inspection is what a codec was found to write. Each text starts with a field's path.
type Inspection struct {
	Exposes []string // the fields that it writes, and the baseline leaves out
	LeftOut []Change // the reverse

	NotPortable      string // what another language would refuse, or get as a blob
	InvalidText      string // how it spoils its bytes, given an ordinary string
	GoNames          string // a key that isn't the json one
	NotDeterministic string // where equal values give other bytes
}

// A Crossing is what happened when two codecs of one format were given each other's bytes.
type Crossing struct {
	Compared    int // the inputs that the baseline could write
	OtherBytes  bool
	Differences []Difference
}

// A Step is a part of a crossing.
type Step string

// The steps.
const (
	Writing       Step = "writes"         // both write a value
	Reading       Step = "reads"          // both read the baseline's bytes, or bytes made from them
	BaselineReads Step = "baseline-reads" // the baseline reads what each wrote
	ReadingSample Step = "reads-sample"   // both read the user's file
)

// An Effect is what a difference would mean to a team that switched.
type Effect string

// The effects, worst first.
const (
	Crash   Effect = "crash"   // a panic, a death or a hang
	Silent  Effect = "silent"  // another result, and no error
	Refusal Effect = "refusal" // an error where there was none
	Lenient Effect = "lenient" // no error where there was one
)

// Effects returns them all, worst first.
func Effects() []Effect { return []Effect{Crash, Silent, Refusal, Lenient} }

// A Difference is one way in which a codec doesn't do as the baseline does. Results
// are saved with it, so add fields freely, but change none.
type Difference struct {
	Path    string `json:"path"`
	Kind    string `json:"kind"`
	Edge    bool   `json:"edge"`    // it showed only on an input that was made from the records
	Records int    `json:"records"` // or edge inputs
	Was     string `json:"was"`
	Got     string `json:"got"`
	Record  int    `json:"record,omitempty"` // the number of the one that the example is from

	Step   Step   `json:"step"`
	Effect Effect `json:"effect"`
	Input  string `json:"input,omitempty"` // which edge input, in words
	// SameValue is set if only the value's Go form differs, as with nil for empty.
	SameValue bool `json:"same_value,omitempty"`
}
