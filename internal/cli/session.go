package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/gotool"
	"serbench/internal/input"
	"serbench/internal/input/gotype"
	"serbench/internal/measure"
	"serbench/internal/output"
	"serbench/internal/progress"
	"serbench/internal/result"
	"serbench/internal/schema"
	"serbench/worker/protocol"
)

// A session takes one input through the stages.
type session struct {
	options
	progress *progress.Reporter
	temp     string

	builder *build.Builder
	input   *input.Input
	doc     *result.Document
	kept    string // the folder made for -keep
}

// scratch sets up the builder when it is first needed, so that faults in a sample
// are reported before those of the machine.
func (s *session) scratch(ctx context.Context) (*gotool.Scratch, error) {
	if s.builder == nil {
		b, err := build.New(ctx, s.temp, s.progress)
		if err != nil {
			return nil, err
		}
		s.builder = b
	}
	return s.builder.Scratch, nil
}

func (s *session) load(ctx context.Context, stdin io.Reader) (err error) {
	s.input, err = s.spec.Load(ctx, input.Options{
		Count: slices.Max(s.counts), CountGiven: s.countGiven, Seed: s.seed, Records: s.records, Encoding: s.encoding,
		Stdin: stdin, Temp: s.temp, Progress: s.progress,
		Scratch: func() (*gotool.Scratch, error) { return s.scratch(ctx) },
	})
	return err
}

// run builds, verifies, probes and, if timed is set, times. It fills s.doc as it goes.
func (s *session) run(ctx context.Context, timed bool) error {
	for _, dir := range []string{s.output, s.keep, s.cpuProfile, s.memProfile} {
		if dir != "" {
			if err := output.Check(dir); err != nil {
				return err
			}
		}
	}
	worker, err := s.buildWorker(ctx, s.codecs)
	if err != nil {
		return err
	}
	prober, err := s.buildProber(ctx)
	if err != nil {
		return err
	}
	if s.keep != "" {
		if s.kept, err = os.MkdirTemp(s.keep, time.Now().Format("serbench_20060102_150405_")); err != nil {
			return err
		}
		if err := s.builder.Keep(worker, s.kept); err != nil {
			return err
		}
	}

	s.startDocument()
	timer := measure.Timer{Run: s.executor(worker), Inputs: map[int]protocol.Input{}, Baseline: s.doc.Baseline, Rounds: s.rounds}
	for _, count := range s.counts {
		if err := s.verify(ctx, worker, count, timer.Inputs); err != nil {
			return err
		}
	}
	s.dropIdleVariants()
	if err := s.probe(ctx, prober); err != nil {
		return err
	}
	if timed {
		err = s.stage("measuring", timer.Estimate(s.doc.Rows), &timer, func() error { return timer.Time(ctx, s.doc.Rows) })
	}
	if err == nil && s.cpuProfile+s.memProfile != "" {
		err = s.stage("profiling", time.Duration(len(s.doc.Rows))*time.Second, &timer, func() error {
			return timer.Profile(ctx, s.doc.Rows, s.cpuProfile, s.memProfile)
		})
	}
	return err
}

// stage shows the timer's progress while work runs.
func (s *session) stage(label string, guess time.Duration, timer *measure.Timer, work func() error) error {
	stage := s.progress.Start(label, guess)
	defer stage.End()
	timer.Progress = stage.Set
	return work()
}

// dropIdleVariants leaves out the safe rows that nobody asked for, and whose options
// make no difference to this input.
func (s *session) dropIdleVariants() {
	s.codecs = slices.DeleteFunc(s.codecs, func(e catalog.Entry) bool {
		if s.named || e.Variant != catalog.SafeVariant || e.Safe.Always || s.doc.Improves(e.Name, e.Library) {
			return false
		}
		s.doc.Rows = slices.DeleteFunc(s.doc.Rows, func(r result.Row) bool { return r.Codec == e.Name })
		s.doc.Codecs = slices.DeleteFunc(s.doc.Codecs, func(c result.Codec) bool { return c.Name == e.Name })
		return true
	})
}

func (s *session) buildWorker(ctx context.Context, codecs []catalog.Entry) (*build.Worker, error) {
	if _, err := s.scratch(ctx); err != nil {
		return nil, err
	}
	return s.builder.Build(ctx, build.ForRecords(s.input.Type, s.input.Source, s.input.Files), codecs)
}

func (s *session) buildProber(ctx context.Context) (*build.Worker, error) {
	const cases = "serbench/worker/probe/cases"
	l, err := gotype.Load(ctx, s.builder.Scratch, false, gotype.Ref{Package: cases})
	if err != nil {
		return nil, err
	}
	return s.builder.Build(ctx, build.ForProbes(schema.Qualify(cases, "All"), l.Structs(cases)), s.codecs)
}

