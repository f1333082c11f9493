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
	"strings"
	"time"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/gotool"
	"serbench/internal/input"
	"serbench/internal/input/gotype"
	"serbench/internal/measure"
	"serbench/internal/output"
	"serbench/internal/printable"
	"serbench/internal/progress"
	"serbench/internal/redisserver"
	"serbench/internal/result"
	"serbench/internal/schema"
	"serbench/worker/protocol"
	"serbench/worker/redis"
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

// connect gets a Redis server if a mode needs one. Without one, the modes that
// weren't asked for by name are left out.
func (s *session) connect(ctx context.Context) (err error) {
	switch {
	case !slices.ContainsFunc(s.modes, protocol.UsesRedis):
	case s.redis.Addr != "":
		if s.server, err = redisserver.Connect(s.redis); errors.Is(err, redis.ErrAddress) {
			return usageError{err}
		}
	default:
		if s.server, err = redisserver.Start(ctx, s.temp); errors.Is(err, redisserver.ErrNotInstalled) && !s.redisNamed {
			s.modes, s.skipped = slices.DeleteFunc(slices.Clone(s.modes), protocol.UsesRedis), "The Redis modes are left out: "+err.Error()+"."
			return nil
		}
	}
	return err
}

// close removes all that the session has put outside its temporary folder.
func (s *session) close() {
	if s.files != "" {
		_ = os.RemoveAll(s.files) // nothing more could be done about a failure
	}
	if s.server != nil {
		if err := s.server.Close(); err != nil {
			s.progress.Note("serbench: %s", printable.Line(err.Error()))
		}
	}
}

// job returns what all of the session's jobs have in common.
func (s *session) job() protocol.Job {
	job := protocol.Job{Dir: s.files, Sync: s.fsync}
	if s.server != nil {
		job.Redis = s.server.Config
	}
	return job
}

// prepare makes the folders that a run writes to, so that a fault in one costs no wait.
func (s *session) prepare() (err error) {
	for _, dir := range []string{s.output, s.keep, s.cpuProfile, s.memProfile, s.dir} {
		if dir != "" {
			if err := output.Check(dir); err != nil {
				return err
			}
		}
	}
	if s.files, err = os.MkdirTemp(cmp.Or(s.dir, s.temp), "serbench-files-"); err != nil || s.keep == "" {
		return err
	}
	// Making this folder claims an empty one; no run writes over another's files.
	s.kept = s.keep
	others, err := os.ReadDir(s.keep)
	others = slices.DeleteFunc(others, func(e os.DirEntry) bool { return e.Name() == filepath.Base(s.files) })
	if err != nil || len(others) > 0 || os.Mkdir(filepath.Join(s.keep, "encoded"), 0o700) != nil {
		if s.kept, err = os.MkdirTemp(s.keep, time.Now().Format("serbench_20060102_150405_")); err == nil {
			err = os.Mkdir(filepath.Join(s.kept, "encoded"), 0o700)
		}
	}
	return err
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
	worker, err := s.buildWorker(ctx, s.codecs)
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
	var parts build.Parts
	if len(codecs) > 0 {
		parts = build.Parts{Compressors: compressors(s.tasks()), Redis: s.server != nil}
	}
	return s.builder.Build(ctx, build.ForRecords(s.input.Type, s.input.Source, s.input.Files, parts), codecs)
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
	tasks := s.tasks()
	stage := s.progress.Start("verifying round trips", time.Second*time.Duration(1+count*len(tasks)/50_000))
	defer stage.End()
	job := s.job()
	job.Input = s.workerInput(count)
	d, err := measure.Describe(ctx, s.executor(worker), job.Input)
	if _, known := inputs[d.Records]; err != nil || known {
		return err // two counts can both be more than there are records
	}
	inputs[d.Records] = job.Input
	s.doc.Input.Records = d.Records
	s.note(d.Notes...)
	if s.kept != "" {
		job.Keep = keptNames(tasks, s.kept)
	}

	verdicts := map[protocol.Unit]protocol.Verdict{}
	for _, t := range tasks {
		if failure, missing := worker.Missing[t.Codec]; missing {
			verdicts[t.Unit] = protocol.Verdict{Err: failure.Reason, Unsupported: failure.Unsupported}
		} else if why := t.refusal(); why != "" {
			verdicts[t.Unit] = protocol.Verdict{Err: why, Unsupported: true}
		} else {
			job.Units = append(job.Units, t.Unit)
		}
	}
	err = measure.Verify(ctx, s.executor(worker), job, func(u protocol.Unit, v protocol.Verdict) {
		if verdicts[u] = v; v.NoRoom {
			s.refused = errors.New("some rows were " + v.Err[strings.Index(v.Err, protocol.ErrNoRoom.Error()):])
		}
		stage.Set(float64(len(verdicts))/float64(len(tasks)), "")
	})
	return errors.Join(err, s.addRows(d, tasks, verdicts))
}

func (s *session) addRows(d protocol.Description, tasks []task, verdicts map[protocol.Unit]protocol.Verdict) error {
	versions, err := pinnedVersions()
	if err != nil {
		return err
	}
	maps.Copy(versions, d.Modules)
	for _, mode := range s.modes {
		for _, cpu := range s.cpus {
			for _, t := range tasks {
				v, ok := verdicts[t.Unit]
				if !ok || t.Case != mode {
					continue
				}
				row := result.Row{
					Codec: t.Codec, Library: t.entry.Module, LibraryVersion: libraryVersion(t.entry.Module, versions, d.Go),
					Compression: t.Compression, Setting: result.Setting{Mode: mode, CPU: cmp.Or(cpu, d.CPU), Records: d.Records},
				}
				measure.Judge(&row, v)
				s.doc.Rows = append(s.doc.Rows, row)
				if row.InputCopied {
					s.note(t.entry.Library + " keeps or overwrites the bytes that it decodes, so its decoding includes a copy of them.")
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
