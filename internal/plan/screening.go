package plan

import (
	"slices"

	"serbench/worker/unit"
)

// A run for advice has too many rows to verify and time them all. So it has a heat, of each codec
// alone in message mode, and then a final of the rest for those that could win.

// HasHeat reports whether some codecs are to be chosen for the final. Named ones are all in it.
func (p Plan) HasHeat() bool {
	return p.config.Weigh != nil && (p.config.AllCodecs || len(p.config.Codecs) == 0)
}

// FirstTasks returns those of the heat, or all if there is none. A table can't be in it, and
// goes straight to the final.
func (p Plan) FirstTasks() []Task {
	if !p.HasHeat() {
		return p.Tasks()
	}
	var tasks []Task
	for _, e := range p.Codecs {
		if !e.IsTable() {
			tasks = append(tasks, Task{e.Codec.Uncompressed().In(unit.Message), e})
		}
	}
	return append(tasks, slices.DeleteFunc(p.Tasks(), func(t Task) bool { return !t.Entry.IsTable() })...)
}

// FinalTasks returns the other tasks of some codecs, and of those that were named.
func (p Plan) FinalTasks(finalists []unit.Codec) []Task {
	first := p.FirstTasks()
	return slices.DeleteFunc(p.Tasks(), func(t Task) bool {
		isDone := slices.ContainsFunc(first, func(o Task) bool { return o.Unit == t.Unit })
		return isDone || !slices.Contains(finalists, t.Codec) && !p.named(t.Codec)
	})
}

// MayScreen reports whether a row may lose its later rounds, if it cannot win. One that was asked
// for may not. Nor may one of a workload's comparison, but a variant is no part of that, and
// is slow to time in a batch or through Redis.
func (p Plan) MayScreen(row unit.Choice, mode unit.Mode) bool {
	c := p.config
	if c.Weigh == nil {
		return !c.Named() && len(c.Modes) == 0 && c.Reuse == nil && mode != unit.Message && mode != unit.File && row.Codec.Variant != unit.Plain && !p.named(row.Codec)
	}
	return !p.named(row.Codec) || row.Compressed() && len(c.Compressions) == 0
}
