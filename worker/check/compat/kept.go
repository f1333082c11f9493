package compat

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/worker/protocol"
	"serbench/worker/restore"
)

// This file crosses codecs that can't be in one program, because they are for two versions
// of a type. The writer leaves its bytes with a snapshot of what it read back from them.

// Keep returns bytes along with what s reads from them.
func (s Side) Keep(data []byte) (protocol.Kept, error) {
	got := s.read(data)
	if got.err != nil {
		return protocol.Kept{}, got.err
	}
	return protocol.Kept{Data: data, Value: values.Snapshot(got.value)}, nil
}

// KeepValue is [Side.Keep] of what s writes for an addressable value.
func (s Side) KeepValue(v reflect.Value) (protocol.Kept, error) {
	data, err := s.Write(v.Addr())
	if err != nil {
		return protocol.Kept{}, err
	}
	return s.Keep(data)
}

// ReadKept returns the values that s's type still has, and that s loses, changes or refuses:
// the worst difference at each path.
func (s Side) ReadKept(kept []protocol.Kept, moved protocol.Renumbering) []protocol.Difference {
	c := &comparison{row: s, values: differ.Comparer{WithHidden: true}}
	if len(s.Tags) > 0 {
		c.values.Tag = s.Tags[0]
	}
	var all tally
	for _, k := range kept {
		c.in, c.found = &Input{}, nil
		// What the type has gained since is whatever s makes of it.
		want := s.read(k.Data)
		if want.err != nil {
			want = reading{value: reflect.New(s.Type).Elem()}
		}
		for _, m := range restore.Onto(want.value, k.Value, moved) {
			was, got := differ.Excerpts(fmt.Sprint(m.Was), "a "+m.Type.String())
			c.report(protocol.Difference{Step: protocol.Reading, Effect: protocol.Refusal, Path: m.Path, Kind: protocol.DoesNotFit, Was: was, Got: got})
		}
		c.readings(protocol.Reading, want, s.read(k.Data))
		for i, d := range c.found {
			if d.Effect == protocol.Silent && isMoved(d.Was, moved) {
				c.found[i].Kind = protocol.Renumbered
			}
		}
		all.add(c.in, c.found)
	}
	var found []protocol.Difference
	for _, d := range all.differences() {
		if !d.SameValue && !slices.ContainsFunc(found, func(o protocol.Difference) bool { return o.Path == d.Path }) {
			found = append(found, d)
		}
	}
	return found
}

// isMoved reports whether an example shows the new value of a constant.
func isMoved(example string, moved protocol.Renumbering) bool {
	for _, values := range moved {
		for _, now := range values {
			if example == now || example == strconv.Quote(now) {
				return true
			}
		}
	}
	return false
}
