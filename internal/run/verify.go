package run

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/measure"
	"serbench/internal/plan"
	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// describe has the worker load so many records, or refuse them.
func (s *session) describe(ctx context.Context, worker *build.Worker, count int) error {
	d, err := measure.Describe(ctx, s.executor(worker), s.records(count))
	if _, done := s.inputs[d.Records]; err != nil || done { // two counts can both be more than there are records
		return err
	}
	s.inputs[d.Records], s.described = s.records(count), append(s.described, d)
	return nil
}

// verifyFirst adds the first rows, for each count of records that was described.
func (s *session) verifyFirst(ctx context.Context, worker *build.Worker) error {
	for _, d := range s.described {
		s.describeRecords(d)
		if err := s.verify(ctx, worker, d, s.plan.FirstTasks()); err != nil {
			return err
		}
	}
	return nil
}

// withoutUselessDictionaries returns tasks less the dictionaries that nobody asked for, if so many
// of the input's records would make a poor one.
func (s *session) withoutUselessDictionaries(tasks []plan.Task, records int) []plan.Task {
	hasOne := func(t plan.Task) bool { return t.Compression.HasDictionary() }
	switch {
	case len(s.config.Plan.Compressions) > 0 || s.plan.Baseline.Compression.HasDictionary() || !slices.ContainsFunc(tasks, hasOne):
		return tasks
	case s.input.IsMadeUp:
		s.note("Compression with a dictionary is left out, because one of made-up values would say nothing about real ones.")
	case records < unit.DictionaryRecords:
		s.note(fmt.Sprintf("Compression with a dictionary is left out, because it needs %d records and there are %d.", unit.DictionaryRecords, records))
	default:
		return tasks
	}
	return slices.DeleteFunc(tasks, hasOne)
}

// verify adds a row for each task, on the records that d describes.
func (s *session) verify(ctx context.Context, worker *build.Worker, d protocol.Description, tasks []plan.Task) error {
	tasks = s.withoutUselessDictionaries(tasks, d.Records)
	stage := s.Progress.Start("verifying round trips", time.Second*time.Duration(1+d.Records*len(tasks)/150_000))
	defer stage.End()

	job := s.job()
	job.Task, job.Input = protocol.Verify, s.inputs[d.Records]
	s.lanes = s.mostLanes(d)
	if s.keptDir != "" {
		job.Keep = map[string]string{}
		for u, path := range s.plan.KeptFiles(s.keptDir) {
			job.Keep[u.String()] = path
		}
	}

	verdicts := map[unit.Unit]protocol.Verdict{}
	var units []unit.Unit
	for _, t := range tasks {
		if failure, missing := worker.Failure(t.Choice()); missing {
			verdicts[t.Unit] = protocol.Verdict{Err: failure.Reason, Unsupported: failure.Unsupported}
		} else if why := t.Refusal(); why != "" {
			verdicts[t.Unit] = protocol.Verdict{Err: why, Unsupported: true}
		} else {
			units = append(units, t.Unit)
		}
	}
	if s.server != nil {
		s.server.Used = true
	}
	err := measure.VerifyLanes(ctx, s.executor(worker), job, plan.Lanes(units, s.lanes), func(u unit.Unit, v protocol.Verdict) {
		verdicts[u] = v
		if v.NoRoom != "" {
			s.noRoom = errors.New("some values were " + v.NoRoom)
		}
		stage.Set(float64(len(verdicts))/float64(len(tasks)), "")
	})
	return errors.Join(err, s.addRows(worker, d, tasks, verdicts))
}

// mostLanes returns how many processes may verify at once. Each holds several copies of
// the records, and the room on a user's Redis server can only be checked for one.
func (s *session) mostLanes(d protocol.Description) int {
	const mostBytes, most = 100e6, 8
	if s.server != nil && !s.server.Private {
		return 1
	}
	return max(1, min(mostBytes/max(d.Bytes, 1), runtime.GOMAXPROCS(0), most))
}

// addRows adds a row for each task that has a verdict, in each setting.
func (s *session) addRows(worker *build.Worker, d protocol.Description, tasks []plan.Task, verdicts map[unit.Unit]protocol.Verdict) error {
	pinned, err := catalog.PinnedVersions()
	if err != nil {
		return err
	}
	cpus := s.config.CPUs
	if len(cpus) == 0 {
		cpus = []int{d.CPU}
	}
	for _, mode := range bench.Modes() {
		for _, cpu := range cpus {
			for _, t := range tasks {
				v, verified := verdicts[t.Unit]
				if !verified || t.Mode != mode {
					continue
				}
				row := result.Row{Codec: t.Codec, Compression: t.Compression, Setting: result.Setting{Mode: mode, CPU: cpu, Records: d.Records}}
				s.addVersions(&row, t.Entry, worker, pinned)
				measure.Judge(&row, v)
				s.doc.Rows = append(s.doc.Rows, row)
				if row.InputCopied {
					s.note(t.Codec.Library + " keeps or overwrites the bytes that it decodes, so its decoding includes a copy of them.")
				}
			}
		}
	}
	return nil
}

// dropIdleVariants leaves out the variants that nobody asked for, and whose options
// make no difference to this input.
func (s *session) dropIdleVariants(variants ...unit.Variant) {
	for _, codec := range s.plan.OnTrial() {
		if !slices.Contains(variants, codec.Variant) || s.doc.Improves(codec, codec.Plain()) {
			continue
		}
		s.plan = s.plan.Without(codec)
		s.doc.Rows = slices.DeleteFunc(s.doc.Rows, func(r result.Row) bool { return r.Codec == codec })
		s.doc.Codecs = slices.DeleteFunc(s.doc.Codecs, func(c result.Codec) bool { return c.Name == codec })
	}
}
