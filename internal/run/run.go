// Package run takes a [Config] to a result document: it loads the input, builds the
// workers, verifies, checks compatibility, probes, times and advises. It knows nothing of flags, and prints
// nothing but progress.
package run

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"serbench/internal/advise"
	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/gotool"
	"serbench/internal/input"
	"serbench/internal/measure"
	"serbench/internal/plan"
	"serbench/internal/printable"
	"serbench/internal/progress"
	"serbench/internal/redisserver"
	"serbench/internal/result"
	"serbench/internal/schema"
	"serbench/internal/scratchdir"
	"serbench/support/migrate"
	"serbench/worker/bench"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A Builder makes worker programs, as [build.Builder] does.
type Builder interface {
	Scratch(ctx context.Context) (*gotool.Scratch, error)
	MoveTo(place gotool.Place)
	Join(ctx context.Context) error
	Build(ctx context.Context, p build.Program, entries []catalog.Entry) (*build.Worker, error)
	Prober(ctx context.Context, entries []catalog.Entry) (*build.Worker, error)
	Keep(ctx context.Context, w *build.Worker, dir string) error
	Recall(w *build.Worker, question string) []byte
	Remember(w *build.Worker, question string, answer []byte) error
}

// A Runner holds what runs need from their surroundings.
type Runner struct {
	Catalog  []catalog.Entry
	Builder  Builder
	Executor func(paths []string, limits measure.Limits) measure.Executor
	Stdin    io.Reader
	Progress *progress.Reporter
	Temp     string // a private folder, which the caller removes
	// LeaveNote leaves a note for the next run, should this one be killed. Inherited holds
	// those of earlier runs.
	LeaveNote func(note string) error
	Inherited []string
}

// Run carries out c. If it is cut short, it returns the error along with a document of
// what had been finished, unless that was nothing.
func (r Runner) Run(ctx context.Context, c Config) (*result.Document, error) {
	return r.run(ctx, c, func() (*input.Input, error) { return r.Load(ctx, c.Source) })
}

// RunOn is [Runner.Run] for an input that has been loaded.
func (r Runner) RunOn(ctx context.Context, c Config, in *input.Input) (*result.Document, error) {
	return r.run(ctx, c, func() (*input.Input, error) { return in, nil })
}

// Load reads a source's type, and its records as far as that takes no worker.
func (r Runner) Load(ctx context.Context, s Source) (*input.Input, error) {
	in, err := s.Spec.Load(ctx, input.Options{
		Count:      s.mostRecords(),
		CountGiven: len(s.Counts) > 0,
		Seed:       s.Seed,
		Records:    s.Records,
		Encoding:   s.Encoding,
		Table:      s.Table,
		AsStruct:   s.AsStruct,
		Baseline:   s.Baseline,
		Libraries:  catalog.Libraries(r.Catalog),
		Stdin:      r.Stdin,
		Temp:       r.Temp,
		Progress:   r.Progress,
		Scratch:    func() (*gotool.Scratch, error) { return r.Builder.Scratch(ctx) },
	})
	in.Constants = in.Constants.Without(s.NotEnums)
	return in, err
}

// A session is one run under way.
type session struct {
	Runner
	config Config
	plan   plan.Plan
	input  *input.Input
	doc    *result.Document

	earlier *schema.Type // the type in the revision that this one is compared with
	values  string       // a file of the values that both are to use

	inputs    map[int]protocol.Input         // by the number of records that each gives
	described []protocol.Description         // for each of those
	checked   map[unit.Unit]protocol.Verdict // by the compatibility check
	lanes     int                            // how many processes may work on the records at once
	signature migrate.Signature              // for [Runner.Census]
	census    protocol.Census                // of stored values
	filesDir  *scratchdir.Dir
	keptDir   string
	server    *redisserver.Server
	noRedis   error // why the Redis modes are left out
	noRoom    error // why a Redis server was not given all that was asked for
}

func (r Runner) run(ctx context.Context, c Config, load func() (*input.Input, error)) (*result.Document, error) {
	s := r.newSession(c)
	defer s.close()
	if err := s.open(ctx, load); err != nil {
		return nil, err
	}
	return s.finish(s.stages(ctx))
}

func (r Runner) newSession(c Config) *session {
	return &session{Runner: r, config: c, inputs: map[int]protocol.Input{}}
}

// open does all that comes before building.
func (s *session) open(ctx context.Context, load func() (*input.Input, error)) (err error) {
	// A first plan shows the faults of the flags, and whether to start a server.
	spec := s.config.Source.Spec
	if s.plan, err = plan.New(s.config.Plan, spec.Defaults, catalog.ForInput(s.Catalog, nil, spec.CodecNames())); err != nil {
		return err
	}
	if err := s.connect(ctx); err != nil {
		return err
	}
	if s.input, err = load(); err != nil {
		return err
	}
	spec.Type = s.input.Type
	if s.plan, err = plan.New(s.config.Plan, spec.Defaults, catalog.ForInput(s.Catalog, s.input.Type, s.input.Codecs)); err != nil {
		return err
	}
	if s.noRedis != nil {
		s.plan = s.plan.WithoutRedis()
		s.Progress.Note("The Redis modes are left out: %v.", s.noRedis)
	}
	return s.makeFolders()
}

