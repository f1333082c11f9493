package run

import (
	"cmp"
	"context"
	"slices"
	"time"

	"serbench/internal/advise"
	"serbench/internal/build"
	"serbench/internal/plan"
	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/unit"
)

// addFinalists screens the codecs, and adds the other rows of the codecs that could win.
func (s *session) addFinalists(ctx context.Context, worker *build.Worker) error {
	finalists, err := s.finalists(ctx, worker)
	if err != nil {
		return err
	}
	earlier := len(s.doc.Rows)
	for _, d := range s.described {
		if err := s.verify(ctx, worker, d, s.plan.FinalTasks(finalists)); err != nil {
			return err
		}
	}
	for i := earlier; i < len(s.doc.Rows); i++ {
		s.addFindings(&s.doc.Rows[i])
	}

	s.doc.Complete()
	// The screening's rows stay only if they were wanted. One that failed still has to say why.
	tasks := s.plan.Tasks()
	s.doc.Rows = slices.DeleteFunc(s.doc.Rows, func(r result.Row) bool {
		return r.Status.Works() && !slices.ContainsFunc(tasks, func(t plan.Task) bool { return t.Unit == r.ID().In(r.Mode) })
	})
	s.doc.Codecs = slices.DeleteFunc(s.doc.Codecs, func(c result.Codec) bool {
		return !slices.ContainsFunc(s.doc.Rows, func(r result.Row) bool { return r.Codec == c.Name })
	})
	slices.SortStableFunc(s.doc.Rows, func(a, b result.Row) int {
		return cmp.Or(cmp.Compare(a.Records, b.Records), slices.Index(bench.Modes(), a.Mode)-slices.Index(bench.Modes(), b.Mode), cmp.Compare(a.CPU, b.CPU))
	})
	return nil
}

// finalists times each codec briefly, and returns those that could win. The times go no further, since a row's rounds must be those of
// the rows that it is held against.
func (s *session) finalists(ctx context.Context, worker *build.Worker) ([]unit.Codec, error) {
	screening := *s.doc
	screening.Rows = nil
	for _, g := range s.doc.Groups() {
		if g.Mode != bench.Message {
			continue
		}
		screening.Rows = nil // of a sweep, the last
		for _, r := range g.Rows {
			r.Ops = map[unit.Op]result.Timing{}
			screening.Rows = append(screening.Rows, r.Row)
		}
	}
	stage := s.Progress.Start("screening", 2*time.Second)
	defer stage.End()
	timer := s.timer(worker)
	timer.Rounds, timer.TimeEach, timer.Progress = screeningRounds, screeningTimeEach, stage.Set
	err := timer.Time(ctx, screening.Rows)
	return advise.Finalists(&screening, s.config.Advice), err
}

// One short round can be off by a third. The median of three seldom is.
const (
	screeningRounds   = 3
	screeningTimeEach = time.Millisecond // which is to say one pass
)

// wanted returns the rows of a setting that are to have more rounds.
func (s *session) wanted(setting result.Setting, margin float64) []unit.Choice {
	rows := advise.Contenders(s.doc, s.config.Advice, setting, margin)
	for _, r := range s.doc.Rows {
		if r.Setting == setting && !s.plan.MayScreen(r.ID(), r.Mode) && !slices.Contains(rows, r.ID()) {
			rows = append(rows, r.ID())
		}
	}
	return rows
}
