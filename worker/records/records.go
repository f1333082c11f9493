// Package records supplies a worker with the values to measure.
package records

import (
	"math/rand/v2"
	"slices"

	"serbench/worker/protocol"
)

// A Source loads records. Every worker process calls it once.
type Source[T any] func(in protocol.Input) (Loaded[T], error)

// Loaded is what a [Source] found.
type Loaded[T any] struct {
	Records []T
	// Audit, if set, checks the records against where they came from, and
	// returns notes for the user. It is slow, so it runs once and not per round.
	Audit func() ([]string, error)
}

// FromFunc takes records from a function. If it returns more than were asked
// for, they are sampled.
func FromFunc[T any](f func(in protocol.Input) ([]T, error)) Source[T] {
	return func(in protocol.Input) (Loaded[T], error) {
		all, err := f(in)
		if err != nil || len(all) <= in.Count {
			return Loaded[T]{Records: all}, err
		}
		picked := rand.New(rand.NewPCG(in.Seed, 0)).Perm(len(all))[:in.Count]
		slices.Sort(picked)
		sample := make([]T, len(picked))
		for i, at := range picked {
			sample[i] = all[at]
		}
		return Loaded[T]{Records: sample}, nil
	}
}
