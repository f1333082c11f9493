package advise

import (
	"cmp"
	"fmt"
	"slices"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/unit"
)

// Options override what each use assumes. The zero value overrides nothing.
type Options struct {
	Bandwidth float64        // bytes per second
	Reads     *float64       // for each write
	Require   []result.Trait // empty but not nil to require nothing
	Uses      []string       // the only ones to advise on
}

// A use is a job that serializing does.
type use struct {
	name, about string
	modes       []unit.Mode // those that measure it, the best first
	reads       float64
	bandwidth   float64
	stores      bool // the bytes travel once to be stored, besides once for each read
	isCall      bool // a protobuf message then goes through gRPC
	inMemory    bool // so that the smallest candidate is of interest too
}

func uses() []use {
	const gigabit, disk = 125e6, 50e6
	return []use{
		{name: "rpc", about: "each record is sent on its own", modes: []unit.Mode{bench.Load, bench.Message}, reads: 1, bandwidth: gigabit, isCall: true},
		// A round trip to Redis costs every codec the same, and only adds noise.
		{
			name: "cache", about: "each record is stored once and read often", modes: []unit.Mode{bench.Load, bench.Message, bench.Redis},
			reads: 10, bandwidth: gigabit, stores: true, inMemory: true,
		},
		{
			name: "archive", about: "many records are stored together", modes: []unit.Mode{bench.File, bench.Batch, bench.RedisBatch},
			reads: 1, bandwidth: disk, stores: true,
		},
	}
}

// Uses returns their names.
func Uses() []string {
	var names []string
	for _, u := range uses() {
		names = append(names, u.name)
	}
	return names
}

// Modes returns the best mode for each of some uses, apart from load mode, which runs only on request.
func Modes(names []string) []unit.Mode {
	var modes []unit.Mode
	for _, u := range (Options{Uses: names}).uses() {
		modes = append(modes, u.modes[slices.IndexFunc(u.modes, func(m unit.Mode) bool { return !bench.IsUnderLoad(m) })])
	}
	return slices.Compact(modes)
}

// Check returns an error if a use is asked for that none of the modes measures.
func (o Options) Check(modes []unit.Mode) error {
	for _, u := range o.uses() {
		if o.Uses != nil && !slices.ContainsFunc(u.modes, func(mode unit.Mode) bool { return slices.Contains(modes, mode) }) {
			return fmt.Errorf("-for %s needs a run in -mode %s", u.name, printable.Either(printable.Strings(u.modes)))
		}
	}
	return nil
}

func (o Options) uses() []use {
	return slices.DeleteFunc(uses(), func(u use) bool { return o.Uses != nil && !slices.Contains(o.Uses, u.name) })
}

// assumed returns the advice for a use, before anything is decided.
func (u use) assumed(s result.Setting) result.Advice {
	return result.Advice{Use: u.name, Setting: s, Reads: u.reads, Bandwidth: u.bandwidth}
}

func (o Options) applyTo(a result.Advice) result.Advice {
	if a.Bandwidth = cmp.Or(o.Bandwidth, a.Bandwidth); o.Reads != nil {
		a.Reads = *o.Reads
	}
	if o.Require != nil {
		a.Require = o.Require
	}
	return a
}

func useOf(a result.Advice) use {
	for _, u := range uses() {
		if u.name == a.Use {
			return u
		}
	}
	return use{}
}

// About describes the advice's use in a clause.
func About(a result.Advice) string { return useOf(a).about }

// Stores returns how often a record's bytes travel apart from its reads.
func Stores(a result.Advice) float64 {
	if useOf(a).stores {
		return 1
	}
	return 0
}
