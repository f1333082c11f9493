// Package readback makes sure that what an exported package writes, it can read back.
//
// Reading every value back would more than double the cost of writing it. So the export tries its
// codec on each kind of unusual value, such as a nil element or a time before 1970, and records
// those that it mishandles as [Rules]. A value that has none of them is written as usual. One that
// has is read back and compared, and is an error if it differs.
package readback

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"serbench/support/guard"
)

// A Screen checks values of type T before they are written. It is safe for concurrent use.
type Screen[T any] struct {
	rules Rules
	// usual looks for what the codec changes silently. thorough also looks for what it refuses
	// by itself, and for what shows in its bytes, and is only used once that has happened.
	usual, thorough *plan
}

// New returns the screen for a codec.
func New[T any](r Rules) *Screen[T] {
	t, silent := reflect.TypeFor[T](), r.Changes
	if r.MarksText {
		silent &^= InvalidText
	}
	return &Screen[T]{r, newPlan(t, r, silent), newPlan(t, r, r.Changes|r.Refuses)}
}

// Encode returns what encode makes of v, unless decode would not give v back.
func (s *Screen[T]) Encode(v *T, encode func(*T) ([]byte, error), decode func([]byte, *T) error) ([]byte, error) {
	found, err := s.usual.inspect(reflect.ValueOf(v).Elem())
	if err != nil {
		return nil, err
	}
	data, err := protect(encode, v)
	if err != nil {
		return nil, s.explain(v, err)
	}
	if found == 0 && !s.rules.Always && (!s.rules.MarksText || !HasMarkedText(data)) {
		return data, nil
	}
	back := new(T)
	if err := decode(bytes.Clone(data), back); err != nil {
		return nil, s.unreadable(v, err)
	}
	if err := s.compare(v, back); err != nil {
		return nil, err
	}
	return data, nil
}

// EncodeAll is [Screen.Encode] for many records at once, as a batch or a file has them. Only the
// unusual ones are read back. They are written apart for that, with trial.
func (s *Screen[T]) EncodeAll(records []T, encode, trial func(*[]T) ([]byte, error), decode func([]byte, *[]T) error) ([]byte, error) {
	roundTrip := func(some []T) error {
		data, err := protect(trial, &some)
		if err != nil {
			return s.explain(&some[0], err)
		}
		var back []T
		if err = decode(bytes.Clone(data), &back); err == nil && len(back) != len(some) {
			err = fmt.Errorf("%d records become %d", len(some), len(back))
		}
		if err != nil {
			return s.unreadable(&some[0], err)
		}
		for i := 0; i < len(some) && err == nil; i++ {
			err = s.compare(&some[i], &back[i])
		}
		return err
	}
	if err := s.tryUnusual(records, s.usual, roundTrip); err != nil {
		return nil, err
	}
	data, err := protect(encode, &records)
	if err != nil || s.rules.MarksText && HasMarkedText(data) {
		if named := s.tryUnusual(records, s.thorough, roundTrip); named != nil {
			return nil, named
		}
	}
	return data, err
}

// tryUnusual gives roundTrip the records in which p finds something.
func (s *Screen[T]) tryUnusual(records []T, p *plan, roundTrip func([]T) error) error {
	if p.root == nil && !s.rules.Always {
		return nil
	}
	var unusual []T
	var numbers []int
	for i := range records {
		found, err := p.inspect(reflect.ValueOf(&records[i]).Elem())
		if err != nil {
			return fmt.Errorf("record %d: %w", i+1, err)
		}
		if found != 0 || s.rules.Always {
			unusual, numbers = append(unusual, records[i]), append(numbers, i+1)
		}
	}
	if unusual == nil {
		return nil
	}
	err := roundTrip(unusual)
	// Halving finds the first record at fault.
	for err != nil && len(unusual) > 1 {
		half := len(unusual) / 2
		if first := roundTrip(unusual[:half]); first != nil {
			unusual, err = unusual[:half], first
		} else if second := roundTrip(unusual[half:]); second != nil {
			unusual, numbers, err = unusual[half:], numbers[half:], second
		} else {
			return err // it takes records of both halves
		}
	}
	if err != nil {
		return fmt.Errorf("record %d: %w", numbers[0], err)
	}
	return nil
}

// protect returns an encoder's panic as an error, so that its cause can be named.
func protect[T any](encode func(*T) ([]byte, error), v *T) (data []byte, err error) {
	defer guard.Recover(&err)
	return encode(v)
}

// ErrLoss is in the error for a value that the codec accepts, and would not read back as it was.
var ErrLoss = errors.New("the value would not read back as it was written")

// No error quotes a value, because errors end up in logs.
func (s *Screen[T]) compare(was, got *T) error {
	losses := s.rules.Losses(reflect.ValueOf(was).Elem(), reflect.ValueOf(got).Elem())
	if len(losses) == 0 {
		return nil
	}
	changed := losses[0].Path
	places := slices.DeleteFunc(s.thorough.places(reflect.ValueOf(was).Elem()), func(place string) bool {
		outer, _, _ := strings.Cut(changed, "[") // a place has its indexes, and a change has none
		return !strings.Contains(place, outer)
	})
	return at(places, fmt.Errorf("%w: %s changes (%s)", ErrLoss, changed, losses[0].Kind))
}

func (s *Screen[T]) unreadable(v *T, err error) error {
	return s.explain(v, fmt.Errorf("%w: %w", ErrLoss, err))
}

// explain adds to err the places at which v has something that the codec is known to mishandle.
func (s *Screen[T]) explain(v *T, err error) error {
	return at(s.thorough.places(reflect.ValueOf(v).Elem()), err)
}

func at(places []string, err error) error {
	if len(places) == 0 {
		return err
	}
	return fmt.Errorf("%s: %w", strings.Join(places, ", and "), err)
}

// HasMarkedText reports whether JSON has invalid UTF-8, or the character that replaces it.
func HasMarkedText(data []byte) bool {
	return bytes.Contains(data, []byte(`\ufffd`)) || bytes.Contains(data, []byte("\ufffd")) || !utf8.Valid(data)
}
