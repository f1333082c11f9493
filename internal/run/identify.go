package run

import (
	"context"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/measure"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// identify finds out what the user's own codecs are, and puts that in the plan. One that dies
// meanwhile stays unknown, and verifying it will say why. The records must have been described,
// which refuses cyclic ones.
func (s *session) identify(ctx context.Context, worker *build.Worker) error {
	job := protocol.Job{
		Task:     protocol.Identify,
		Input:    s.records(s.config.Source.mostRecords()),
		Checking: protocol.Checking{Codecs: map[unit.Codec]protocol.Traits{}},
	}
	for _, e := range s.plan.Linked() {
		isOwn := e.Adapter.Kind == catalog.Own
		if _, missing := worker.Missing[e.Codec]; missing || worker.For(e.Codec.Uncompressed()) != worker || e.IsTable() || e.Format.Syntax.SelfDescribing() {
			continue
		}
		job.Checking.Order, job.Checking.Codecs[e.Codec] = append(job.Checking.Order, e.Codec), e.Traits()
		if isOwn {
			job.Units = append(job.Units, unit.Unit{Codec: e.Codec})
		}
	}
	if len(job.Units) == 0 {
		return nil
	}
	return measure.Verify(ctx, s.executor(worker), job, func(u unit.Unit, v protocol.Verdict) {
		if e, _ := catalog.Find(s.plan.Codecs, u.Codec); v.Identity != nil {
			s.plan = s.plan.With(e.Identified(*v.Identity, s.plan.Linked()))
		}
	})
}
