package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"serbench/internal/build"
	"serbench/internal/catalog"
	"serbench/internal/emit/gotypes"
	"serbench/internal/measure"
	"serbench/internal/result"
	"serbench/worker/protocol"
)

// verify adds the rows for one count, and notes in inputs how to get its records.
func (s *session) verify(ctx context.Context, worker *build.Worker, count int, inputs map[int]protocol.Input) error {
	tasks := s.tasks()
	stage := s.progress.Start("verifying round trips", time.Second*time.Duration(1+count*len(tasks)/150_000))
	defer stage.End()
	job := s.job()
	job.Input = s.workerInput(count)
	d, err := measure.Describe(ctx, s.executor(worker), job.Input)
	if _, known := inputs[d.Records]; err != nil || known {
		return err // two counts can both be more than there are records
	}
	inputs[d.Records] = job.Input
	declarations, _ := gotypes.Describe(s.input.Type)
	s.doc.Input.Records, s.doc.Input.Fingerprint = d.Records, fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, declarations, d.Bytes)))
	s.note(d.Notes...)
	if s.kept != "" {
		job.Keep = keptNames(tasks, s.kept)
	}

	verdicts := map[protocol.Unit]protocol.Verdict{}
	lanes := make([][]protocol.Unit, s.lanes(d))
	var libraries []string
	for _, t := range tasks {
		if failure, missing := worker.Missing[t.Codec]; missing {
			verdicts[t.Unit] = protocol.Verdict{Err: failure.Reason, Unsupported: failure.Unsupported}
		} else if why := t.refusal(); why != "" {
			verdicts[t.Unit] = protocol.Verdict{Err: why, Unsupported: true}
		} else {
			// A library's rows stay together, in the catalog's order.
			if !slices.Contains(libraries, t.entry.Library) {
				libraries = append(libraries, t.entry.Library)
			}
			lane := &lanes[slices.Index(libraries, t.entry.Library)%len(lanes)]
			*lane = append(*lane, t.Unit)
		}
	}
	err = measure.VerifyLanes(ctx, s.executor(worker), job, lanes, func(u protocol.Unit, v protocol.Verdict) {
		if verdicts[u] = v; v.NoRoom {
			_, why, _ := strings.Cut(v.Err, protocol.ErrNoRoom.Error())
			s.refused = fmt.Errorf("some rows were %w%s", protocol.ErrNoRoom, why)
		}
		stage.Set(float64(len(verdicts))/float64(len(tasks)), "")
	})
	return errors.Join(err, s.addRows(d, tasks, verdicts))
}

// lanes returns how many processes may verify at once. Each holds several copies of
// the records, and the room on a user's Redis server can only be checked for one.
func (s *session) lanes(d protocol.Description) int {
	const mostBytes, mostLanes = 100e6, 8
	if s.server != nil && !s.server.Private {
		return 1
	}
	return max(1, min(mostBytes/max(d.Bytes, 1), runtime.GOMAXPROCS(0), mostLanes))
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