func (s *session) executor(w *build.Worker) measure.Executor {
	patience := time.Minute * time.Duration(1+slices.Max(s.counts)/100_000)
	return measure.Program(w.Path, cmp.Or(s.timeout, patience))
}

func (s *session) workerInput(count int) protocol.Input {
	return protocol.Input{Count: count, Seed: s.seed, Path: s.input.Path}
}

// countRecords asks a worker with no rows about records that only it can load.
func (s *session) countRecords(ctx context.Context) error {
	worker, err := s.buildWorker(ctx, nil)
	if err != nil {
		return err
	}
	d, err := measure.Describe(ctx, s.executor(worker), s.workerInput(slices.Max(s.counts)))
	s.input.Records, s.input.Notes = d.Records, append(s.input.Notes, d.Notes...)
	return err
}

// verify adds the rows for one count, and notes in inputs how to get its records.
func (s *session) verify(ctx context.Context, worker *build.Worker, count int, inputs map[int]protocol.Input) error {
	stage := s.progress.Start("verifying round trips", time.Second*time.Duration(1+count*len(s.codecs)/30_000))
	defer stage.End()
	job := protocol.Job{Input: s.workerInput(count)}
	d, err := measure.Describe(ctx, s.executor(worker), job.Input)
	if _, known := inputs[d.Records]; err != nil || known {
		return err // two counts can both be more than there are records
	}
	inputs[d.Records] = job.Input
	s.doc.Input.Records = d.Records
	s.note(d.Notes...)
	if s.kept != "" {
		job.Keep = filepath.Join(s.kept, "encoded")
		if err := os.MkdirAll(job.Keep, 0o700); err != nil {
			return err
		}
	}

	verdicts := map[protocol.Unit]protocol.Verdict{}
	for _, e := range s.codecs {
		for _, mode := range s.modes {
			u := protocol.Unit{Codec: e.Name, Case: mode}
			if failure, missing := worker.Missing[e.Name]; missing {
				verdicts[u] = protocol.Verdict{Err: failure.Reason, Unsupported: failure.Unsupported}
			} else {
				job.Units = append(job.Units, u)
			}
		}
	}
	err = measure.Verify(ctx, s.executor(worker), job, func(u protocol.Unit, v protocol.Verdict) {
		verdicts[u] = v
		stage.Set(float64(len(verdicts))/float64(len(s.codecs)*len(s.modes)), "")
	})
	return errors.Join(err, s.addRows(d, verdicts))
}

func (s *session) addRows(d protocol.Description, verdicts map[protocol.Unit]protocol.Verdict) error {
	versions, err := pinnedVersions()
	if err != nil {
		return err
	}
	maps.Copy(versions, d.Modules)
	for _, mode := range s.modes {
		for _, cpu := range s.cpus {
			for _, e := range s.codecs {
				if v, ok := verdicts[protocol.Unit{Codec: e.Name, Case: mode}]; ok {
					row := result.Row{
						Codec: e.Name, Library: e.Module, LibraryVersion: libraryVersion(e.Module, versions, d.Go),
						Setting: result.Setting{Mode: mode, Compression: "none", CPU: cmp.Or(cpu, d.CPU), Records: d.Records},
					}
					measure.Judge(&row, v)
					s.doc.Rows = append(s.doc.Rows, row)
					if row.InputCopied {
						s.note(e.Library + " keeps or overwrites the bytes that it decodes, so its decoding includes a copy of them.")
					}
				}
			}
		}
	}
	return nil
}

func (s *session) probe(ctx context.Context, prober *build.Worker) error {
	stage := s.progress.Start("probing", 0)
	defer stage.End()
	d, err := measure.Describe(ctx, s.executor(prober), protocol.Input{})
	if err != nil {
		return err
	}
	var job protocol.Job
	for _, e := range s.codecs {
		if e.Variant == catalog.ReuseVariant && slices.ContainsFunc(s.codecs, func(p catalog.Entry) bool { return p.Name == e.Library }) {
			continue // it would only repeat the plain row
		}
		if failure, missing := prober.Missing[e.Name]; missing {
			s.note(fmt.Sprintf("%s was not probed: %s", e.Name, failure.Reason))
			continue
		}
		for _, name := range d.Cases {
			job.Units = append(job.Units, protocol.Unit{Codec: e.Name, Case: name})
		}
	}
	return measure.Verify(ctx, s.executor(prober), job, func(u protocol.Unit, v protocol.Verdict) {
		s.doc.Probes = append(s.doc.Probes, measure.Probe(u, v))
	})
}
