package plan

import (
	"slices"

	"serbench/internal/catalog"
	"serbench/worker/bench"
	"serbench/worker/unit"
)

// A run for advice has too many combinations to verify and time them all. So it first screens each codec
// alone in message mode. Only the finalists, which could win, get the other modes and compression.

// Screens reports whether finalists are to be chosen. Codecs that were named are all finalists.
func (p Plan) Screens() bool {
	return p.config.Weigh != nil && (p.config.AllCodecs || len(p.config.Codecs) == 0)
}

// FirstTasks returns those of the screening, or all if there is none. A columnar format has no
// message mode, so it is always a finalist.
func (p Plan) FirstTasks() []Task {
	if !p.Screens() {
		return p.Tasks()
	}
	var tasks []Task
	for _, e := range p.Codecs {
		if !e.IsTable() {
			tasks = append(tasks, Task{e.Codec.Uncompressed().In(bench.Message), e})
		}
	}
	return append(tasks, slices.DeleteFunc(p.Tasks(), func(t Task) bool { return !t.Entry.IsTable() })...)
}

// FinalTasks returns the other tasks of some codecs, and those that were asked for.
func (p Plan) FinalTasks(finalists []unit.Codec) []Task {
	first := p.FirstTasks()
	return slices.DeleteFunc(p.Tasks(), func(t Task) bool {
		isDone := slices.ContainsFunc(first, func(o Task) bool { return o.Unit == t.Unit })
		return isDone || !slices.Contains(finalists, t.Codec) && !p.named(t.Codec) && !p.isCompared(t.Unit)
	})
}

// isCompared reports whether a unit is in the comparison of whole slices that the CSV files hold.
func (p Plan) isCompared(u unit.Unit) bool {
	e, _ := catalog.Find(p.Codecs, u.Codec)
	isListed := e.InSliceComparison && u.Codec.Variant == unit.Plain || u.Codec == p.Baseline.Codec
	return p.compareSlices && isListed && !u.Choice().Compressed() && bench.SpecOf(u.Mode).IsBatch()
}

// MayScreen reports whether a codec may lose its later rounds, if it cannot win. One that was asked
// for may not. Nor may one of a workload's comparison, but a variant is no part of that, and
// is slow to time in a batch or through Redis.
func (p Plan) MayScreen(choice unit.Choice, mode unit.Mode) bool {
	c := p.config
	if c.Weigh == nil {
		return !c.Named() && len(c.Modes) == 0 && c.Reuse == nil && mode != bench.Message && mode != bench.File && choice.Codec.Variant != unit.Plain && !p.named(choice.Codec)
	}
	return !p.isCompared(choice.In(mode)) && (!p.named(choice.Codec) || choice.Compressed() && len(c.Compressions) == 0)
}
