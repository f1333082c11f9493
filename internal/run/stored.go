package run

import (
	"cmp"
	"context"
	"fmt"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/input"
	"serbench/internal/measure"
	"serbench/internal/plan"
	"serbench/internal/printable"
	"serbench/support/migrate"
	"serbench/worker/protocol"
	"serbench/worker/unit"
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
		From: stored.Path, To: s.input.Path, Kind: stored.Kind, Bytes: stored.Bytes,
		Baseline: baseline, Syntax: s.plan.BaselineEntry.Format.Syntax, Tags: s.plan.BaselineEntry.Tags,
		Marker: []byte(s.signature.Marker), Starts: s.signature.Starts,
	}
	d, err := measure.Extract(ctx, s.executor(worker.For(baseline)), job)
	if err != nil {
		return err
	}
	s.input.Records = d.Records
	if s.census = d.Stored; stored.Compression != "" { // which took it off every value
		s.census.Uncompressed = 0
	}
	s.input.Notes = append(s.input.Notes, censusNotes(s.census, *stored, baseline)...)
	s.input.Values = fmt.Sprintf("decoded by %s from %s", baseline, stored.From)
	if stored.Kind == protocol.StoredFile {
		s.input.Values += fmt.Sprintf(", which has %s stored %s", printable.Count(s.census.Total, "value"), s.census.Layout)
	}
	return nil
}

// censusNotes quotes no error, since notes are saved and an error may have a value in it.
func censusNotes(c protocol.Census, stored input.Stored, baseline unit.Choice) (notes []string) {
	note := func(applies bool, format string, args ...any) {
		if applies {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	const own = "give your own code as the baseline, as in -baseline ours=./wire"
	note(c.Misread != nil, "The stored values have data for %s, which %s does not read. If your program sets options, %s.", printable.List(c.Misread, 6), baseline, own)
	note(c.Uncompressed > 0, "%d of the stored values are not compressed, so export -from %s could not read them. To migrate, %s.", c.Uncompressed, baseline, own)
	note(stored.Compression != "" && !baseline.Compressed(), "The file was decompressed with %s first. If it is your program that compresses each value, give -baseline %s+%[1]s.", stored.Compression, baseline)
	note(c.Unread > 0, "The last %s bytes of the stored data are cut short or damaged, and were not read.", printable.Int(c.Unread))
	note(c.Failed > 0, "%d of the %d stored values could not be decoded by %s, so the verdicts do not cover them.", c.Failed, c.Total, baseline)
	note(c.Empty > 0, "%d of the stored values decoded as an empty record, so they may be of another type.", c.Empty)
	note(c.Ignored != nil, "The stored values have keys that the type has no field for: %s.", printable.List(c.Ignored, 6))
	return notes
}

// Census has only the baseline read an input's stored bytes. It counts those that fit a signature, if that is not zero.
func (r Runner) Census(ctx context.Context, c Config, in *input.Input, signature migrate.Signature) (protocol.Census, error) {
	baseline := cmp.Or(c.Plan.Baseline, catalog.DefaultBaseline(in.Type))
	c.Probed, c.Plan = false, plan.Config{Codecs: []unit.Codec{baseline.Codec}, Baseline: baseline, SkipRedis: true}
	s := r.newSession(c)
	defer s.close()
	s.signature = signature
	err := s.open(ctx, func() (*input.Input, error) { return in, nil })
	if err == nil {
		_, _, err = s.build(ctx)
	}
	return s.census, err
}
