package cli

import (
	"cmp"
	"context"
	"io"
	"runtime/debug"
	"slices"
	"time"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/gotool"
	"serbench/internal/input"
	"serbench/internal/input/gotype"
	"serbench/internal/measure"
	"serbench/internal/progress"
	"serbench/internal/redisserver"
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
	files   string // the folder made for file mode
	skipped string // why the Redis modes are left out
	server  *redisserver.Server
	refused error // why a Redis server was not given all that was asked for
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
	if err := s.prepare(); err != nil {
		return err
	}
	if s.skipped != "" {
		s.progress.Note("%s", s.skipped)
	}
	worker, err := s.buildWorker(ctx, s.codecs, timed && s.rounds != 1)
	if err != nil {
		return err
	}
	prober, err := s.buildProber(ctx)
	if err != nil {
		return err
	}
	if s.keep != "" {
		if err := s.builder.Keep(worker, s.kept); err != nil {
			return err
		}
	}

	debug.FreeOSMemory() // loading and generating are over, and the workers need it more
	s.startDocument()
	timer := measure.Timer{
		Run: s.executor(worker), Job: s.job(), Inputs: map[int]protocol.Input{},
		Baseline: s.doc.Baseline, Rounds: s.rounds, Allowance: s.budget,
	}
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

func (s *session) buildWorker(ctx context.Context, codecs []catalog.Entry, inLayouts bool) (*build.Worker, error) {
	if _, err := s.scratch(ctx); err != nil {
		return nil, err
	}
	var parts build.Parts
	if len(codecs) > 0 {
		parts = build.Parts{Compressors: compressors(s.tasks()), Redis: s.server != nil}
	}
	program := build.ForRecords(s.input.Type, s.input.Source, s.input.Files, parts)
	if inLayouts {
		program = program.InLayouts()
	}
	return s.builder.Build(ctx, program, codecs)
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
	gigabytes := float64(4 + 2*(slices.Max(s.counts)/100_000))
	return measure.Program(w.Paths, cmp.Or(s.timeout, patience), uint64(1e9*cmp.Or(s.memory, gigabytes)))
}

func (s *session) workerInput(count int) protocol.Input {
	return protocol.Input{Count: count, Seed: s.seed, Path: s.input.Path}
}

// countRecords asks a worker with no rows about records that only it can load.
func (s *session) countRecords(ctx context.Context) error {
	worker, err := s.buildWorker(ctx, nil, false)
	if err != nil {
		return err
	}
	d, err := measure.Describe(ctx, s.executor(worker), s.workerInput(slices.Max(s.counts)))
	s.input.Records, s.input.Notes = d.Records, append(s.input.Notes, d.Notes...)
	return err
}
