// Package plan decides what a run consists of: which codecs, in which modes, with which
// compressors. It reads no file and starts no program, so every rule is tested at once.
package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"serbench/internal/catalog"
	"serbench/internal/input"
	"serbench/internal/printable"
	"serbench/worker/bench"
	"serbench/worker/unit"
)

// A Config is the codecs and modes that were asked for. Its zero value asks for the
// input's defaults.
type Config struct {
	Codecs       []unit.Codec
	AllCodecs    bool // all that need no request, besides Codecs
	Modes        []unit.Mode
	Compressions []unit.Compression
	Reuse        *bool // whether to add each library's reuse variant
	SkipRedis    bool
	// Baseline is what the team uses now. If it is given, it is added to the codecs.
	Baseline unit.Choice
	Sorted   bool // whether to add each library's variant that sorts maps
	// Weigh makes it a run for advice, in the modes that it names unless Modes is set. Every
	// codec is timed in message mode. Those that could win get the other modes, and compression.
	Weigh []unit.Mode
}

// Named reports whether the codecs were chosen by name.
func (c Config) Named() bool { return c.AllCodecs || len(c.Codecs) > 0 }

// An Error is a Config that asks for the impossible.
type Error struct{ Reason string }

func (e *Error) Error() string { return e.Reason }

// A Plan is the work of one run.
type Plan struct {
	Codecs []catalog.Entry // in the catalog's order
	Modes  []unit.Mode
	// The Baseline's codec is linked and checked against, though it may have no row.
	Baseline      unit.Choice
	BaselineEntry catalog.Entry

	config        Config
	compareFiles  bool
	compareSlices bool
}

// New returns the plan for an input with the given defaults.
func New(c Config, defaults input.Defaults, entries []catalog.Entry) (Plan, error) {
	p := Plan{Baseline: cmp.Or(c.Baseline, catalog.DefaultBaseline(defaults.Type)), Modes: c.Modes, config: c, compareFiles: defaults.CompareFiles}
	p.compareSlices = defaults.Advised != nil && slices.Equal(c.Weigh, defaults.Advised)
	p.BaselineEntry, _ = catalog.Find(entries, p.Baseline.Codec)
	if why := (Task{p.Baseline.In(bench.Message), p.BaselineEntry}).Refusal(); why != "" {
		return p, &Error{why}
	}
	if len(c.Modes) == 0 {
		p.Modes = defaults.Modes
		if c.Weigh != nil {
			p.Modes = c.Weigh
		}
	}
	if c.SkipRedis {
		p = p.WithoutRedis()
	}
	if len(p.Modes) == 0 {
		return p, &Error{"no mode is left: -skip-redis and check leave out the Redis modes"}
	}

	reuse := defaults.Reuse && !c.Named()
	if c.Reuse != nil {
		reuse = *c.Reuse
	}
	for _, e := range entries {
		_, hasPlain := catalog.Find(p.Codecs, e.Codec.Plain())
		hasLibrary := slices.ContainsFunc(p.Codecs, func(o catalog.Entry) bool { return o.Codec.Library == e.Codec.Library })
		if p.wants(e) || e.Codec.Variant == unit.Reuse && reuse && hasPlain || e.Codec.Variant == unit.Sorted && c.Sorted && hasLibrary {
			p.Codecs = append(p.Codecs, e)
		}
	}
	if err := p.fitModes(); err != nil {
		return p, err
	}
	p.Codecs = slices.DeleteFunc(p.Codecs, func(e catalog.Entry) bool { return !p.runs(e) })
	if len(c.Compressions) > 0 && !slices.ContainsFunc(c.Compressions, lacksDictionary) && !slices.ContainsFunc(p.Modes, bench.IsPerRecord) {
		return p, &Error{fmt.Sprintf("%s is for one record at a time, in -mode message or redis", c.Compressions[0])}
	}
	return p, nil
}

func lacksDictionary(c unit.Compression) bool { return !c.HasDictionary() }

func (p Plan) named(c unit.Codec) bool {
	return c == p.config.Baseline.Codec || slices.Contains(p.config.Codecs, c)
}

func (p Plan) wants(e catalog.Entry) bool {
	switch {
	case p.named(e.Codec):
		return true
	case e.Runs == catalog.OnRequest:
		return false
	case p.config.Named():
		return p.config.AllCodecs
	case p.config.Weigh != nil:
		return !e.IsTable() || e.Archive != nil
	}
	return !p.compareFiles || e.FileComparison != nil
}

func (p Plan) runs(e catalog.Entry) bool { return slices.ContainsFunc(p.Modes, e.Suits) }

// fitModes makes sure that every codec that was named has a mode to run in.
func (p *Plan) fitModes() error {
	for _, e := range p.Codecs {
		switch {
		case p.runs(e) || !p.named(e.Codec):
		case e.IsTable() && len(p.config.Modes) == 0:
			p.Modes = append(slices.Clip(p.Modes), bench.File) // the only one it has
		default:
			return &Error{fmt.Sprintf("%s does not run in -mode %s", e.Codec, strings.Join(printable.Strings(p.Modes), ","))}
		}
	}
	return nil
}

// HasMode reports whether one of the plan's modes is of some kind.
func (p Plan) HasMode(is func(bench.Spec) bool) bool {
	return slices.ContainsFunc(p.Modes, func(m unit.Mode) bool { return is(bench.SpecOf(m)) })
}

// UsesRedis reports whether the plan needs a server.
func (p Plan) UsesRedis() bool { return slices.ContainsFunc(p.Modes, bench.UsesRedis) }

// WithoutRedis returns the plan less its Redis modes.
func (p Plan) WithoutRedis() Plan {
	p.Modes = slices.DeleteFunc(slices.Clone(p.Modes), bench.UsesRedis)
	return p
}

// Without returns the plan less one codec.
func (p Plan) Without(c unit.Codec) Plan {
	p.Codecs = slices.DeleteFunc(slices.Clone(p.Codecs), func(e catalog.Entry) bool { return e.Codec == c })
	return p
}

// With returns the plan with another entry for one of its codecs.
func (p Plan) With(e catalog.Entry) Plan {
	p.Codecs = slices.Clone(p.Codecs)
	p.Codecs[slices.IndexFunc(p.Codecs, func(o catalog.Entry) bool { return o.Codec == e.Codec })] = e
	if e.Codec == p.Baseline.Codec {
		p.BaselineEntry = e
	}
	return p
}

// Linked returns the codecs that the worker has to have.
func (p Plan) Linked() []catalog.Entry {
	if _, hasRow := catalog.Find(p.Codecs, p.Baseline.Codec); hasRow {
		return p.Codecs
	}
	return append([]catalog.Entry{p.BaselineEntry}, p.Codecs...)
}

// OnTrial returns the variants that nobody asked for. Each stays only if it does better
// on the input than its plain codec.
func (p Plan) OnTrial() []unit.Codec {
	var codecs []unit.Codec
	for _, e := range p.Codecs {
		unasked := e.Runs == catalog.IfItHelps && !p.config.Named() || e.Codec.Variant == unit.Sorted
		if unasked && !p.named(e.Codec) {
			codecs = append(codecs, e.Codec)
		}
	}
	return codecs
}

// Probed returns the codecs to probe. A reuse variant would only repeat the plain one.
func (p Plan) Probed() []unit.Codec {
	var codecs []unit.Codec
	for _, e := range p.Codecs {
		if e.Codec == e.Codec.Wire() || !slices.Contains(codecs, e.Codec.Wire()) {
			codecs = append(codecs, e.Codec)
		}
	}
	return codecs
}
