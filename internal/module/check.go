package module

import (
	"context"
	"fmt"
	"slices"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/measure"
	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// Check compares other libraries with the one that each type is serialized with. With no codecs named, it
// takes those of the same format that need no generated code.
func (m *Module) Check(ctx context.Context, named []unit.Codec) (*result.Module, error) {
	entries, err := m.entries(named)
	if err != nil {
		return nil, err
	}
	w, err := m.Build(ctx, Recipe{Entries: entries})
	if err != nil {
		return nil, err
	}
	own, err := w.TryBaselines(ctx)
	if err != nil {
		return nil, err
	}
	candidates := func(t *Type) (codecs []unit.Codec) {
		for _, e := range m.sameFormat(entries, t) {
			if _, isMissing := w.Program(t).Failure(e.Codec.Uncompressed()); !isMissing && e.Codec != t.Baseline {
				codecs = append(codecs, e.Codec)
			}
		}
		return codecs
	}
	verdicts, err := w.Compare(ctx, m.Checked(), own, candidates)
	if err != nil {
		return nil, err
	}

	checked, err := m.Build(ctx, Recipe{Entries: entries, Checked: entries})
	if err != nil {
		return nil, err
	}
	concurrent, err := checked.Concurrently(ctx, candidates)
	if err != nil {
		return nil, err
	}

	r := &result.Module{Coverage: m.Coverage(), Codecs: []result.Codec{}, Types: []result.CheckedType{}}
	for _, e := range entries {
		r.Codecs = append(r.Codecs, e.Describe())
	}
	for _, t := range m.Checked() {
		d := &result.Document{Baseline: t.Baseline.Uncompressed(), Codecs: r.Codecs}
		for _, e := range m.sameFormat(entries, t) {
			v := verdicts[unit.Unit{Codec: e.Codec, Check: unit.CompareCalls, Type: t.Name}]
			if e.Codec == t.Baseline {
				v = own[t]
				v.Findings = v.Findings.Where(func(f finding.Finding) bool { return f.Step == "" })
			}
			v.Findings = append(v.Findings, concurrent[t][e.Codec]...)
			d.Rows = append(d.Rows, m.row(w.Program(t), t, e, v))
		}
		d.Complete()
		described := m.Describe(t)
		described.Rows = d.Rows
		r.Types = append(r.Types, described)
	}
	return r, nil
}

// Baselines returns the entries of the libraries that the module calls.
func (m *Module) Baselines() []catalog.Entry {
	return slices.DeleteFunc(slices.Clone(m.Catalog), func(e catalog.Entry) bool {
		return !slices.ContainsFunc(m.Types, func(t *Type) bool { return t.Baseline == e.Codec })
	})
}

func (m *Module) entries(named []unit.Codec) (entries []catalog.Entry, err error) {
	baselines := m.Baselines()
	for _, e := range m.Catalog {
		_, isBaseline := catalog.Find(baselines, e.Codec)
		fits := e.APIPackage() != "" && slices.ContainsFunc(baselines, func(b catalog.Entry) bool { return b.Format.Name == e.Format.Name })
		switch isNamed := slices.Contains(named, e.Codec); {
		case isNamed && !fits && len(baselines) > 0:
			return nil, &Error{fmt.Sprintf("%s cannot be checked across packages, which takes a library of a format that they use, "+
				"with no generated code or options; name one type instead", e.Codec)}
		case isBaseline, fits && (isNamed || len(named) == 0):
			entries = append(entries, e)
		}
	}
	return entries, nil
}

func (m *Module) sameFormat(entries []catalog.Entry, t *Type) []catalog.Entry {
	baseline, _ := catalog.Find(entries, t.Baseline)
	return slices.DeleteFunc(slices.Clone(entries), func(e catalog.Entry) bool { return e.Format.Name != baseline.Format.Name })
}

// row returns the result of one codec on one type.
func (m *Module) row(program *build.Worker, t *Type, e catalog.Entry, v protocol.Verdict) result.Row {
	built := program.For(e.Codec.Uncompressed())
	row := result.Row{
		Codec: e.Codec, Compression: unit.None, Setting: result.Setting{Mode: bench.Message, Records: v.Compared},
		Library: e.LibraryIn(m.Scratch.Env.Release()), LibraryVersion: e.Version(built.Versions, m.Scratch.Env.Release()),
	}
	for _, u := range program.Upgrades[row.ID()] {
		row.Upgrades = append(row.Upgrades, result.Upgrade(u))
	}
	if failure, isMissing := program.Failure(row.ID()); isMissing {
		measure.Judge(&row, protocol.Verdict{Err: failure.Reason, Unsupported: failure.Unsupported})
		return row
	}
	measure.Judge(&row, protocol.Verdict{Findings: v.Findings.Where(func(f finding.Finding) bool { return f.Step == "" })})
	found := m.WeighErrors(v.Findings.Where(func(f finding.Finding) bool { return f.Step != "" }))
	if t.delegating != "" && e.Codec.Library != t.Baseline.Library {
		found = append(found, finding.Finding{Kind: finding.Delegated, Step: finding.Writing, Detail: "a method of " + t.delegating})
	}
	row.Findings, row.Switch = append(row.Findings, found...), result.NewSwitch(v.OtherBytes, found)
	return row
}
