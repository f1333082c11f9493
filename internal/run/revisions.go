package run

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/compare"
	"serbench/internal/enums"
	"serbench/internal/input"
	"serbench/internal/input/gotype"
	"serbench/internal/layout"
	"serbench/internal/measure"
	"serbench/internal/plan"
	"serbench/support/values"
	"serbench/worker/bench"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A side is the session of one of two revisions.
type side struct {
	*session
	worker *build.Worker
}

// Beside carries out c for the work tree and for an earlier revision. They get the same values,
// read each other's bytes, and are timed in turns.
func (r Runner) Beside(ctx context.Context, c Config, earlier Earlier) (compare.Revisions, error) {
	found := compare.Revisions{Name: earlier.Checkout.Name, Commit: earlier.Checkout.Commit, Named: c.Plan.Codecs}
	if slices.ContainsFunc(c.Plan.Modes, bench.IsUnderLoad) {
		return found, &plan.Error{Reason: "compare -rev has no load mode, because the two revisions could not take short turns in it; compare two saved results"}
	}
	current := &side{session: r.newSession(c)}
	defer current.close()
	err := current.open(ctx, func() (*input.Input, error) { return r.Load(ctx, c.Source) })
	if codec, ok := errors.AsType[*input.CodecError](err); ok {
		if broken, ok := errors.AsType[*gotype.CompileError](codec.Err); ok {
			found.Uncompiled = map[string]error{codec.Name: broken.Err}
			return found, nil
		}
	}
	if err != nil {
		return found, err
	}
	o := &opener{Earlier: earlier, current: current.session}
	old, err := o.open(ctx)
	if old != nil {
		defer old.close()
	}
	if found.Notes = o.notes; errors.Is(err, errNewType) {
		return found, nil
	} else if err != nil {
		return found, err
	}

	current.earlier = old.input.Type
	if err := current.prepare(ctx); err != nil {
		return found, err
	}
	if err := earlier.Checkout.CheckAdded(ctx, current.worker.Files); err != nil {
		return found, err
	}
	if err := verifyBoth(ctx, old, current); err != nil {
		return found, err
	}
	found.Before, found.After = old.doc, current.doc
	found.Unhidden = compare.Unhidden(old.input.Type, current.input.Type)
	_, found.Renumbered = enums.Renumbered(old.input.Constants, current.input.Constants)
	if bound := layout.Bound(old.input.Type, current.input.Type); bound != nil {
		found.Bound = &compare.Regression{Kind: compare.OldBytes, Path: bound.Path, Text: bound.Error() + ", so longer stored values would be cut or refused"}
	}
	// A codec that fails on some of the records may still have stored the others.
	written := func(codec unit.Codec) bool {
		_, missing := old.worker.Failure(codec.Uncompressed())
		return current.doc.Works(codec) && !missing
	}
	// Stored bytes may hold any value. New code writes only those that it is given.
	if found.NewReadsOld, err = exchange(ctx, old, current, true, written); err != nil {
		return found, err
	}
	if found.OldReadsNew, err = exchange(ctx, current, old, false, func(codec unit.Codec) bool { return found.NewReadsOld[codec].Compared > 0 }); err != nil {
		return found, err
	}

	stage := r.Progress.Start("measuring both", time.Duration(len(current.plan.Modes))*8*time.Second)
	defer stage.End()
	timer := current.timer(current.worker)
	timer.Progress = stage.Set
	err = timer.TimeBeside(ctx, current.doc.Rows, old.timer(old.worker), old.doc.Rows)
	return found, errors.Join(err, current.noRoom, old.noRoom)
}

// verifyBoth gives the two sides the same values, and fills their documents with all but times.
func verifyBoth(ctx context.Context, old, current *side) error {
	if err := shareValues(old, current); err != nil {
		return err
	}
	for _, s := range []*side{old, current} {
		if err := s.describe(ctx, s.worker, s.config.Source.mostRecords()); err != nil { // anew, as its values may have changed
			return err
		}
		s.startDocument(s.worker)
		if err := s.verifyFirst(ctx, s.worker); err != nil {
			return err
		}
		if err := s.check(ctx, s.worker); err != nil {
			return err
		}
		s.doc.Complete()
	}
	return nil
}

func (s *side) ownValues() string { return filepath.Join(s.Temp, "values.json") }

// prepare builds the worker, and has it write down its records' values.
func (s *side) prepare(ctx context.Context) (err error) {
	if s.worker, _, err = s.build(ctx); err != nil {
		return err
	}
	job := protocol.Job{Task: protocol.Leave, Input: s.records(s.config.Source.mostRecords())}
	if _, err := measure.Describe(ctx, s.executor(s.worker), job.Input); err != nil {
		return err
	}
	if err := s.identify(ctx, s.worker); err != nil {
		return err
	}
	job.Exchange.Values = s.ownValues()
	return s.executor(s.worker)(ctx, job, 0, func(protocol.Event) {})
}

// shareValues gives both the work tree's values, unless they have them already. Passing
// through a snapshot puts times in UTC, so that is done to both or to neither.
func shareValues(old, current *side) error {
	theirs, oldErr := os.ReadFile(old.ownValues())
	ours, err := os.ReadFile(current.ownValues())
	if !bytes.Equal(theirs, ours) {
		old.values, current.values = current.ownValues(), current.ownValues()
	}
	return errors.Join(oldErr, err)
}

// exchange has reader read the bytes of writer, for the codecs that both have and that are wanted.
func exchange(ctx context.Context, writer, reader *side, extremes bool, wanted func(unit.Codec) bool) (map[unit.Codec]protocol.Verdict, error) {
	found := map[unit.Codec]protocol.Verdict{}
	run := func(s, other *side, task protocol.Task) error {
		job := protocol.Job{
			Task:     task,
			Input:    s.records(s.config.Source.mostRecords()),
			Exchange: protocol.Exchange{Dir: writer.Temp, Extremes: extremes},
			Checking: protocol.Checking{Codecs: map[unit.Codec]protocol.Traits{}},
		}
		job.Exchange.Declared = s.input.Constants.Values()
		job.Exchange.Moved, _ = enums.Renumbered(other.input.Constants, s.input.Constants)
		for _, e := range s.plan.Codecs {
			_, shared := catalog.Find(other.plan.Codecs, e.Codec)
			if _, done := found[e.Codec]; shared && !done && wanted(e.Codec) {
				job.Units, job.Checking.Codecs[e.Codec] = append(job.Units, unit.Unit{Codec: e.Codec}), e.Traits()
			}
		}
		return measure.Verify(ctx, s.executor(s.worker), job, func(u unit.Unit, v protocol.Verdict) {
			switch {
			case v.Err != "" && s == writer && !s.doc.Works(u.Codec): // it has nothing to be read
				found[u.Codec] = protocol.Verdict{}
			case v.Err != "":
				found[u.Codec] = protocol.Verdict{Findings: finding.List{{Kind: finding.Crash, Path: values.WholeRecord, Example: finding.Example{Got: v.Err}}}}
			case s == reader:
				found[u.Codec] = v
			}
		})
	}
	if err := run(writer, reader, protocol.Leave); err != nil {
		return nil, err
	}
	return found, run(reader, writer, protocol.Collect)
}
