package unit

// A Probe names one awkward value that every library is given. Package probe/cases
// holds them all.
type Probe string

// The probes that advice or a report picks out.
const (
	EmptySlice    Probe = "empty_slice"
	EmptyMap      Probe = "empty_map"
	NilSlice      Probe = "nil_slice"
	NilMap        Probe = "nil_map"
	Deterministic Probe = "deterministic_20_key_map"
	AliasString   Probe = "alias_string"
	AliasBytes    Probe = "alias_bytes"
	AliasAny      Probe = "alias_any_and_map_key"
	FieldAdded    Probe = "field_added"
	FieldRemoved  Probe = "field_removed"

	FalseLengths   Probe = "hostile_lengths"
	EndlessNesting Probe = "hostile_nesting"
	SharedOffsets  Probe = "hostile_shared_offsets"
)

// NilProbes returns the probes of whether nil and empty stay apart.
func NilProbes() []Probe { return []Probe{EmptySlice, EmptyMap, NilSlice, NilMap} }

// HostileProbes returns those that a row must pass to be fit for bytes from outside.
func HostileProbes() []Probe { return []Probe{FalseLengths, EndlessNesting, SharedOffsets} }
