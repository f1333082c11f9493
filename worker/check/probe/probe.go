// Package probe finds out what a library does to awkward values by trying them.
// The probes' types take the same path as a user's type, so libraries with generated
// code are probed through generated code.
package probe

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/worker/check/roundtrip"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A Case is one value to try.
type Case struct {
	Name  unit.Probe
	Value any // a pointer to an exported struct type of the cases' package
	// Check is what to find out. If nil, it is whether Value comes back the same.
	Check func(t Trial) (protocol.Verdict, error)
}

// A Library is one library, with an adapter for each type that it can express.
type Library struct {
	Tag      string
	Adapters []codec.Dynamic
	Refusals map[string]string // by type name: why there is no adapter
	// IsOwn is set for a codec of the user's, which may know only the user's type.
	IsOwn bool
}

// Main serves one job with the given libraries, which are keyed by name, and exits.
func Main(cases []Case, libraries map[string]Library) {
	protocol.Serve(func(job protocol.Job, send func(protocol.Event)) error {
		if job.Task == protocol.Describe {
			d := protocol.Self()
			for _, c := range cases {
				d.Probes = append(d.Probes, c.Name)
			}
			send(protocol.Event{Description: d})
			return nil
		}
		for _, u := range job.Units {
			send(protocol.Event{Unit: u})
			send(protocol.Event{Unit: u, Verdict: new(try(cases, u.Probe, libraries[u.Codec.String()]))})
		}
		return nil
	})
}

// try runs a case, if it can apply to the library.
func try(cases []Case, name unit.Probe, library Library) protocol.Verdict {
	find := func(name unit.Probe) Case {
		return cases[slices.IndexFunc(cases, func(c Case) bool { return c.Name == name })]
	}
	c := find(name)
	if !library.IsOwn {
		return c.Run(library)
	}
	if plainest := (Case{Value: find(unit.FieldAdded).Value}).Run(library); plainest.Err != "" {
		return protocol.Verdict{NotRun: true, Err: "it takes only your type"}
	}
	if valid := (Case{Value: c.Value}); slices.Contains(unit.HostileProbes(), name) && valid.Run(library).Err != "" {
		return protocol.Verdict{NotRun: true, Err: "it cannot carry the value whose bytes would be damaged"}
	}
	return c.Run(library)
}

// Run tries the case on one library.
func (c Case) Run(library Library) (verdict protocol.Verdict) {
	check := c.Check
	if check == nil {
		check = Trial.RoundTrip
	}
	if err := panics.Catch(func() (err error) { verdict, err = check(Trial{library, c.Value}); return err }); err != nil {
		return roundtrip.Failure(err)
	}
	return verdict
}

// A Trial is one value and one library.
type Trial struct {
	library Library
	value   any
}

func (t Trial) adapter(v any) (codec.Dynamic, error) {
	for _, a := range t.library.Adapters {
		if a.Type == reflect.TypeOf(v).Elem() {
			return a, nil
		}
	}
	return codec.Dynamic{}, refusal(t.library.Refusals[reflect.TypeOf(v).Elem().Name()])
}

type refusal string

func (r refusal) Error() string { return string(r) }
func (refusal) Unwrap() error   { return errors.ErrUnsupported }

// Encode returns the bytes of a copy of the value.
func (t Trial) Encode() ([]byte, error) {
	a, err := t.adapter(t.value)
	if err != nil {
		return nil, err
	}
	data, err := a.Marshal(values.Clone(t.value))
	if err != nil {
		return nil, fmt.Errorf("encode: %w", err)
	}
	return data, nil
}

// Decode reads data into a new value of the type that like points to.
func (t Trial) Decode(data []byte, like any) (any, error) {
	a, err := t.adapter(like)
	if err != nil {
		return nil, err
	}
	got := reflect.New(a.Type).Interface()
	if err := a.Unmarshal(data, got); err != nil {
		return nil, fmt.Errorf("decode: %w", err)
	}
	return got, nil
}

func (t Trial) compare(want, got any, size int) protocol.Verdict {
	c := differ.Comparer{Tag: t.library.Tag}
	c.Values(reflect.ValueOf(want).Elem(), reflect.ValueOf(got).Elem())
	return protocol.Verdict{Bytes: int64(size), Findings: finding.OfChanges(c.Changes())}
}

// RoundTrip finds out whether the value comes back the same.
func (t Trial) RoundTrip() (protocol.Verdict, error) { return t.readAs(t.value, func([]byte) {}) }

// readAs decodes the value's bytes as want's type, lets after at the bytes, and
// compares the outcome with want.
func (t Trial) readAs(want any, after func(data []byte)) (protocol.Verdict, error) {
	data, err := t.Encode()
	if err != nil {
		return protocol.Verdict{}, err
	}
	got, err := t.Decode(data, want)
	if err != nil {
		return protocol.Verdict{}, err
	}
	after(data)
	return t.compare(want, got, len(data)), nil
}

// Unaliased finds out whether the value survives a reuse of the input buffer.
func (t Trial) Unaliased() (protocol.Verdict, error) { return t.readAs(t.value, roundtrip.Scramble) }

// InTokyo is a round trip on a host whose local time is nine hours from UTC.
func (t Trial) InTokyo() (protocol.Verdict, error) {
	defer func(local *time.Location) { time.Local = local }(time.Local)
	time.Local = time.FixedZone("JST", 9*60*60)
	return t.RoundTrip()
}

// Deterministic finds out whether equal values always give equal bytes.
func (t Trial) Deterministic() (protocol.Verdict, error) {
	first, err := t.Encode()
	for i := 0; i < 200 && err == nil; i++ {
		var again []byte
		if again, err = t.Encode(); err == nil && !slices.Equal(first, again) {
			found := finding.Finding{Kind: finding.NotDeterministic, Example: finding.Example{Was: "one value", Got: "several encodings"}}
			return protocol.Verdict{Findings: finding.List{found}}, nil
		}
	}
	return protocol.Verdict{}, err
}

// ReadAs returns a check of whether the value's bytes can be read as want, which is
// of another version of its type.
func ReadAs(want any) func(Trial) (protocol.Verdict, error) {
	return func(t Trial) (protocol.Verdict, error) { return t.readAs(want, func([]byte) {}) }
}
