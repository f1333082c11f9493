package probe

import (
	"bytes"
	"errors"
	"fmt"
	"runtime/debug"

	"serbench/worker/check/hostile"
	"serbench/worker/panics"
	"serbench/worker/protocol"
)

// These probes find the decoders that a few bytes could kill, beyond recover. An error
// is the right answer, and a panic will do, since an exported package recovers from it.

// decodeHostile returns an error if decoding takes memory out of proportion to data.
func (t Trial) decodeHostile(data []byte) (accepted bool, err error) {
	allocated := hostile.Allocated(func() {
		accepted = panics.Catch(func() error { _, err := t.Decode(bytes.Clone(data), t.value); return err }) == nil
	})
	if allocated > hostile.Allowance(len(data)) {
		return accepted, errors.New("a few damaged bytes make it allocate without bound")
	}
	return accepted, nil
}

// FalseLengths finds out whether the decoder believes a length that its input can't back.
func (t Trial) FalseLengths() (protocol.Verdict, error) {
	const positions = 100
	valid, err := t.Encode()
	if err != nil {
		return protocol.Verdict{}, err
	}
	for data := range hostile.Lengths(valid, positions) {
		if _, err := t.decodeHostile(data); err != nil {
			return protocol.Verdict{}, err
		}
	}
	return protocol.Verdict{}, nil
}

// SharedOffsets finds out whether the decoder builds a value once for every way to it.
// The value is a struct whose first two fields point to its own type.
func (t Trial) SharedOffsets() (protocol.Verdict, error) {
	_, err := t.decodeHostile(hostile.SharedTables(22))
	return protocol.Verdict{}, err
}

var errNoDeepBytes = errors.New("serbench cannot make deeply nested bytes in its format")

// EndlessNesting returns a check of whether anything limits the decoder's stack. chain
// makes a value of the case's type.
func EndlessNesting(chain func(depth int) any) func(Trial) (protocol.Verdict, error) {
	// This is past every library's limit. Filling the stack would take seconds.
	const depth = 70_000
	return func(t Trial) (protocol.Verdict, error) {
		data, err := hostile.Deep(func(levels int) ([]byte, error) {
			if t.library.IsOwn && levels == depth { // an encoder that indents would need gigabytes
				return nil, errNoDeepBytes
			}
			return Trial{t.library, chain(levels)}.Encode()
		}, depth)
		switch {
		case errors.Is(err, errNoDeepBytes):
			return protocol.Verdict{NotRun: true, Err: err.Error()}, nil
		case errors.Is(err, errors.ErrUnsupported):
			return protocol.Verdict{}, nil // it can't be given a type that nests
		case err != nil:
			return protocol.Verdict{}, err
		}
		accepted, err := t.decodeHostile(data)
		if accepted {
			err = fmt.Errorf("it follows %d levels of nesting, so more would overflow its stack", depth)
		}
		if err == nil {
			err = t.skipDeep()
		}
		return protocol.Verdict{}, err
	}
}

// skipDeep dies if the decoder skips a field by recursion. To skip any depth in a loop does no
// harm, so only the stack can tell.
func (t Trial) skipDeep() error {
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 20))
	for data := range hostile.Skipped(2_000_000) {
		if _, err := t.decodeHostile(data); err != nil {
			return err
		}
	}
	return nil
}
