package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"serbench/worker/bench/timer"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// modes lists them all, in the order in which they are shown. Each has a file of its own.
func modes[T any]() []mode[T] {
	return []mode[T]{messageMode[T](), batchMode[T](), fileMode[T](), redisMode[T](), redisBatchMode[T](), loadMode[T]()}
}

// A Spec is all that the rest of serbench knows about a mode.
type Spec struct {
	Name unit.Mode
	// About describes it in a few words, and Legend explains the figures in its table.
	About, Legend string
	// Encode is the operation that stores or sends records, and Decode the one that gets them back.
	Encode, Decode unit.Op
	// Partial lists its operations that are only a part of those.
	Partial []unit.Op

	PerRecord  bool // each record is encoded alone
	WritesFile bool
	UsesRedis  bool
	// UnderLoad is set if each codec has a process and all the cores to itself, and its times are not corrected.
	UnderLoad bool
	// ShowsTotal is set if its times are shown for all the records, and not for one.
	ShowsTotal bool
	// Stores, if set, is the mode whose bytes this one stores. They are verified once for both.
	Stores unit.Mode
	// TimedWith, if set, is the mode whose rounds this one shares.
	TimedWith unit.Mode

	Pace
}

// Encoding returns the mode that decides the bytes: [Spec.Stores], or else the mode itself.
func (s Spec) Encoding() unit.Mode {
	if s.Stores != "" {
		return s.Stores
	}
	return s.Name
}

// IsBatch reports whether all the records are encoded as one value.
func (s Spec) IsBatch() bool { return !s.PerRecord && !s.WritesFile }

// A Pace says how long a mode's rounds are, and how many it gets.
type Pace struct {
	// TimeEach is what a round spends on a codec, unless one pass over the records takes more.
	TimeEach time.Duration
	// Alone is the time within which the mode gets rounds beyond the fewest, if it is the only one.
	// Shared is that beside other modes. Brisk is that in a run for advice, and favours the modes that
	// advice is drawn from.
	Alone, Shared, Brisk time.Duration
	// FavoursBaseline is set if the baseline gets extra time slots, since its noise is in every ratio.
	FavoursBaseline bool
}

// A mode is a Spec with its implementation.
type mode[T any] struct {
	Spec
	// prove sends all the records through a unit and back. It is nil if the mode has [Spec.Stores].
	prove func(b *Bench[T], u unit.Unit) (proof, error)
	// store, if set, takes the proven bytes to where the mode keeps them, and adds to the verdict.
	store func(b *Bench[T], u unit.Unit, p *proof) error
	// choose, if set, picks the records that stand for all in one round.
	choose func(records []T, rng *rand.Rand) (selection[T], error)
	// ops returns the function that gives a unit's operations for one time slot.
	ops func(b *Bench[T], u unit.Unit) (func(load[T]) []timer.Op, error)
	// alone, if set, times a unit that has the process to itself, in place of package timer.
	alone func(b *Bench[T], u unit.Unit) error
	// timings, if set, makes the timings of each mode from what the operations took.
	timings func(o timer.Outcome) map[unit.Mode][]protocol.Timing
}

func modeOf[T any](name unit.Mode) (mode[T], error) {
	for _, m := range modes[T]() {
		if m.Name == name {
			return m, nil
		}
	}
	return mode[T]{}, protocol.Halt(fmt.Errorf("the worker has no mode %q", name))
}

var specs = sync.OnceValue(func() (all []Spec) {
	for _, m := range modes[struct{}]() {
		all = append(all, m.Spec)
	}
	return all
})

// Modes returns the names of them all, in the order in which they are shown.
func Modes() (names []unit.Mode) {
	for _, s := range specs() {
		names = append(names, s.Name)
	}
	return names
}

// SpecOf returns that of one of the [Modes]. Flags and saved results are checked against those when they
// are read, so any other name is a bug.
func SpecOf(name unit.Mode) Spec {
	i := slices.IndexFunc(specs(), func(s Spec) bool { return s.Name == name })
	if i < 0 {
		panic(fmt.Sprintf("unknown mode %q", name))
	}
	return specs()[i]
}

// IsUnderLoad reports whether a mode has [Spec.UnderLoad].
func IsUnderLoad(name unit.Mode) bool { return SpecOf(name).UnderLoad }

// IsPerRecord reports whether a mode encodes each record alone.
func IsPerRecord(name unit.Mode) bool { return SpecOf(name).PerRecord }

// UsesRedis reports whether a mode needs a server.
func UsesRedis(name unit.Mode) bool { return SpecOf(name).UsesRedis }
