package run

import (
	"cmp"
	"slices"
	"time"

	"serbench/internal/advise"
	"serbench/internal/input"
	"serbench/internal/input/sample"
	"serbench/internal/measure"
	"serbench/internal/plan"
	"serbench/worker/protocol"
)

// A Config says what one run is to do. Where a number is 0, the run chooses.
type Config struct {
	Source Source
	Plan   plan.Config
	Advice advise.Options

	Timed  bool          // if not, the rows are only verified and probed
	Probed bool          // whether the libraries are put through the probes
	CPUs   []int         // each GOMAXPROCS to time with; none for Go's own
	Rounds int           // for each setting
	Budget time.Duration // in all, for a row that compresses or writes a file

	Timeout  time.Duration // for which a row may be silent
	MemoryGB float64       // that a row may take

	LiveHeap int64 // in bytes, for load mode

	Fsync bool
	Redis protocol.Redis // with no Addr, a private server
	// NeedsRedis makes it an error, and not a note, that there is no server to start.
	NeedsRedis bool

	Folders                     Folders
	Command                     string // that repeats the run, for its document
	Args, DataArgs, BaselineArg string // as in [result.Input]
}

// A Source says where a run's type and records come from.
type Source struct {
	Spec     input.Spec
	Counts   []int // of records, ascending; none for the input's own
	Seed     uint64
	Records  string // the path to them in a JSON envelope
	Encoding string // of a sample's text
	Table    sample.Table
	NotEnums []string // the names of types whose constants may change their values
	// These are as in [input.Options].
	AsStruct bool
	Baseline string
}

func (s Source) counts() []int {
	if len(s.Counts) == 0 {
		return s.Spec.Counts
	}
	return s.Counts
}

func (s Source) mostRecords() int { return slices.Max(s.counts()) }

// Folders are where a run writes. Any may be "".
type Folders struct {
	Files      string // those of file mode; by default the temporary folder
	Keep       string // the generated module and the encoded bytes
	CPUProfile string
	MemProfile string
	// Output is where the caller will save the document. It is checked with the others,
	// so that a fault in it costs no wait.
	Output string
}

// Limits returns a worker's limits, which by default grow with the input.
func (c Config) Limits() measure.Limits {
	steps := c.Source.mostRecords() / 100_000
	return measure.Limits{
		Timeout: cmp.Or(c.Timeout, time.Duration(1+steps)*time.Minute),
		Memory:  uint64(1e9 * cmp.Or(c.MemoryGB, float64(4+2*steps))),
	}
}
