// Package protocol is what serbench and a worker process say to each other.
//
// serbench writes one [Job] to the worker's standard input and keeps it open;
// the worker answers with [Event] lines. It announces each unit before it
// touches a library, so that when it dies or falls silent the blame is known.
package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"serbench/worker/finding"
	"serbench/worker/unit"
)

// A Task is the kind of work that a job asks for.
type Task string

// The tasks.
const (
	Extract  Task = "extract"  // find the values in stored bytes, and leave them for the other tasks
	Describe Task = "describe" // load the records and report on them; runs no library
	Identify Task = "identify" // find out what the user's own codecs are
	Verify   Task = "verify"   // round-trip every record through each unit
	Check    Task = "check"    // hold each unit against the baseline
	Prove    Task = "prove"    // try an exported package
	Leave    Task = "leave"    // leave values and bytes for a worker of another version of the type
	Collect  Task = "collect"  // read those bytes
	Profile  Task = "profile"  // write the profiles of one unit
	Time     Task = "time"     // run one round of interleaved timing
)

// A Job is everything that one worker process does.
type Job struct {
	Task  Task
	Units []unit.Unit
	Input Input
	// Prefixed names the codecs whose batches are their messages, each behind its length.
	Prefixed []unit.Codec

	Round    int              // Time: which round this is; it varies the order
	TimeEach time.Duration    // Time: how long to spend on each unit
	PeakHeap uint64           // Time: as in an earlier [Event], or 0
	LiveHeap int64            // Time: the bytes to keep alive under load
	Paced    bool             // Time: whether each turn [Event.Waits]
	Known    map[string]Known // Time, Profile: by unit

	Lane                   int               // Verify: which of the processes that run side by side this is
	Keep                   map[string]string // Verify: by unit, where to leave its bytes
	Checking               Checking          // Check, Identify
	Types                  map[string]Usage  // by name, in a worker that has many
	Extraction             Extraction        // Extract
	Proving                Proving           // Prove
	Exchange               Exchange          // Leave, Collect
	CPUProfile, MemProfile string            // Profile: the files to write, or ""

	MaxMemory uint64 // the bytes at which the worker gives up, or 0

	Dir   string // where files are written
	Sync  bool   // whether writing a file waits for the disk
	Redis Redis
}

// Fold returns which half of the records a round takes if it has a dictionary: 0 or 1.
func (j Job) Fold() int { return j.Round % 2 }

// Known is what earlier jobs found out about a unit.
type Known struct {
	NeedsCopy bool
	Steady    []unit.Op // as in an earlier [Event]
	Baseline  bool      // whether it is to have a baseline's extra turns
	// Dictionary is that of [Verdict.Dictionaries] whose index is [Job.Fold].
	Dictionary []byte
}

// Redis says how to reach a server. It goes to a worker on standard input, so the
// password is on no command line.
type Redis struct {
	Addr     string // host:port, or a URL
	Password string
	DB       *int
	Prefix   string // of the run's keys
	Room     int64  // the bytes that the user says are free, or 0
}

// RedisKeys is the most keys that a run holds at once.
const RedisKeys = 256

// Input holds the parameters of a worker's source of records.
type Input struct {
	Count int
	Seed  uint64
	Path  string // the file that holds the records, if any
	// ReadWith, if set, is the codec whose bytes that file holds, as an [Extract] job left them.
	ReadWith unit.Codec
	// KeepBytes asks for the bytes that the records were read from too. It is set only if those are the user's own.
	KeepBytes bool
	// Values, if set, is a file of snapshots, whose values replace those of the records.
	Values string
}

// An Event is one line of a worker's answer.
type Event struct {
	Unit unit.Unit `json:",omitzero"`

	// Waits is set if the worker goes on only once it is sent [Proceed].
	Waits bool `json:",omitempty"`

	// At most one of these is set. With none, the worker is starting on Unit.
	Description *Description  `json:",omitempty"`
	Verdict     *Verdict      `json:",omitempty"`
	Timings     []Timing      `json:",omitempty"`
	Spent       time.Duration `json:",omitempty"` // with Timings: all that the unit's turns took
	Steady      []unit.Op     `json:",omitempty"` // with Timings: the operations that gain nothing from a warm-up
	ReferenceNS float64       `json:",omitempty"` // with Timings: what a fixed piece of work took in the same round
	PeakHeap    uint64        `json:",omitempty"` // after a round: the most bytes that its heap has spanned
	BadInput    string        `json:",omitempty"` // why the records can't be loaded
	Halt        string        `json:",omitempty"` // see [Halt]
	Done        bool          `json:",omitempty"` // the last event; a library may exit with status 0 too
}

// Proceed is the byte that ends a worker's wait.
const Proceed = '+'

// A Description says what a worker holds.
type Description struct {
	Records  int
	Bytes    int // that they take in memory
	Notes    []string
	Stored   Census       `json:",omitzero"`
	Unfilled []string     // the paths of the fields that are zero in every record
	Probes   []unit.Probe // those of a prober
	Go       string
	CPU      int // GOMAXPROCS
}

// A Verdict is the outcome of a unit's round trips, or of its check.
type Verdict struct {
	Err         string // the library's error or panic; nothing else is set with it
	Unsupported bool   // Err is about a value that the format can't express
	NotRun      bool   // Err says why a probe can't apply
	NeedsCopy   bool   // the decoder keeps or overwrites its input, so it gets a copy
	NoRoom      string // if Err is a [NoRoomError], that alone
	TimedOut    bool   // so it might go better another time
	Bytes       int64
	RawBytes    int64   // before compression, if that is known
	Retained    float64 // the bytes that a decoded record keeps alive
	RedisBytes  int64   // by the server's own count
	Findings    finding.List
	// Dictionaries has the one that each half of the records was compressed with.
	Dictionaries [][]byte `json:",omitempty"`

	// Each of these is set by one task.
	Identity   *Identity `json:",omitempty"`
	Comparison `json:",omitzero"`
	Proof      *Proof `json:",omitempty"`
}

// A Timing is the cost of one operation per record, over one round.
type Timing struct {
	Op         unit.Op
	NS         float64
	RawNS      float64 // before the corrections for a shared machine
	CPUNS      float64
	Allocs     float64
	AllocBytes float64
	GCShare    float64         // the collector's part of the cores' time, under load
	Latencies  []time.Duration `json:",omitempty"` // of each call, for the operations that keep them
}

// A NoRoomError is the refusal to write what would make a Redis server evict.
type NoRoomError struct{ Reason string }

func (e NoRoomError) Error() string { return "not written to Redis: " + e.Reason }

type halt struct{ error }

// Halt marks err, unless it is nil, as the machine's fault and not a library's. A
// full disk or a lost server ends the run instead of failing a row.
func Halt(err error) error {
	if err == nil {
		return nil
	}
	return halt{err}
}

// Halted returns the error that [Halt] marked in err, or nil.
func Halted(err error) error {
	if h, ok := errors.AsType[halt](err); ok {
		return h.error
	}
	return nil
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
