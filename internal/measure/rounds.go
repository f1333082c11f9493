package measure

import (
	"context"
	"errors"
	"fmt"
	"time"

	"serbench/internal/result"
	"serbench/worker/protocol"
)

// A Timer times rows.
type Timer struct {
	Run      Executor
	Job      protocol.Job           // what all jobs have in common
	Inputs   map[int]protocol.Input // by the number of records that each gives
	Baseline string                 // the codec that ratios are taken to
	Rounds   int                    // or 0 to choose
	// Allowance is the time in all for a row that compresses or writes a file, or 0 to
	// choose. A row that would overrun it sits out the remaining rounds.
	Allowance time.Duration
	// Progress is told the fraction that is done and what is going on.
	Progress func(done float64, detail string)
}

// Estimate guesses how long [Timer.Time] will take.
func (t Timer) Estimate(rows []result.Row) time.Duration {
	_, left := outlook(heats(rows, t.Rounds))
	return left
}

// Time fills in the Ops of the rows that work. Every round is a fresh process, in which
// the rows of a setting take turns. If Time is cut short, the rows hold the rounds
// that were finished.
func (t Timer) Time(ctx context.Context, rows []result.Row) error {
	all := heats(rows, t.Rounds)
	defer func() {
		for _, h := range all {
			conclude(h.entrants, t.Baseline)
		}
	}()
	for h := next(all); h != nil; h = next(all) {
		spent, left := outlook(all)
		t.Progress(float64(spent)/float64(max(spent+left, 1)), fmt.Sprintf("%s, round %d of %d", h.entrants[0].Mode, h.done+1, h.rounds()))
		start := time.Now()
		if err := t.round(ctx, h); err != nil {
			return err
		}
		h.finish(time.Since(start))
	}
	return nil
}

// round runs a heat's next round. If a row fails and takes others' figures with it, the
// round starts over, so that all the samples of a round are from one process.
func (t Timer) round(ctx context.Context, h *heat) error {
	for {
		job := t.job(protocol.Time, h.Records)
		job.Round, job.Budget = h.done, budget(h.Mode)
		running := map[protocol.Unit]*entrant{}
		for _, e := range h.entrants {
			if e.Status.Works() && len(e.rounds) == h.done && t.affords(e) {
				running[enlist(&job, *e.Row, e.steady)] = e
			}
		}
		if len(job.Units) == 0 {
			return nil
		}

		var timed []protocol.Event
		failed := 0
		err := t.Run(ctx, job, h.CPU, func(e protocol.Event) {
			if e.Verdict != nil {
				Judge(running[e.Unit].Row, protocol.Verdict{Err: "while being timed: " + e.Verdict.Err})
				failed++
			} else if e.Timings != nil {
				timed = append(timed, e)
			}
		})
		if death, ok := errors.AsType[*Death](err); ok && running[death.Unit] != nil {
			Judge(running[death.Unit].Row, protocol.Verdict{Err: "while being timed, " + death.Reason})
			continue
		}
		if err != nil {
			return err
		}
		if failed > 0 && failed+len(timed) < len(running) {
			continue
		}
		for _, event := range timed {
			e := running[event.Unit]
			e.rounds, e.steady, e.spent = append(e.rounds, event.Timings), event.Steady, e.spent+event.Spent
		}
		return nil
	}
}

// affords reports whether a row may have another round.
func (t Timer) affords(e *entrant) bool {
	allowance := t.Allowance
	if allowance == 0 {
		allowance = time.Duration(max(t.Rounds, 10))*time.Second + time.Duration(e.Records)*5*time.Microsecond
	}
	limited := e.Mode == protocol.File || e.Name() != e.Codec
	return !limited || len(e.rounds) == 0 || e.spent+e.spent/time.Duration(len(e.rounds)) <= allowance
}

func (t Timer) job(task protocol.Task, records int) protocol.Job {
	job := t.Job
	job.Task, job.Input, job.Known = task, t.Inputs[records], map[string]protocol.Known{}
	return job
}

// enlist adds a row to a job, with what its verification and earlier rounds found out.
func enlist(job *protocol.Job, row result.Row, steady []string) protocol.Unit {
	u := protocol.Unit{Codec: row.Codec, Case: row.Mode, Compression: row.Compression}
	job.Units, job.Known[u.String()] = append(job.Units, u), protocol.Known{NeedsCopy: row.InputCopied, Steady: steady}
	return u
}