// stages builds, verifies, checks, probes and times. It fills s.doc as it goes.
func (s *session) stages(ctx context.Context) error {
	worker, prober, err := s.build(ctx)
	if err != nil {
		return err
	}
	debug.FreeOSMemory() // loading and generating are over, and the workers need it more
	for _, count := range s.config.Source.counts() {
		if err := s.describe(ctx, worker, count); err != nil {
			return err
		}
	}
	if err := s.identify(ctx, worker); err != nil {
		return err
	}
	s.startDocument(worker)
	if err := s.verifyFirst(ctx, worker); err != nil {
		return err
	}
	s.dropIdleVariants(unit.Safe)
	if err := s.check(ctx, worker); err != nil {
		return err
	}
	s.dropIdleVariants(unit.Compat, unit.Sorted) // what they fix, only the check shows
	if prober != nil {
		if err := s.probe(ctx, prober); err != nil {
			return err
		}
	}
	s.doc.Complete() // screening goes by the advice
	if s.plan.Screens() {
		if err := s.addFinalists(ctx, worker); err != nil {
			return err
		}
	}
	return s.time(ctx, worker)
}

func (s *session) build(ctx context.Context) (worker, prober *build.Worker, err error) {
	if !s.config.Source.Spec.IsWorkload() { // a sample is measured with the versions of the module that it is in
		if err := s.Builder.Join(ctx); err != nil {
			return nil, nil, err
		}
	}
	parts := build.Parts{Compressors: s.plan.Compressors(), Redis: s.server != nil, Baseline: s.plan.Baseline.Codec}
	program := build.ForRecords(s.input.Type, s.input.Source, s.input.Files, parts).After(s.earlier)
	if s.config.Timed && s.config.Rounds != 1 {
		program = program.InLayouts()
	}
	worker, err = s.Builder.Build(ctx, program, s.plan.Linked())
	if err == nil {
		err = s.extract(ctx, worker)
	}
	if err == nil && s.config.Probed {
		prober, err = s.Builder.Prober(ctx, s.probed())
	}
	if err == nil && s.keptDir != "" {
		err = s.Builder.Keep(ctx, worker, s.keptDir)
	}
	return worker, prober, err
}

// time takes the timings and the profiles that were asked for.
func (s *session) time(ctx context.Context, worker *build.Worker) error {
	rows, folders := s.doc.Rows, s.config.Folders
	timer := s.timer(worker)
	if s.config.Rounds == 0 {
		timer.Wanted = s.wanted
	}
	if s.config.Timed {
		stage := s.Progress.Start("measuring", timer.Estimate(rows))
		timer.Progress = stage.Set
		err := timer.Time(ctx, rows)
		stage.End()
		if err != nil {
			return err
		}
	}
	if folders.CPUProfile == "" && folders.MemProfile == "" {
		return nil
	}
	stage := s.Progress.Start("profiling", time.Duration(len(rows))*time.Second)
	defer stage.End()
	timer.Progress = stage.Set
	return timer.Profile(ctx, rows, folders.CPUProfile, folders.MemProfile)
}

func (s *session) timer(worker *build.Worker) measure.Timer {
	return measure.Timer{
		Run:      s.executor(worker),
		Job:      s.job(),
		Inputs:   s.inputs,
		Baseline: s.plan.Baseline,
		Rounds:   s.config.Rounds,
		Budget:   s.config.Budget,
		Brisk:    s.config.Plan.Weigh != nil,
	}
}

// finish completes the document of a run that ended in err, or in none.
func (s *session) finish(err error) (*result.Document, error) {
	if s.doc == nil || len(s.doc.Rows) == 0 {
		return nil, err
	}
	s.doc.Interrupted = err != nil
	if err != nil && !errors.Is(err, context.Canceled) {
		s.note("The run ended early: " + err.Error())
	}
	s.doc.Complete()
	s.doc.SetPlaces()
	s.doc.Advice = advise.For(s.doc, s.config.Advice)
	if s.keptDir != "" && !strings.HasPrefix(s.keptDir, s.Temp+string(filepath.Separator)) {
		s.Progress.Note("kept the generated code and encoded bytes in %s", printable.Line(s.keptDir))
	}
	return s.doc, cmp.Or(err, s.noRoom)
}

func (s *session) executor(w *build.Worker) measure.Executor {
	return measure.Routed(w.For, func(part *build.Worker) measure.Executor { return s.Executor(part.Paths, s.config.Limits()) })
}

// records returns how a worker gets so many records.
func (s *session) records(count int) protocol.Input {
	in := protocol.Input{Count: count, Seed: s.config.Source.Seed, Path: s.input.Path, Values: s.values}
	if s.input.Stored != nil {
		in.ReadWith = s.plan.Baseline.Codec
	}
	return in
}

// liveHeap returns the size of load mode's, or 0 if the run has no such mode.
func (s *session) liveHeap() int64 {
	if !slices.ContainsFunc(s.plan.Modes, bench.IsUnderLoad) {
		return 0
	}
	return cmp.Or(s.config.LiveHeap, bench.DefaultHeap)
}

// job returns what all of the run's jobs have in common.
func (s *session) job() protocol.Job {
	job := protocol.Job{Dir: s.filesDir.Path, Sync: s.config.Fsync, LiveHeap: s.liveHeap()}
	for _, e := range s.plan.Linked() {
		if e.Adapter.Kind == catalog.Own && e.Adapter.Prefixed {
			job.Prefixed = append(job.Prefixed, e.Codec)
		}
	}
	if s.server != nil {
		job.Redis = s.server.Config
	}
	return job
}
