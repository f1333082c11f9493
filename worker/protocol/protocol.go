// Package protocol is what serbench and a worker process say to each other.
//
// serbench writes one [Job] to the worker's standard input and keeps it open;
// the worker answers with [Event] lines. It announces each unit before it
// touches a library, so that when it dies or falls silent the blame is known.
package protocol

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"time"
)

// A Task is the kind of work that a job asks for.
type Task string

// The tasks.
const (
	Describe Task = "describe" // load the records and report on them; runs no library
	Verify   Task = "verify"   // round-trip every record through each unit
	Profile  Task = "profile"  // write the profiles of one unit
	Time     Task = "time"     // run one round of interleaved timing
)

// The modes in which a codec can carry records.
const (
	Message = "message" // each record alone
	Batch   = "batch"   // the whole slice as one value
)

// A Unit is the smallest piece of work that can fail alone.
type Unit struct {
	Codec string
	Case  string // a mode, or in a probe worker the name of a probe
}

// A Job is everything that one worker process does.
type Job struct {
	Task  Task
	Units []Unit
	Input Input

	Round                  int                 // Time: which round this is; it varies the order
	Budget                 time.Duration       // Time: how long to spend on each unit
	Copy                   []string            // Time, Profile: the codecs with [Verdict.NeedsCopy]
	Steady                 map[string][]string // Time: by codec, the operations found to be [Timing.Steady]
	CPUProfile, MemProfile string              // Profile: the files to write, or ""
	Keep                   string              // Verify: a folder for the encoded bytes, or ""
}

// Input holds the parameters of a worker's source of records.
type Input struct {
	Count int
	Seed  uint64
	Path  string // the file that holds the records, if any
}

// An Event is one line of a worker's answer.
type Event struct {
	Unit Unit `json:",omitzero"`

	// At most one of these is set. With none, the worker is starting on Unit.
	Description *Description `json:",omitempty"`
	Verdict     *Verdict     `json:",omitempty"`
	Timings     []Timing     `json:",omitempty"`
	BadInput    string       `json:",omitempty"` // why the records can't be loaded
	Done        bool         `json:",omitempty"` // the last event; a library may exit with status 0 too
}

// A Description says what a worker holds.
type Description struct {
	Records int
	Notes   []string
	Cases   []string          // a probe worker's probes
	Modules map[string]string // path to version, as linked
	Go      string
	CPU     int // GOMAXPROCS
}

// A Verdict is the outcome of a unit's round trips.
type Verdict struct {
	Err         string // the library's error or panic; nothing else is set with it
	Unsupported bool   // Err is about a value that the format can't express
	NeedsCopy   bool   // the decoder keeps or overwrites its input, so it gets a copy
	Bytes       int64
	Changes     []Change
}

// A Change is one way in which decoded values differ from the originals.
type Change struct {
	Path    string
	Kind    string
	Lossy   bool
	Records int
	Was     string
	Got     string
}

// A Timing is the cost of one operation per record, over one round.
type Timing struct {
	Op         string
	Steady     bool // it gains nothing from a warm-up
	NS         float64
	CPUNS      float64
	Allocs     float64
	AllocBytes float64
}

// marker tells events from whatever a user's init functions print.
const marker = "\x1eserbench "

// Write sends e as one line.
func Write(w io.Writer, e Event) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", marker, line)
	return err
}

// Parse reads a line of a worker's output. It reports false if it is no event.
func Parse(line []byte) (Event, bool) {
	var e Event
	_, body, found := bytes.Cut(line, []byte(marker))
	return e, found && json.Unmarshal(body, &e) == nil
}
