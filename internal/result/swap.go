package result

import (
	"go/version"

	"serbench/worker/unit"
)

// A Swap is the result of trying to replace encoding/json across a module.
type Swap struct {
	Coverage
	Candidates []Candidate `json:"candidates"`
	// Stays lists the code that the patch leaves on encoding/json.
	Stays []NotChecked `json:"stays_on_encoding_json"`
	// Tests counts those that pass before the change. It is nil if they were not run.
	Tests *int `json:"tests,omitempty"`
	// Observed counts the calls of the tests that were compared, and RealTypes the types that had real values.
	Observed  int      `json:"observed_calls"`
	RealTypes int      `json:"types_with_real_values"`
	Profile   *Profile `json:"profile,omitempty"`

	// Package is the import path of the package that the patch adds, and Files counts the files that it edits.
	Package  string `json:"package,omitempty"`
	Files    int    `json:"edited_files"`
	Vendored bool   `json:"vendored,omitempty"`
	// Chosen is the candidate that the patch is for, and PatchFile where that was written.
	Chosen    string `json:"chosen,omitempty"`
	PatchFile string `json:"patch_file,omitempty"`
	// Command repeats the run, without its targets.
	Command string `json:"command"`
}

// A Candidate is one target of a swap: a library, or a version of Go.
type Candidate struct {
	Codec string `json:"codec"`
	Safe  bool   `json:"safe"`
	// Error says why it could not be checked.
	Error       string       `json:"error,omitempty"`
	Findings    []Located    `json:"findings"`
	FailedTests []FailedTest `json:"failed_tests"`
	Options     []Option     `json:"options,omitempty"`

	// Gain is for one record of each type, and Types has the figures of each.
	Gain
	Types []TypeGain `json:"types,omitempty"`
	// CPUSaved is the predicted share of the program's CPU time, if there is a profile.
	CPUSaved     *float64 `json:"cpu_saved,omitempty"`
	CPUSavedLow  float64  `json:"cpu_saved_low,omitempty"`
	CPUSavedHigh float64  `json:"cpu_saved_high,omitempty"`

	BinaryBytes int64     `json:"binary_bytes,omitempty"`
	Modules     []string  `json:"new_modules,omitempty"`
	Upgrades    []Upgrade `json:"upgrades,omitempty"`
	Patch       []byte    `json:"-"`
}

// IsGo reports whether the candidate is a version of Go, and so has no patch.
func (c Candidate) IsGo() bool { return version.IsValid(c.Codec) }

// A Gain holds the costs before and after a change. Time is nil if nothing was timed.
type Gain struct {
	// Time is that of encoding and decoding after the change, over that before.
	Time *Ratio             `json:"time_ratio,omitempty"`
	Ops  map[unit.Op]OpGain `json:"ops,omitempty"`
}

// IsFaster reports whether the whole interval of the time shows a gain.
func (g Gain) IsFaster() bool { return g.Time != nil && g.Time.High != nil && *g.Time.High < 1 }

// An OpGain is that of one operation.
type OpGain struct {
	Before Cost  `json:"before"`
	After  Cost  `json:"after"`
	Time   Ratio `json:"time_ratio"`
}

// A Cost is that of one call.
type Cost struct {
	NS         float64 `json:"ns"`
	Allocs     float64 `json:"allocs"`
	AllocBytes float64 `json:"alloc_bytes"`
}

// A TypeGain is the Gain on one type.
type TypeGain struct {
	Name string `json:"name"`
	// Real is set if it was timed on values from the tests or from -data.
	Real bool `json:"real_values"`
	Gain
}

// A FailedTest is one that passes before the change, and fails after it every time.
type FailedTest struct {
	Package string `json:"package"`
	Test    string `json:"test"` // "" if the package fails as a whole
	Output  string `json:"output"`
}

// An Option is one that the patch sets.
type Option struct {
	Name      string `json:"name"`
	Preserves string `json:"preserves"`
	// Fields are those that were seen to need it, as in order.Line.Price. If there are none, it is set for the
	// calls that could not be checked.
	Fields []string `json:"fields"`
}

// A Profile says where a program's CPU time goes. Each figure is a share of all of it.
type Profile struct {
	// JSON includes the collector's work on what encoding/json allocates.
	JSON float64 `json:"json"`
	// The patch does not change the parts that are in dependencies, in packages of the module that were not
	// named, and in the calls that it leaves to encoding/json.
	Dependencies float64   `json:"in_dependencies"`
	Unnamed      float64   `json:"in_other_packages"`
	Left         float64   `json:"left_to_encoding_json"`
	Types        []HotType `json:"types"`
}

// A HotType is one type's part of a profile.
type HotType struct {
	Name  string  `json:"name"`
	Share float64 `json:"share"`
	Real  bool    `json:"real_values"`
}

// JSON returns the result as it is printed.
func (s *Swap) JSON() ([]byte, error) { return indented(s) }
