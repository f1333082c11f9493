// Package records supplies a worker with the values to measure.
package records

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"serbench/worker/panics"
	"serbench/worker/protocol"
)

// A Source loads records. Every worker process calls it once.
type Source[T any] func(in protocol.Input) (Loaded[T], error)

// Loaded is what a [Source] found.
type Loaded[T any] struct {
	Records []T
	// JSON holds the texts that they were read from, if those were asked for.
	JSON [][]byte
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
	values := make([]T, len(all))
	for i, p := range all {
		if p == nil {
			return nil, fmt.Errorf("record %d is nil", i+1)
		}
		values[i] = *p
	}
	return values, nil
}

// Value returns v alone.
func Value[T any](v T) ([]T, error) { return []T{v}, nil }

// Pointer returns *p alone.
func Pointer[T any](p *T) ([]T, error) { return Pointers([]*T{p}) }
