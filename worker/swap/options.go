package swap

import (
	"serbench/worker/check/compat"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

// An optionSet has a bit for each of a target's options.
type optionSet uint64

func (s optionSet) has(option int) bool { return s>>option&1 == 1 }

// An optionFinder finds the options that a target needs for one type.
type optionFinder struct {
	target   Target
	baseline codec.Dynamic
	// prepare turns the library with some options into the codec to compare.
	prepare     func(codec.API) codec.API
	concerns    func(finding.Finding) bool
	comparisons map[optionSet]*compat.Comparison
}

func (f *optionFinder) all() optionSet { return 1<<len(f.target.Options) - 1 }

// differences returns those that the library has with some options on. It may accept more than the baseline,
// and its errors are replaced by the patch, so those do not count.
func (f *optionFinder) differences(on optionSet, in *compat.Input) finding.List {
	if f.comparisons[on] == nil {
		c := compat.New(f.baseline, f.baseline.Using(f.prepare(f.target.With(on.has))))
		c.ExcusesBaseline, c.ByteForByte, f.comparisons[on] = true, true, c
	}
	return f.comparisons[on].Differences(in).Of(finding.Crash, finding.Silent, finding.Refusal, finding.OtherBytes).Where(f.concerns)
}

// needed returns the options that one input needs, besides those that are on.
func (f *optionFinder) needed(on optionSet, in *compat.Input) (more optionSet) {
	found := f.differences(on, in)
	if len(found) == 0 {
		return 0
	}
	unavoidable := f.differences(f.all(), in)
	if len(compat.Beyond(unavoidable, found)) == 0 {
		return 0
	}
	// Each option is dropped in turn, and stays only if a difference then comes back.
	more = f.all() &^ on
	for option := range f.target.Options {
		if without := more &^ (1 << option); more.has(option) && len(compat.Beyond(unavoidable, f.differences(on|without, in))) == 0 {
			more = without
		}
	}
	return more
}

// find returns the differences that each needed option removes, with its name as their FixedBy.
func (f *optionFinder) find(inputs []*compat.Input) (found finding.List) {
	var on optionSet
	var telling []*compat.Input
	for _, in := range inputs {
		more := f.needed(on, in)
		if on |= more; more != 0 || in.Name == "" {
			telling = append(telling, in)
		}
	}
	for option, name := range f.target.Options {
		var all compat.Tally
		for i := 0; i < len(telling) && on.has(option); i++ {
			all.Add(telling[i].Name, 0, compat.Beyond(f.differences(on, telling[i]), f.differences(on&^(1<<option), telling[i])))
		}
		for _, difference := range all.Findings() {
			difference.FixedBy = name
			found = append(found, difference)
		}
	}
	return found
}

// FindOptions returns the differences from the baseline that the options of a target remove. Each has the name
// of its option as its FixedBy.
func (b *Board) FindOptions(name unit.Codec, baseline codec.Dynamic, inputs []*compat.Input, concerns func(finding.Finding) bool) finding.List {
	prepare := func(library codec.API) codec.API {
		if name.Variant == Nested {
			return b.switching(standard(), library)
		}
		return b.switching(library, library)
	}
	f := &optionFinder{b.Targets[name.Library], baseline, prepare, concerns, map[optionSet]*compat.Comparison{}}
	return f.find(inputs)
}
