package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"serbench/internal/build"
	"serbench/internal/compare"
	"serbench/internal/input"
	"serbench/internal/input/gotype"
	"serbench/internal/measure"
	"serbench/internal/revision"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A side is the session of one of two revisions.
type side struct {
	*session
	worker *build.Worker
}

// Beside carries out c for the work tree and, with the runner earlier, for a checkout. They
// get the same values, read each other's bytes, and are timed in turns.
func (r Runner) Beside(ctx context.Context, c Config, earlier Runner, checkout *revision.Checkout) (compare.Revisions, error) {
	found := compare.Revisions{Name: checkout.Name, Commit: checkout.Commit}
	old, current := &side{session: earlier.newSession(c)}, &side{session: r.newSession(c)}
	defer current.close()
	defer func() { old.close() }() // its session may be replaced
	if err := current.open(ctx, func() (*input.Input, error) { return r.Load(ctx, c.Source) }); err != nil {
		return found, err
	}
	if checkout.Lacks(current.input.Dir) {
		return found, nil
	}
	err := old.openEarlier(ctx)
	if missing, ok := errors.AsType[*gotype.NotFoundError](err); ok && missing.What == "type" {
		return found, nil
	} else if err != nil {
		return found, fmt.Errorf("at %s: %w", checkout.Name, err)
	}

	current.earlier = old.input.Type
	if err := current.prepare(ctx); err != nil {
		return found, err
	}
	if err := shareValues(old, current); err != nil {
		return found, err
	}
	for _, s := range []*side{old, current} {
		if err := s.describe(ctx, s.worker, c.Source.mostRecords()); err != nil { // anew, as its values may have changed
			return found, err
		}
		s.startDocument(s.worker.Env)
		if err := s.verifyFirst(ctx, s.worker); err != nil {
			return found, err
		}
		if err := s.check(ctx, s.worker); err != nil {
			return found, err
		}
	}
	found.Before, found.After = old.doc, current.doc
	found.Unhidden = compare.Unhidden(old.input.Type, current.input.Type)
	// Stored bytes may hold any value. New code writes only those that it is given.
	if found.NewReadsOld, err = exchange(ctx, old, current, true); err != nil {
		return found, err
	}
	if found.OldReadsNew, err = exchange(ctx, current, old, false); err != nil {
		return found, err
	}

	stage := r.Progress.Start("measuring both", time.Duration(len(current.plan.Modes))*8*time.Second)
	defer stage.End()
	timer := current.timer(current.worker)
	timer.Progress = stage.Set
	err = timer.TimeBeside(ctx, current.doc.Rows, old.timer(old.worker), old.doc.Rows)
	return found, errors.Join(err, current.noRoom, old.noRoom)
}

// openEarlier opens and prepares the earlier revision. That may lack the function that -data
// names, or refuse today's file; it then starts from fakes. If it lacks a codec of the user's,
// that row is new.
func (s *side) openEarlier(ctx context.Context) error {
	load := func() (*input.Input, error) { return s.Load(ctx, s.config.Source) }
	err := s.open(ctx, load)
	if err == nil {
		err = s.prepare(ctx)
	}
	_, isInput := errors.AsType[*input.Error](err)
	_, isRecords := errors.AsType[*measure.InputError](err)
	switch lacking, isCodec := errors.AsType[*input.CodecError](err); {
	case isCodec:
		s.config = s.config.without(lacking.Name)
	case s.config.Source.Spec.HasData() && (isInput || isRecords):
		s.config.Source.Spec = s.config.Source.Spec.WithoutData()
	default:
		return err
	}
	s.close()
	s.session = s.newSession(s.config)
	return s.openEarlier(ctx)
}

// without returns c less one of the user's codecs.
func (c Config) without(name string) Config {
	codec := unit.Codec{Library: name}
	c.Source.Spec.Codecs = slices.DeleteFunc(slices.Clone(c.Source.Spec.Codecs), func(o input.Codec) bool { return o.Name == name })
	if c.Plan.Baseline.Codec == codec {
		c.Plan.Baseline = unit.Row{}
	}
	return c // the plan passes over a name that no entry has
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

// exchange returns what each codec of reader gets wrong in the bytes of writer.
func exchange(ctx context.Context, writer, reader *side, extremes bool) (map[unit.Codec][]protocol.Difference, error) {
	found := map[unit.Codec][]protocol.Difference{}
	run := func(s *side, task protocol.Task) error {
		job := protocol.Job{
			Task:     task,
			Input:    s.records(s.config.Source.mostRecords()),
			Exchange: protocol.Exchange{Dir: writer.Temp, Extremes: extremes},
			Checking: protocol.Checking{Codecs: map[unit.Codec]protocol.Traits{}},
		}
		for _, e := range s.plan.Codecs {
			if writer.doc.Works(e.Codec) && reader.doc.Works(e.Codec) && found[e.Codec] == nil {
				job.Units, job.Checking.Codecs[e.Codec] = append(job.Units, unit.Unit{Codec: e.Codec}), e.Traits()
			}
		}
		return measure.Verify(ctx, s.executor(s.worker), job, func(u unit.Unit, v protocol.Verdict) {
			switch {
			case v.Err != "":
				found[u.Codec] = []protocol.Difference{{Path: "(record)", Effect: protocol.Crash, Got: v.Err}}
			case v.Crossing != nil:
				found[u.Codec] = v.Crossing.Differences
			}
		})
	}
	if err := run(writer, protocol.Leave); err != nil {
		return nil, err
	}
	return found, run(reader, protocol.Collect)
}
