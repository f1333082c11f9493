package catalog

import (
	"slices"

	"serbench/internal/emit"
	"serbench/internal/emit/proto"
	"serbench/worker/unit"
)

// A variant holds what sets one of a library's rows apart from the plain one. Each has the
// library's guard. If it has options and no emitter, its adapter is the package in support/adapter that is named for both,
// such as cborsafe.
type variant struct {
	name           unit.Variant
	options        string
	runs           Runs
	encodesAsPlain bool
	wroteAsPlain   bool
	configs        []string

	// These replace the plain row's, if it has generated code.
	emit       emit.Emitter
	refuseRoot Rule
	flavor     *proto.Flavor
}

// useNumber is the safe variant of a JSON library that rounds large numbers in an any.
func useNumber(options string) variant {
	return variant{name: unit.Safe, options: options, runs: IfItHelps, encodesAsPlain: true}
}

// guardOnly is the safe variant of a library that needs nothing but its guard.
func guardOnly() variant { return variant{name: unit.Safe} }

// compat is the variant that does as encoding/json does, json tags included.
func compat(options string) variant {
	return variant{name: unit.Compat, options: options, runs: IfItHelps}
}

// sorted is the variant that writes a map's keys in order.
func sorted(options string) variant {
	return variant{name: unit.Sorted, options: options, runs: OnRequest}
}

// withVariants returns the library's rows. The plain one must be verified first:
// a safe one may change the library's global state, as gob's does.
func (e Entry) withVariants() []Entry {
	rows := []Entry{e}
	for _, v := range e.variants {
		row := e.as(v.name, v.runs)
		row.Options = v.options
		row.Configs = v.configs
		row.WroteAsPlain = v.wroteAsPlain
		row.Guarded = e.Guard != ""
		row.Adapter.IsPlain = v.options == ""
		row.Adapter.Exported = ""
		switch {
		case row.Guarded && v.name == unit.Safe && e.Upkeep.Deprecated() == "":
			row.Runs = Always // advice can't do without its price
		case row.Adapter.IsPlain:
			row.Runs = OnRequest
		}
		row.Adapter.EncodesAsPlain = v.encodesAsPlain
		if v.name == unit.Compat && !e.ReadsJSONTags() {
			row.Tags = append(slices.Clip(e.Tags), "json")
		}
		if v.emit != nil {
			row.Adapter.Emit = v.emit
			row.RefuseRoot = v.refuseRoot
			row.flavor = v.flavor
		}
		rows = append(rows, row)
	}
	if !e.Adapter.NoReuse {
		reuse := e.as(unit.Reuse, OnRequest)
		reuse.Adapter.IsPlain = true
		reuse.Adapter.Native = false
		reuse.Adapter.Access = false
		rows = append(rows, reuse)
	}
	return rows
}

func (e Entry) as(v unit.Variant, runs Runs) Entry {
	e.Codec.Variant = v
	e.Label += ":" + string(v)
	e.Runs = runs
	e.FileComparison, e.Configs, e.Swap = nil, nil, nil
	return e
}
