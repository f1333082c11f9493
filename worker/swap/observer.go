package swap

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"

	"serbench/support/values"
	"serbench/worker/check/compat"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/wireformat"
)

// An Observation is one call that a test made, and how each target differs on it.
type Observation struct {
	File string
	Line int
	Name string // of the type
	Type string // see [keyOf]
	Step finding.Step
	Data []byte
	// Findings holds, by target, the differences that remain with all its options on. One with a FixedBy is a
	// difference that this option removes.
	Findings map[string]finding.List `json:",omitempty"`
}

// These limit what is observed of one type at one place. Each level of a recursive type's methods repeats the
// levels below it, so the calls are limited too.
const (
	mostPerSite = 200
	mostCalls   = 50_000
)

// An observer repeats the calls of a module's tests with each target. The calls that a type's methods make
// meanwhile stay on encoding/json, and are observed at their own places.
type observer struct {
	targets map[string]Target

	mu           sync.Mutex
	out          *os.File
	seen         map[[sha256.Size]byte]bool
	count, calls map[string]int // by place and type: the different values, and all the calls
}

// Observe makes the board write an [Observation] of each call into a new file in a folder.
func (b *Board) Observe(dir string) {
	out, err := os.CreateTemp(dir, "*.jsonl")
	if err != nil {
		panic(err) // the test would otherwise pass as checked
	}
	b.observer = &observer{targets: b.Targets, out: out, seen: map[[sha256.Size]byte]bool{}, count: map[string]int{}, calls: map[string]int{}}
}

func (o *observer) writing(v any) {
	if o == nil || v == nil || !o.hasRoom(v) {
		return
	}
	// Only writing is compared, as the type may never be read.
	o.observe(v, finding.Writing, nil, func(api codec.API) codec.API {
		return codec.API{Marshal: func(any) ([]byte, error) { return api.Marshal(v) }, Unmarshal: func([]byte, any) error { return nil }}
	})
}

func (o *observer) reading(data []byte, target any) {
	if t := reflect.ValueOf(target); o == nil || t.Kind() != reflect.Pointer || t.IsNil() || !o.hasRoom(target) {
		return
	}
	o.observe(target, finding.Reading, data, func(api codec.API) codec.API {
		return codec.API{Unmarshal: func(data []byte, v any) error {
			reflect.ValueOf(v).Elem().Set(reflect.ValueOf(cloned(target)).Elem()) // with what the caller had put there
			return api.Unmarshal(data, v)
		}}
	})
}

// cloned returns a deep copy of v, or nil if it has a cycle.
func cloned(v any) any {
	if _, err := values.Footprint(&v); err != nil {
		return nil
	}
	return values.Clone(v)
}

// caller returns the place in the module from which the board was called.
func caller() (file string, line int) {
	pcs := make([]uintptr, 16)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)])
	for {
		frame, more := frames.Next()
		if !more || !strings.Contains(frame.Function, "/worker/swap.") && filepath.Base(frame.File) != ForwardingFile {
			return frame.File, frame.Line
		}
	}
}

// ForwardingFile is the name of the file in the module that calls the board.
const ForwardingFile = "serbench_forward.go"

func nameOf(t reflect.Type) string {
	if name, _, isAnonymous := strings.Cut(t.String(), "struct {"); isAnonymous {
		return name + "struct"
	}
	return t.String()
}

func siteOf(v any) string {
	file, line := caller()
	return fmt.Sprintf("%s:%d %T", file, line, v)
}

// hasRoom reports whether a call is still to be observed. A value with a cycle is not.
func (o *observer) hasRoom(v any) bool {
	site := siteOf(v)
	o.mu.Lock()
	o.calls[site]++
	isFull := o.count[site] >= mostPerSite || o.calls[site] > mostCalls
	o.mu.Unlock()
	if isFull {
		return false
	}
	_, err := values.Footprint(&v)
	return err == nil
}

// isNew reports whether a call has not been seen with these bytes. That also ends the recursion through a
// type's own methods.
func (o *observer) isNew(site string, data []byte) bool {
	key := sha256.Sum256(append([]byte(site), data...))
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.seen[key] {
		return false
	}
	o.seen[key] = true
	o.count[site]++
	return true
}

// observe compares one call. repeat turns a library into a codec that makes it.
func (o *observer) observe(v any, step finding.Step, data []byte, repeat func(codec.API) codec.API) {
	t := reflect.TypeOf(v)
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	baseline := codec.Dynamic{Type: t, Traits: protocol.Traits{Tags: []string{"json"}, Syntax: wireformat.JSON}}.Using(repeat(standard()))
	var inputs []*compat.Input
	if step == finding.Writing {
		inputs = compat.Records(baseline, reflect.MakeSlice(reflect.SliceOf(t), 1, 1))
		data = inputs[0].Data
	}
	if !o.isNew(siteOf(v), data) {
		return
	}
	if step == finding.Reading {
		inputs = compat.Sample(baseline, [][]byte{data})
	}
	found := Observation{Name: nameOf(values.Indirect(t)), Type: keyOf(values.Indirect(t)), Step: step, Data: data, Findings: map[string]finding.List{}}
	found.File, found.Line = caller()
	for name, target := range o.targets {
		f := &optionFinder{target, baseline, repeat, func(finding.Finding) bool { return true }, map[optionSet]*compat.Comparison{}}
		// The patch falls back to encoding/json where the library returns an error.
		remaining := f.differences(f.all(), inputs[0]).Where(func(f finding.Finding) bool { return f.Kind != finding.Refusal })
		found.Findings[name] = append(remaining, f.find(inputs)...)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := json.NewEncoder(o.out).Encode(found); err != nil {
		panic(err)
	}
}
