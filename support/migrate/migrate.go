// Package migrate lets a program move its stored values from one format to another while it runs.
//
// During a rolling deploy, old and new binaries share the same store. So the new binary reads both formats
// and writes the old one, until a switch says that every reader has been replaced.
package migrate

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"sync/atomic"
	"unsafe"

	"serbench/support/guard"
	"serbench/support/values"
	"serbench/support/values/differ"
)

// A Rollout is the state of one migration. It is safe for concurrent use, and its zero value writes the old format.
type Rollout struct {
	WritesNew atomic.Bool
	shadow    atomic.Pointer[shadow]
	_         [cacheLine]byte
	old, new  counter
}

const cacheLine = 128

// A counter is spread over cache lines, so that cores which read at once seldom wait for each other.
type counter [64]struct {
	atomic.Uint64
	_ [cacheLine - 8]byte
}

// count adds a read that ended in err, if that is nil, and returns err.
func (c *counter) count(err error) error {
	if err == nil {
		// Each goroutine has a stack of its own, so an address there picks a line at no cost.
		var here byte
		stack := uint64(uintptr(unsafe.Pointer(&here)) >> 13)
		c[stack*0x9e3779b97f4a7c15>>56%uint64(len(c))].Add(1)
	}
	return err
}

func (c *counter) total() (n uint64) {
	for i := range c {
		n += c[i].Load()
	}
	return n
}

// Counts are numbers of successful reads.
type Counts struct{ Old, New uint64 }

// Reads returns those since the program started.
func (r *Rollout) Reads() Counts { return Counts{r.old.total(), r.new.total()} }

// CountNew counts a read of the new format that ended in err, and returns err.
func (r *Rollout) CountNew(err error) error { return r.new.count(err) }

// A Difference is one way in which a value would read back otherwise in the new format than in the old one.
// It has no part of the value, apart from any that a library has put in Err.
type Difference struct {
	Path  string // the field, as in Lines[].SKU
	Kind  string // such as time-precision or empty-to-nil
	Lossy bool   // if not, only the Go form differs
	Err   error  // set, with the kind "error", if the new format cannot carry the value at all
}

type shadow struct {
	share  float64
	report func(Difference)
}

// Shadow has a share of the values that pass through the old format sent through the new one too.
func (r *Rollout) Shadow(share float64, report func(Difference)) {
	if share > 0 && report != nil {
		r.shadow.Store(&shadow{share, report})
	} else {
		r.shadow.Store(nil)
	}
}

// sampled returns where to report if this call is to be shadowed, or else nil.
func (r *Rollout) sampled() func(Difference) {
	if s := r.shadow.Load(); s != nil && rand.Float64() < s.share {
		return s.report
	}
	return nil
}

// A Codec is one format's functions for values of type T.
type Codec[T any] struct {
	Marshal   func(v *T) ([]byte, error)
	Unmarshal func(data []byte, v *T) error
}

func (c Codec[T]) roundTrip(v *T) (back *T, err error) {
	defer guard.Recover(&err)
	data, err := c.Marshal(v)
	if err != nil {
		return nil, err
	}
	back = new(T)
	return back, c.Unmarshal(bytes.Clone(data), back)
}

// A Migration carries values of type T in the old format, while a [Rollout] is under way.
type Migration[T any] struct {
	*Rollout
	Signature *Signature
	Model     values.Model
	// Old is zero if that format has no such values. New is only for the shadow.
	Old, New Codec[T]
}

var errNoOld = errors.New("the old format has no batches, so they can be used only after WriteNewFormat(true)")

// WriteOld encodes v in the old format.
func (m *Migration[T]) WriteOld(v *T) ([]byte, error) {
	if m.Old.Marshal == nil {
		return nil, errNoOld
	}
	data, err := m.Old.Marshal(v)
	if err != nil {
		return nil, err
	}
	if _, isNew := m.Signature.Cut(data); isNew {
		return nil, ErrAmbiguous
	}
	if report := m.sampled(); report != nil {
		if was := new(T); m.Old.Unmarshal(data, was) == nil {
			m.compare(v, was, report)
		}
	}
	return data, nil
}

// ReadOld decodes data, which is in the old format, into v.
func (m *Migration[T]) ReadOld(data []byte, v *T) error {
	if m.Old.Unmarshal == nil {
		return ErrOtherFormat
	}
	if err := m.old.count(m.Old.Unmarshal(data, v)); err != nil {
		return err
	}
	if report := m.sampled(); report != nil {
		m.compare(v, v, report)
	}
	return nil
}

// compare reports how v comes back from the new format, where the old one gives was.
func (m *Migration[T]) compare(v, was *T, report func(Difference)) {
	changes, err := m.changes(v, was)
	if err != nil {
		report(Difference{Path: values.WholeRecord, Kind: "error", Lossy: true, Err: err})
	}
	for _, c := range changes {
		report(Difference{Path: c.Path, Kind: c.Kind, Lossy: c.Lossy})
	}
}

func (m *Migration[T]) changes(v, was *T) (_ []differ.Change, err error) {
	defer guard.Recover(&err)
	got, err := m.New.roundTrip(v)
	if err != nil {
		return nil, err
	}
	c := differ.Comparer{Model: m.Model, WithHidden: true}
	c.Values(reflect.ValueOf(was).Elem(), reflect.ValueOf(got).Elem())
	return c.Changes(), nil
}
