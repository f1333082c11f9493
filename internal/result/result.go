// Package result defines the document that holds everything a run measured.
// Every table and file is a pure function of it. docs/result.md describes it.
//
// Saved documents must stay readable: add fields freely, but change none.
package result

import (
	"time"

	"serbench/worker/finding"
	"serbench/worker/unit"
)

// Version is the version of the document's format.
const Version = 1

// A Document is the result of one run.
type Document struct {
	Version     int         `json:"version"`
	Serbench    string      `json:"serbench"`
	Started     time.Time   `json:"started"`
	Command     string      `json:"command"`
	Input       Input       `json:"input"`
	Environment Environment `json:"environment"`
	Seed        uint64      `json:"seed"`
	Fsync       bool        `json:"fsync,omitempty"`
	LiveHeap    int64       `json:"live_heap_bytes,omitempty"` // in load mode
	Interrupted bool        `json:"interrupted,omitempty"`
	// Redacted is set if examples and errors show only the shapes of the user's values.
	Redacted bool `json:"redacted,omitempty"`
	// Screened is set if only the codecs that did well alone in message mode have other rows.
	Screened bool        `json:"had_heat,omitempty"`
	Baseline unit.Choice `json:"baseline"` // the row that ratios are taken to
	Codecs   []Codec     `json:"codecs"`
	Rows     []Row       `json:"rows"`
	Probes   []Probe     `json:"probes"`
	Advice   []Advice    `json:"advice"`
	Notes    []string    `json:"notes,omitempty"`
}

// Input says what was measured.
type Input struct {
	Name      string `json:"name"`
	Records   int    `json:"records"`
	Values    string `json:"values"`               // where they came from, in words
	MadeUp    bool   `json:"made_up,omitempty"`    // they are fakes, or a workload's
	HasHidden bool   `json:"has_hidden,omitempty"` // the type has a field with the tag json:"-"
	Stored    bool   `json:"stored,omitempty"`     // the baseline decoded them from stored bytes
	// Args names the type to another command, and DataArgs the values, both as a shell takes them.
	Args     string `json:"args,omitempty"`
	DataArgs string `json:"data_args,omitempty"`
	// BaselineArg is the value of -baseline that names the run's baseline, if that is not the default.
	BaselineArg string `json:"baseline_arg,omitempty"`
	// Names are those of the type's parts, which tell nothing of its values. They are not saved.
	Names []string `json:"-"`
	// Fingerprint differs between inputs of different types or sizes.
	Fingerprint string `json:"fingerprint,omitempty"`
	// AccessField is the field that the access operation reads.
	AccessField string `json:"access_field,omitempty"`
}

// Environment says where it was measured.
type Environment struct {
	Go       string            `json:"go"`
	OS       string            `json:"os"`
	Arch     string            `json:"arch"`
	CPUModel string            `json:"cpu_model"`
	Cores    int               `json:"cores"`
	Redis    string            `json:"redis,omitempty"`    // the server's name and version
	Settings map[string]string `json:"settings,omitempty"` // the Go settings that shaped the worker
	// Modules holds the version of each module that was measured as the user's go.mod has it.
	Modules map[string]string `json:"modules,omitempty"`
}

// A Codec describes a library that has rows.
type Codec struct {
	Name    unit.Codec   `json:"name"`
	Label   string       `json:"label"`
	Format  string       `json:"format"`
	Variant unit.Variant `json:"variant,omitempty"`
	Options string       `json:"options,omitempty"` // those of a variant, as Go source
	Tag     string       `json:"tag,omitempty"`     // the struct tag that it reads first
	Guarded bool         `json:"guarded,omitempty"` // its bytes are checked before the library decodes them

	Generated      bool   `json:"needs_generated_code"`
	CrossLanguage  bool   `json:"cross_language"`
	SelfDescribing bool   `json:"self_describing"`
	Deprecated     string `json:"deprecated,omitempty"` // the evidence
	Reference      bool   `json:"reference,omitempty"`  // a point of comparison, not a library to adopt

	Own           bool `json:"own,omitempty"`            // it is the user's, and not in the catalog
	UnknownFormat bool `json:"unknown_format,omitempty"` // so CrossLanguage and SelfDescribing are unknown too
	ViaMirror     bool `json:"via_twin,omitempty"`       // it carries a copy of a message, without oneofs
	// Untried lists the variants of its library that have options, and that the run did not try. It is
	// nil in a result that does not say.
	Untried []unit.Codec `json:"untried_variants,omitzero"`
	// Copying names the library's option that keeps decoded strings from referring to their input, if it needs one.
	Copying string `json:"copying,omitempty"`
	// GRPC is set if the type is a protobuf message, and grpc-go can send it with this codec.
	GRPC bool `json:"grpc,omitempty"`
	// Adopt says how to start using it, if that isn't by export.
	Adopt string `json:"adopt,omitempty"`
}

// A Status sums up a row's round trips.
type Status string

// The statuses. Only the first three are timed.
const (
	Exact       Status = "exact"
	Equivalent  Status = "equivalent"
	Lossy       Status = "lossy"
	Unsupported Status = "unsupported"
	Failed      Status = "failed"
)

// Works reports whether the records came back at all.
func (s Status) Works() bool { return s == Exact || s == Equivalent || s == Lossy }

