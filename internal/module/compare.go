package module

import (
	"context"
	"fmt"
	"slices"

	"serbench/internal/measure"
	"serbench/worker/check/compat"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// Differences holds the findings of each codec on each type.
type Differences map[*Type]map[unit.Codec]finding.List

// TryBaselines compares each type's baseline with itself, and gives a reason to each type that it cannot be
// tried on. It returns what differs even so, such as a field that a method sets to the current time.
func (w *Workers) TryBaselines(ctx context.Context) (map[*Type]protocol.Verdict, error) {
	of := func(t *Type) unit.Unit { return unit.Unit{Codec: t.Baseline, Check: unit.CompareCalls, Type: t.Name} }
	types := w.Checked()
	verdicts, err := w.Run(ctx, "trying the types", w.Job(protocol.Check), types, func(t *Type) []unit.Unit { return []unit.Unit{of(t)} })
	own := map[*Type]protocol.Verdict{}
	for _, t := range types {
		v, features := verdicts[of(t)], t.Features()
		own[t] = v
		switch failure, isMissing := w.Program(t).Failure(t.Baseline.Uncompressed()); {
		case isMissing:
			t.Unchecked = fmt.Sprintf("could not be checked, because %s %s", t.Baseline, failure.Reason)
		case v.Err != "":
			t.Unchecked = fmt.Sprintf("could not be checked, because with %s the check %s", t.Baseline, v.Err)
		case v.Compared == 0:
			t.Unchecked = fmt.Sprintf("has no made-up value that %s can write", t.Baseline)
		case v.Read == 0 && v.Real == 0 && slices.Contains(features, protocol.Decoding):
			t.Unchecked = fmt.Sprintf("has no made-up value that %s can read back", t.Baseline)
		}
	}
	return own, err
}

// Compare returns the findings of some codecs on some types, less those that the baseline has against itself.
func (w *Workers) Compare(ctx context.Context, types []*Type, own map[*Type]protocol.Verdict, codecs func(*Type) []unit.Codec) (map[unit.Unit]protocol.Verdict, error) {
	verdicts, err := w.Run(ctx, "comparing the libraries", w.checking(types, codecs), types, unitsOf(unit.CompareCalls, codecs))
	for _, t := range types {
		for _, c := range codecs(t) {
			u := unit.Unit{Codec: c, Check: unit.CompareCalls, Type: t.Name}
			v := verdicts[u]
			if v.Findings = compat.Beyond(differences(own[t].Findings), v.Findings); v.Err != "" {
				v.Findings = measure.Died(v, finding.Error, "")
			}
			verdicts[u] = v
		}
	}
	return verdicts, err
}

// differences returns the findings of the compatibility check.
func differences(all finding.List) finding.List {
	return all.Where(func(f finding.Finding) bool { return f.Step != "" && f.Kind != finding.NotTested })
}

// checking returns a job for some codecs, which may be variants that the catalog lacks.
func (w *Workers) checking(types []*Type, codecs func(*Type) []unit.Codec) protocol.Job {
	job := w.Job(protocol.Check)
	for _, t := range types {
		for _, c := range codecs(t) {
			if _, isListed := job.Checking.Codecs[c]; !isListed {
				job.Checking.Codecs[c] = job.Checking.Codecs[c.Plain()]
			}
		}
	}
	return job
}

func unitsOf(check unit.Check, codecs func(*Type) []unit.Codec) func(*Type) []unit.Unit {
	return func(t *Type) (units []unit.Unit) {
		for _, c := range codecs(t) {
			units = append(units, unit.Unit{Codec: c, Check: check})
		}
		return units
	}
}

// FindOptions returns what the options of some targets of a swap remove.
func (w *Workers) FindOptions(ctx context.Context, codecs func(*Type) []unit.Codec) (map[unit.Unit]protocol.Verdict, error) {
	return w.Run(ctx, "finding the options that are needed", w.checking(w.Checked(), codecs), w.Checked(), unitsOf(unit.FindOptions, codecs))
}

// Concurrently returns what goes wrong when goroutines share some codecs. A type that fails with its baseline too
// says nothing about them.
func (w *Workers) Concurrently(ctx context.Context, codecs func(*Type) []unit.Codec) (Differences, error) {
	types := slices.DeleteFunc(w.Checked(), func(t *Type) bool { return len(codecs(t)) == 0 })
	withBaseline := func(t *Type) []unit.Codec { return append(codecs(t), t.Baseline) }
	verdicts, err := w.Run(ctx, "checking concurrent use", w.checking(types, codecs), types, unitsOf(unit.Concurrency, withBaseline))
	found := Differences{}
	for _, t := range types {
		of := func(c unit.Codec) finding.List {
			return measure.Concurrent(verdicts[unit.Unit{Codec: c, Check: unit.Concurrency, Type: t.Name}])
		}
		found[t] = map[unit.Codec]finding.List{}
		for _, c := range codecs(t) {
			if found[t][c] = of(c); len(of(t.Baseline)) > 0 {
				found[t][c] = finding.List{{Kind: finding.NotTested, Step: finding.Reading, Detail: "under concurrent use, because " + t.Baseline.String() + " fails that test too"}}
			}
		}
	}
	return found, err
}

// WeighErrors makes each finding on an error's type count against its codec, if the module tests for that type.
func (m *Module) WeighErrors(all finding.List) finding.List {
	for i, f := range all {
		if position, isTested := m.Found.ErrorTests[f.Cause]; isTested && f.Kind == finding.ErrorType {
			all[i].Kind, all[i].Detail = finding.TestedError, m.Position(position)
		}
	}
	return all
}
