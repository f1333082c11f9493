// Package transcript compares one library between two builds, as when Go is upgraded.
//
// The two cannot be in one program, as package compat needs. But the same seed gives both the same inputs,
// so each can write down its outcomes, and those are compared.
package transcript

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/support/values/snapshot"
	"serbench/worker/check/compat"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/protocol"
)

// An Entry is the outcome of one call.
type Entry struct {
	// Key is the same for the same input.
	Key            string
	EdgeCase, Path string
	Step           finding.Step

	Bytes        []byte // that were written
	Value        any    // a snapshot of what was read
	Err, ErrType string
}

// Take returns what a codec does with the inputs, which were made with it.
func Take(c codec.Dynamic, inputs []*compat.Input) (entries []Entry) {
	count := map[string]int{}
	for _, in := range inputs {
		add := func(e Entry, input string, err error) {
			if e.Path = in.Path; err != nil {
				e.Bytes, e.Value, e.Err, e.ErrType = nil, nil, err.Error(), fmt.Sprintf("%T", err)
			}
			key := fmt.Sprint(e.Step, e.EdgeCase, in.Path, input)
			count[key]++
			e.Key = fmt.Sprint(key, " ", count[key])
			entries = append(entries, e)
		}
		read, writeErr := in.Outcome()
		if in.Value.IsValid() {
			add(Entry{Step: finding.Writing, EdgeCase: in.Name, Bytes: in.Data}, "", writeErr)
		}
		if writeErr != nil {
			continue
		}
		input := fmt.Sprintf("%.8x", sha256.Sum256(slices.Concat(in.Data, in.Onto)))
		add(Entry{Step: finding.Reading, EdgeCase: in.Name, Value: snapshotOf(c, read.Value)}, input, read.Err)
		if in.Onto == nil && c.API.NewDecoder != nil {
			read = compat.Read(c.Using(c.API.ThroughStreams(nil, func(codec.Decoder) {})), in.Data)
			add(Entry{Step: finding.Reading, EdgeCase: cmp.Or(in.Name, "an ordinary record") + " and a Decoder", Value: snapshotOf(c, read.Value)}, input, read.Err)
		}
	}
	return entries
}

// snapshotOf returns one as it is after a trip through a file.
func snapshotOf(c codec.Dynamic, v reflect.Value) (snap any) {
	if text, err := json.Marshal(snapshot.Take(c.Model, v)); err == nil {
		_ = json.Unmarshal(text, &snap) // it has just been written
	}
	return snap
}

// Compare returns how the later transcript differs from the earlier one.
func Compare(earlier, later []Entry) (v protocol.Verdict) {
	byKey := map[string]Entry{}
	for _, e := range earlier {
		byKey[e.Key] = e
	}
	var all compat.Tally
	for _, got := range later {
		want, isShared := byKey[got.Key]
		if !isShared {
			continue // its bytes were written differently, which another entry shows
		}
		if v.Compared++; want.Step == finding.Reading && want.Err == "" {
			v.Read++
		}
		if f, differs := difference(want, got); differs {
			all.Add(got.EdgeCase, 0, finding.List{f})
		}
	}
	v.Findings = all.Findings()
	return v
}

func difference(want, got Entry) (finding.Finding, bool) {
	f := finding.Finding{Step: got.Step, Path: cmp.Or(got.Path, values.WholeRecord), Cause: finding.Error}
	f.Was, f.Got = cmp.Or(want.Err, "no error"), cmp.Or(got.Err, "no error")
	switch {
	case want.Err != "" && got.Err != "":
		f.Kind, f.Cause, f.Was, f.Got = finding.ErrorType, strings.TrimPrefix(want.ErrType, "*"), want.ErrType, got.ErrType
		return f, want.ErrType != got.ErrType && strings.HasSuffix(want.ErrType, "Error") && !strings.HasPrefix(f.Cause, "fmt.")
	case got.Err != "":
		f.Kind = finding.Refusal
		return f, true
	case want.Err != "":
		f.Kind, f.Cause = finding.Lenient, finding.Accepted
		return f, true
	}
	wanted, found := want.Value, got.Value
	if got.Step == finding.Writing {
		if bytes.Equal(want.Bytes, got.Bytes) {
			return f, false
		}
		wanted, found = content(want.Bytes), content(got.Bytes)
	}
	if leaves := differ.Trees(wanted, found); len(leaves) > 0 {
		f.Kind, f.Cause = finding.Silent, "value"
		f.Was, f.Got = differ.Excerpts(fmt.Sprint(leaves[0].Want), fmt.Sprint(leaves[0].Got))
		return f, true
	}
	f.Kind, f.Cause = finding.OtherBytes, ""
	f.Was, f.Got = differ.Excerpts(string(want.Bytes), string(got.Bytes))
	return f, got.Step == finding.Writing
}

// content returns what a JSON text says, or the text itself if it is not JSON.
func content(data []byte) (v any) {
	dec := json.NewDecoder(bytes.NewReader(data))
	if dec.UseNumber(); dec.Decode(&v) != nil {
		return string(data)
	}
	return v
}
