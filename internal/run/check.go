package run

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/measure"
	"serbench/internal/plan"
	"serbench/internal/result"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// check compares every codec that works with the baseline, on the most records that the
// run has, and gives each of its rows the findings.
func (s *session) check(ctx context.Context, worker *build.Worker) error {
	baseline := s.plan.BaselineEntry
	job := s.job()
	job.Task = protocol.Check
	job.Input = s.inputs[slices.Max(slices.Collect(maps.Keys(s.inputs)))]
	job.Input.KeepBytes = s.input.IsJSON || s.input.Stored != nil || s.input.IsProtobuf && baseline.Format.Syntax == wireformat.Protobuf
	job.Checking = protocol.Checking{Baseline: baseline.Codec, Codecs: map[unit.Codec]protocol.Traits{}}

	failure, noBaseline := worker.Failure(baseline.Codec.Uncompressed())
	var units []unit.Unit
	for _, e := range s.plan.Linked() {
		job.Checking.Codecs[e.Codec] = e.Traits()
		// The baseline is compared with itself too, to tell its own crashes from the others'.
		if e.Codec == baseline.Codec && !noBaseline || s.doc.Works(e.Codec) {
			units = append(units, s.plan.Checks(e, s.input.IsJSON)...)
		}
	}
	if noBaseline {
		s.note(fmt.Sprintf("No codec could be compared with %s, which could not be built for the type: %s", baseline.Codec, failure.Reason))
		units = slices.DeleteFunc(units, func(u unit.Unit) bool { return u.Check != unit.Inspect })
	}

	stage := s.Progress.Start("checking compatibility with "+baseline.Name(), time.Second*time.Duration(1+s.doc.Input.Records*len(units)/200_000))
	defer stage.End()
	verdicts := map[unit.Unit]protocol.Verdict{}
	err := measure.VerifyLanes(ctx, s.executor(worker), job, plan.Lanes(units, s.lanes), func(u unit.Unit, v protocol.Verdict) {
		verdicts[u] = v
		stage.Set(float64(len(verdicts))/float64(len(units)), "")
	})
	if err != nil {
		return err
	}
	for _, u := range s.plan.Checks(baseline, s.input.IsJSON) {
		if death := verdicts[u].Err; death != "" {
			s.note(fmt.Sprintf("A part of the compatibility check is missing, because %s itself %s", baseline.Codec, death))
			maps.DeleteFunc(verdicts, func(other unit.Unit, _ protocol.Verdict) bool { return other.Check == u.Check })
		}
	}
	s.checked = verdicts
	for i := range s.doc.Rows {
		s.addFindings(&s.doc.Rows[i])
	}
	return s.checkConcurrency(ctx, job)
}

// checkConcurrency tries the libraries that could still be drop-ins under concurrent use. That takes another
// build, which the other codecs are spared.
func (s *session) checkConcurrency(ctx context.Context, job protocol.Job) error {
	baseline := s.plan.BaselineEntry
	entries := slices.DeleteFunc(slices.Clone(s.plan.Codecs), func(e catalog.Entry) bool {
		return e.Codec.Library == baseline.Codec.Library || e.LibraryAPIPackage() == "" || e.Codec.Variant == unit.Reuse ||
			!slices.ContainsFunc(s.doc.Rows, func(r result.Row) bool { return r.Codec == e.Codec && r.IsCompatible() })
	})
	if len(entries) == 0 || !s.config.Probed {
		return nil
	}
	program := build.ForRecords(s.input.Type, s.input.Source, s.input.Files, build.Parts{Baseline: baseline.Codec}).CheckingPointers(entries)
	worker, err := s.Builder.Build(ctx, program, append([]catalog.Entry{baseline}, entries...))
	if err != nil {
		return err
	}
	for _, e := range append([]catalog.Entry{baseline}, entries...) {
		job.Units = []unit.Unit{{Codec: e.Codec, Check: unit.Concurrency}} // each starts in a process of its own
		var found finding.List
		if err := measure.Verify(ctx, s.executor(worker), job, func(_ unit.Unit, v protocol.Verdict) { found = measure.Concurrent(v) }); err != nil {
			return err
		}
		if e.Codec == baseline.Codec && len(found) > 0 {
			s.note(fmt.Sprintf("Concurrent use was not tested, because the type fails that test with %s too.", baseline.Codec))
			return nil
		}
		s.checked[job.Units[0]] = protocol.Verdict{Findings: found}
		for i, r := range s.doc.Rows {
			if r.Codec.Wire() == e.Codec && r.HasBaselinesFormat() {
				s.doc.Rows[i].Findings = append(s.doc.Rows[i].Findings, found...)
			}
		}
	}
	return nil
}

func (s *session) addFindings(row *result.Row) {
	if !row.Status.Works() {
		return
	}
	e, _ := catalog.Find(s.plan.Codecs, row.Codec)
	of := func(check unit.Check) (protocol.Verdict, bool) {
		v, ran := s.checked[unit.Unit{Codec: row.Codec, Check: check}]
		return v, ran
	}
	inspection, inspected := of(unit.Inspect)
	measure.Inspected(row, inspection, inspected)
	if e.VariesByBuild && !row.Findings.Has(finding.NotDeterministic) {
		row.Findings = append(row.Findings, finding.Finding{Kind: finding.NotDeterministic})
	}
	if !e.Format.CrossLanguage && !e.Format.Unknown {
		row.Findings = append(row.Findings, finding.Finding{Kind: finding.NotPortable, Cause: finding.NoLibraries, Detail: "no other language has a library for " + e.Format.Name})
	}
	onRecords, _ := of(unit.CompareRecords)
	onEdges, triedEdges := of(unit.CompareEdgeCases)
	var differences finding.List
	row.Switch, differences = measure.Compared(onRecords, onEdges, triedEdges)
	if onStreams, tried := of(unit.CompareStreams); tried && row.Switch != nil {
		concurrent, _ := of(unit.Concurrency)
		differences = slices.Concat(differences, measure.Streams(differences, onStreams), concurrent.Findings, s.delegated(e))
	}
	if row.Switch != nil && !e.Format.Syntax.SelfDescribing() { // only the baseline can read its document
		row.Switch.SameDocument = row.Switch.SameDocument && row.Switch.BaselineReads
	}
	switch {
	case !s.plan.SameFormat(e, row.Compression):
		// What a JSON codec did with the sample's bytes stays, unless its uncompressed row has that to say.
		if row.Switch = (&result.Switch{Verdict: result.OtherFormat}); e.Format.Name == s.plan.BaselineEntry.Format.Name {
			differences = nil
		}
	case row.Codec == s.plan.Baseline.Codec:
		row.Switch, differences = result.NewSwitch(false, nil), nil
	}
	row.Findings = append(row.Findings, differences...)
	if row.Switch != nil && row.Switch.Verdict == result.Identical && row.Compression != s.plan.Baseline.Compression {
		row.Switch.Verdict, row.Switch.SameBytes = result.Compatible, false // one compressor at another setting
	}
}

// delegated returns a finding if one of the type's own methods calls the baseline's library. Swapping that
// import would change the method too, which a check of one type does not see.
func (s *session) delegated(e catalog.Entry) finding.List {
	baseline := s.plan.BaselineEntry
	method := s.input.Delegating[baseline.LibraryIn(s.doc.Environment.Go)]
	if method == "" || e.Codec.Library == baseline.Codec.Library || e.Generated() {
		return nil
	}
	return finding.List{{Kind: finding.Delegated, Step: finding.Writing, Detail: method}}
}