// A Row is one library in one setting.
type Row struct {
	Codec          unit.Codec       `json:"codec"`
	Library        string           `json:"library"`
	LibraryVersion string           `json:"library_version"`
	Compression    unit.Compression `json:"compression"`
	// Upgrades is what adopting the row would raise in the user's go.mod.
	Upgrades []Upgrade `json:"upgrades,omitempty"`
	Setting
	// Status sums up the round trips, and Reason says why there were none.
	Status Status `json:"status"`
	Reason string `json:"reason"`
	// Findings is all that the checks found. Advice, gates and reports go by it alone.
	Findings finding.List `json:"findings"`
	// Inspected is set if the checks of what the codec writes have run, so that no finding means a pass.
	Inspected bool `json:"inspected,omitempty"`
	// Switch sums up the compatibility check. It is nil if that did not run.
	Switch *Switch `json:"switch,omitempty"`
	ReleasedFields

	// InputCopied is set if decoding includes a copy of the input, which the library
	// would otherwise keep or overwrite.
	InputCopied bool  `json:"input_copied,omitempty"`
	TotalBytes  int64 `json:"total_bytes"`
	RawBytes    int64 `json:"uncompressed_bytes,omitempty"`
	RedisBytes  int64 `json:"redis_bytes,omitempty"` // MEMORY USAGE, of all the keys
	// RetainedBytes is what a decoded record keeps alive once its input is dropped.
	RetainedBytes   float64 `json:"retained_bytes,omitempty"`
	DictionaryBytes int     `json:"dictionary_bytes,omitempty"`
	// Dictionaries are for the run alone. They hold pieces of the records, and results get shared.
	Dictionaries [][]byte `json:"-"`

	Ops map[unit.Op]Timing `json:"ops"`
	// Place is by time, from 1. Rows that can't be told from a place's first row share it.
	Place int `json:"place,omitempty"`
	// Screened is set if it was given no more rounds, once it was clear that it could not win.
	Screened bool `json:"screened,omitempty"`
	// Drift has, for each round, how slow the machine was. The samples have been divided by it.
	Drift []float64 `json:"drift,omitempty"`
	// ReferenceNS has, for each round, the time of a fixed piece of work that alternated with the codecs.
	ReferenceNS []float64 `json:"yardstick_ns,omitempty"`
}

// A Setting is what rows must share to be compared.
type Setting struct {
	Mode    unit.Mode `json:"mode"`
	CPU     int       `json:"cpu"`
	Records int       `json:"records"`
}

// A Timing is the cost of one operation, per record.
type Timing struct {
	MedianNS   float64  `json:"median_ns"`
	MeanNS     float64  `json:"mean_ns"`
	LowNS      *float64 `json:"low_ns"` // null with too few rounds
	HighNS     *float64 `json:"high_ns"`
	CPUNS      float64  `json:"cpu_ns"`           // on all cores, the collector's included
	P50NS      float64  `json:"p50_ns,omitempty"` // of single calls, to Redis or under load
	P99NS      float64  `json:"p99_ns,omitempty"`
	GCShare    float64  `json:"gc_share,omitempty"` // the collector's part of the cores' time, under load
	Allocs     float64  `json:"allocs"`
	AllocBytes float64  `json:"alloc_bytes"`
	Ratio      *Ratio   `json:"ratio,omitempty"`

	// These have one value for each round.
	SamplesNS []float64 `json:"samples_ns"`
	// SamplesRawNS is SamplesNS before the corrections for a shared machine, and with the drift left in.
	SamplesRawNS      []float64 `json:"samples_raw_ns,omitempty"`
	SamplesCPUNS      []float64 `json:"samples_cpu_ns"`
	SamplesAllocs     []float64 `json:"samples_allocs"`
	SamplesAllocBytes []float64 `json:"samples_alloc_bytes"`
}

// A Ratio is a time over the baseline's: the median of the rounds' ratios, with its interval.
type Ratio struct {
	Median float64  `json:"median"`
	Low    *float64 `json:"low"`
	High   *float64 `json:"high"`
}

// A Verdict is the outcome of a probe.
type Verdict string

// The verdicts.
const (
	Kept    Verdict = "kept"
	Changed Verdict = "changed"
	Error   Verdict = "error"
	NotRun  Verdict = "not-run" // it can't apply to a codec of the user's
)

// A Probe is what one library did with one awkward value.
type Probe struct {
	Codec   unit.Codec `json:"codec"`
	Probe   unit.Probe `json:"probe"`
	Verdict Verdict    `json:"verdict"`
	Detail  string     `json:"detail"`
}

// Advice is a recommendation for one use. Its Codec is "" if nothing qualifies.
type Advice struct {
	Use         string           `json:"use"`
	Codec       unit.Codec       `json:"codec"`
	Compression unit.Compression `json:"compression"`
	// DropIn is the best row that can take the baseline's place with no silent difference.
	DropIn unit.Choice `json:"drop_in"`
	// LeastMemory is, for a cache, the smallest row that can be recommended.
	LeastMemory unit.Choice   `json:"least_memory,omitzero"`
	Command     string        `json:"command,omitempty"` // that exports the pick
	Why         string        `json:"why"`
	Lines       []string      `json:"lines"` // Why, a point at a time
	Ties        []unit.Choice `json:"ties,omitempty"`
	Ranking     []unit.Choice `json:"ranking"` // the rows that qualify, cheapest first

	// What it is drawn from, and what it assumes.
	Setting
	Reads     float64 `json:"reads"`
	Bandwidth float64 `json:"bandwidth"` // bytes per second
	Require   []Trait `json:"require,omitempty"`
}

// A Trait is something that advice can be limited to.
type Trait string

// The traits.
const (
	CrossLanguage Trait = "cross-language"
	NoCodegen     Trait = "no-codegen"
	ExactValues   Trait = "exact"
	Deterministic Trait = "deterministic"
	DropIn        Trait = "drop-in"
)

// Traits returns them all.
func Traits() []Trait { return []Trait{CrossLanguage, NoCodegen, ExactValues, Deterministic, DropIn} }
