package run

import (
	"context"
	"fmt"

	"serbench/internal/build"
	"serbench/internal/input"
	"serbench/internal/measure"
	"serbench/internal/printable"
	"serbench/worker/protocol"
)

// extract has the baseline find the records in the input's stored bytes, if it has any.
func (s *session) extract(ctx context.Context, worker *build.Worker) error {
	stored, baseline := s.input.Stored, s.plan.Baseline
	if stored == nil {
		return nil
	}
	if baseline.Compression.HasDictionary() {
		return &input.Error{Err: fmt.Errorf("stored values in %s cannot be read without their dictionary; give the package that has it, as in -baseline ours=./wire", baseline)}
	}
	if failure, missing := worker.Failure(baseline); missing {
		return fmt.Errorf("the stored values cannot be read, because %s could not be built for the type: %s", baseline, failure.Reason)
	}
	stage := s.Progress.Start("decoding stored values with "+baseline.String(), 0)
	defer stage.End()
	job := s.job()
	job.Task, job.Input = protocol.Extract, s.records(s.config.Source.mostRecords())
	job.Extraction = protocol.Extraction{
		From: stored.Path, To: s.input.Path, Kind: stored.Kind, Bytes: stored.Bytes, Baseline: baseline, Syntax: s.plan.BaselineEntry.Format.Syntax,
	}
	d, err := measure.Extract(ctx, s.executor(worker.For(baseline)), job)
	if err != nil {
		return err
	}
	if s.input.Notes = append(s.input.Notes, d.Notes...); stored.Kind != protocol.StoredFile {
		s.input.Values = fmt.Sprintf("decoded by %s from %s", baseline, s.input.Values)
		return nil
	}
	s.input.Values = fmt.Sprintf("decoded by %s from %s, which has %s stored %s", baseline, s.input.Values, printable.Count(d.Total, "value"), d.Layout)
	return nil
}
