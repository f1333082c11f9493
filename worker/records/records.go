// Package records supplies a worker with the values to measure: from a sample, from a function of the
// user's, or made up by package fake.
//
// A worker can die, so every process loads its records anew, and a source must give the same ones each time.
// Packages variation and scrub derive other records from them.
package records

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"serbench/support/values"
	"serbench/worker/panics"
	"serbench/worker/protocol"
)

// A Source loads records. Every worker process calls it once.
type Source[T any] func(in protocol.Input) (Loaded[T], error)

// Loaded is what a [Source] found.
type Loaded[T any] struct {
	Records []T
	Model   values.Model
	// JSON holds the texts that they were read from, if those were asked for.
	JSON [][]byte
	// Stored holds the baseline's bytes that they were read from, if those were asked for.
	Stored [][]byte
	// Audit, if set, checks the records against where they came from, and
	// returns notes for the user. It is slow, so it runs once and not per round.
	Audit func() ([]string, error)
}

// Load calls the source. If it has more records than were asked for, they are sampled.
func (s Source[T]) Load(in protocol.Input) (Loaded[T], error) {
	loaded, err := s(in)
	if all := loaded.Records; err == nil && len(all) > in.Count {
		picked := rand.New(rand.NewPCG(in.Seed, 0)).Perm(len(all))[:in.Count]
		slices.Sort(picked)
		loaded.Records = make([]T, len(picked))
		for i, at := range picked {
			loaded.Records[i] = all[at]
		}
	}
	return loaded, err
}

// None is the source for records that the baseline reads from stored bytes; see package stored.
func None[T any](protocol.Input) (Loaded[T], error) { return Loaded[T]{}, nil }

// FromFunc takes records from the function with the given name.
func FromFunc[T any](name string, f func(in protocol.Input) ([]T, error)) Source[T] {
	return func(in protocol.Input) (loaded Loaded[T], err error) {
		if err := panics.Catch(func() error { loaded.Records, err = f(in); return err }); err != nil {
			return loaded, fmt.Errorf("%s: %w", name, err)
		}
		return loaded, nil
	}
}

// Values, Pointers, Value and Pointer adapt what a user's function may return.

// Values returns all.
func Values[T any](all []T) ([]T, error) { return all, nil }

// Pointers returns what all point to.
func Pointers[T any](all []*T) ([]T, error) {
	records := make([]T, len(all))
	for i, p := range all {
		if p == nil {
			return nil, fmt.Errorf("record %d is nil", i+1)
		}
		records[i] = *p
	}
	return records, nil
}

// Value returns v alone.
func Value[T any](v T) ([]T, error) { return []T{v}, nil }

// Pointer returns *p alone.
func Pointer[T any](p *T) ([]T, error) { return Pointers([]*T{p}) }

// Footprints weighs each record. It refuses cyclic ones, which would send most libraries into
// endless recursion.
func Footprints[T any](records []T) ([]int, error) {
	sizes := make([]int, len(records))
	for i := range records {
		var err error
		if sizes[i], err = values.Footprint(&records[i]); err != nil {
			return nil, fmt.Errorf("record %d: %w", i+1, err)
		}
	}
	return sizes, nil
}
