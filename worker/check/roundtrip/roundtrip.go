// Package roundtrip sends records through a codec, and finds what does not come back as it was.
//
// It runs before any timing, since a library that drops a field would otherwise look fast. The library only
// ever sees copies, and its input is scrambled after each decode, so neither changing the original nor
// keeping a reference to the bytes can go unnoticed.
package roundtrip

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/panics"
	"serbench/worker/protocol"
)

// errInput is a decoder's misuse of the bytes that it was lent.
var errInput = errors.New("the decoder overwrote its input")

// Judge returns the changes that attempt finds with a copy of the Comparer blank.
//
// A decoder that keeps or overwrites its input would be timed on an easier job than
// the others. It shows as losses once the input is reused, so after any loss there
// is a second attempt, in which the decoder must be given a copy. If that goes
// better, the codec needs the copy.
func Judge(blank differ.Comparer, attempt func(cmp *differ.Comparer, copying bool) error) (protocol.Verdict, error) {
	first := new(blank)
	err := attempt(first, false)
	if overwrote := errors.Is(err, errInput); overwrote || err == nil && first.Losses() > 0 {
		second := new(blank)
		if err = attempt(second, true); overwrote || second.Losses() < first.Losses() {
			return protocol.Verdict{Findings: finding.OfChanges(second.Changes()), NeedsCopy: true}, err
		}
	}
	return protocol.Verdict{Findings: finding.OfChanges(first.Changes())}, err
}

// Access returns an error if reading one field of each record goes wrong where, by
// the verdict v, decoding them did not. field is its path of Go names.
func Access[T any](v protocol.Verdict, read func() (reflect.Value, error), records []T, field []string) error {
	path := strings.Join(field, ".")
	err := panics.Catch(func() error {
		got, err := read()
		if err != nil {
			return err
		}
		if got.Len() != len(records) {
			return fmt.Errorf("%d values for %d records", got.Len(), len(records))
		}
		var cmp differ.Comparer
		for i := range records {
			want := reflect.ValueOf(&records[i]).Elem()
			for _, name := range field {
				want = want.FieldByName(name)
			}
			cmp.Values(want, got.Index(i))
		}
		if cmp.Losses() > 0 && !slices.Contains(v.Findings.Of(finding.Loss).Paths(), path) {
			return fmt.Errorf("read %s for %s", cmp.Changes()[0].Got, cmp.Changes()[0].Was)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("access to %s: %w", path, err)
	}
	return nil
}

// Failure is the verdict on a unit that ended in err.
func Failure(err error) protocol.Verdict {
	v := protocol.Verdict{Err: err.Error(), Unsupported: errors.Is(err, errors.ErrUnsupported)}
	if noRoom, ok := errors.AsType[protocol.NoRoomError](err); ok {
		v.NoRoom = noRoom.Error()
	}
	return v
}

// Run sends each of originals through c, passes it to compare with what came
// back, and returns the encodings. The library only ever sees copies, so originals
// stay fit to compare against.
func Run[T any](c codec.Codec[T], originals []T, compare func(was, got *T)) ([][]byte, error) {
	fail := func(i int, step string, err error) ([][]byte, error) {
		if len(originals) > 1 {
			step = fmt.Sprintf("%s record %d", step, i+1)
		}
		return nil, fmt.Errorf("%s: %w", step, err)
	}

	// All are encoded before any is decoded: bytes that the library went on
	// using for the next record are then found damaged.
	encoded, marshal := make([][]byte, len(originals)), c.Owning()
	for i := range originals {
		v := values.Clone(originals[i])
		if err := panics.Catch(func() (err error) { encoded[i], err = marshal(&v); return err }); err != nil {
			return fail(i, "encode", err)
		}
	}

	var input []byte
	var got T
	for i, data := range encoded {
		c.Clear(&got) // so a variant that recycles is seen if it leaves something of the last record
		input = append(input[:0], data...)
		if err := panics.Catch(func() error { return c.Unmarshal(input, &got) }); err != nil {
			return fail(i, "decode", err)
		}
		if !bytes.Equal(input, data) {
			return fail(i, "decode", errInput)
		}
		Scramble(input)
		compare(&originals[i], &got)
	}
	return encoded, nil
}

// Scramble changes every byte of data.
func Scramble(data []byte) {
	for i := range data {
		data[i] ^= 0x15
	}
}
