package measure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// A Timer times rows.
type Timer struct {
	Run      Executor
	Job      protocol.Job           // what all jobs have in common
	Inputs   map[int]protocol.Input // by the number of records that each gives
	Baseline unit.Choice            // the row that ratios are taken to
	Rounds   int                    // or 0 to choose
	// Budget is the time in all for a row that compresses or writes a file, or 0 to
	// choose. A row that would overrun it sits out the remaining rounds.
	Budget time.Duration
	// TimeEach is what a round spends on a row, or 0 to choose.
	TimeEach time.Duration
	// Brisk shortens the time for each mode, as only a few rows will use it.
	Brisk bool
	// Wanted, if set, is asked after some early rounds which rows are to have more. It is to keep
	// those that would win if they were so many times better.
	Wanted func(s result.Setting, margin float64) []unit.Choice
	// Progress is told the fraction that is done and what is going on.
	Progress func(done float64, detail string)
}

// Estimate guesses how long [Timer.Time] will take.
func (t Timer) Estimate(rows []result.Row) time.Duration {
	_, left := outlook(t.groups(rows))
	return left
}

// Time fills in the Ops of the rows that work. Every round is a fresh process, in which
// the rows of a setting take turns. If Time is cut short, the rows hold the rounds
// that were finished.
func (t Timer) Time(ctx context.Context, rows []result.Row) error {
	all := t.groups(rows)
	defer func() {
		for _, g := range all {
			summarizeAll(g.benchmarks, t.Baseline, g.drift())
			for _, b := range g.benchmarks {
				b.Screened = b.retired && len(b.rounds) < g.done
			}
		}
	}()
	for g := next(all); g != nil; g = next(all) {
		spent, left := outlook(all)
		t.Progress(float64(spent)/float64(max(spent+left, 1)), fmt.Sprintf("%s, round %d of %d", g.benchmarks[0].Mode, g.done+1, g.rounds()))
		start := time.Now()
		if err := t.round(ctx, g); err != nil {
			return err
		}
		g.finish(time.Since(start))
		if t.Wanted != nil {
			t.screen(g)
		}
	}
	return nil
}

// screen retires the rows that could not win, by a margin that narrows as the rounds tell more.
func (t Timer) screen(g *group) {
	margin, due := map[int]float64{1: 1.8, 2: 1.45, stats.MinRounds: 1.2}[g.done]
	// A workload's tables show every row, and a pass over a batch or a file gives only one reading.
	if !due || g.done == 1 && !g.Spec().PerRecord && !t.Brisk {
		return
	}
	summarizeAll(g.benchmarks, t.Baseline, g.drift())
	wanted := t.Wanted(g.benchmarks[0].Setting, margin)
	active := slices.DeleteFunc(slices.Clone(g.benchmarks), func(b *benchmark) bool { return b.retired || !b.Status.Works() })
	// The leaders stay in any case: their rounds show the drift.
	slices.SortStableFunc(active, func(a, b *benchmark) int { return cmp.Compare(a.RoundTrip(), b.RoundTrip()) })
	var before, after time.Duration
	spare := fewestForDrift - len(wanted)
	for _, b := range active {
		before += b.spent
		if !slices.Contains(wanted, b.ID()) {
			b.retired, spare = spare <= 0, spare-1
		}
		if !b.retired {
			after += b.spent
		}
	}
	g.each = time.Duration(float64(g.each) * float64(after) / float64(max(before, 1)))
}

// round runs a group's next round. If a row fails and takes others' figures with it, the
// round starts over, so that all the samples of a round are from one process.
func (t Timer) round(ctx context.Context, g *group) error {
	for {
		job := t.job(protocol.Time, g.Records)
		job.Round, job.TimeEach, job.PeakHeap = g.done, g.TimeEach, g.peakHeap
		running := map[unit.Unit]*benchmark{}
		for _, b := range g.benchmarks {
			if b.Status.Works() && len(b.rounds) == g.done && !b.retired && t.withinBudget(b) {
				known := protocol.Known{Steady: b.steady, Baseline: b.ID() == t.Baseline && g.FavoursBaseline}
				running[addRow(&job, *b.Row, known)] = b
			}
		}
		if len(job.Units) == 0 {
			return nil
		}

		run := t.Run
		if g.Spec().UnderLoad {
			run = inTurns(run)
		}

		var timed []protocol.Event
		failed := 0
		err := run(ctx, job, g.CPU, func(e protocol.Event) {
			if e.Verdict != nil {
				Judge(running[e.Unit].Row, protocol.Verdict{Err: "while being timed: " + e.Verdict.Err})
				failed++
			} else if e.Timings != nil {
				timed = append(timed, e)
			}
			g.peakHeap = cmp.Or(g.peakHeap, e.PeakHeap)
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
			b := running[event.Unit]
			b.rounds = append(b.rounds, event.Timings)
			b.reference = append(b.reference, event.ReferenceNS)
			b.steady = event.Steady
			b.spent += event.Spent
		}
		return nil
	}
}

// inTurns gives each of a job's units a process of its own, in another order each round.
func inTurns(run Executor) Executor {
	return func(ctx context.Context, job protocol.Job, cpu int, each func(protocol.Event)) error {
		units := job.Units
		for _, i := range rand.New(rand.NewPCG(job.Input.Seed, uint64(job.Round))).Perm(len(units)) {
			job.Units = units[i : i+1]
			if err := run(ctx, job, cpu, each); err != nil {
				return err
			}
		}
		return nil
	}
}

// withinBudget reports whether a row may have another round.
func (t Timer) withinBudget(b *benchmark) bool {
	budget := t.Budget
	if budget == 0 {
		budget = time.Duration(max(t.Rounds, 10))*time.Second + time.Duration(b.Records)*5*time.Microsecond
	}
	limited := b.Spec().WritesFile || b.ID().Compressed() && !b.Spec().UnderLoad
	return !limited || len(b.rounds) == 0 || b.spent+b.spent/time.Duration(len(b.rounds)) <= budget
}

func (t Timer) job(task protocol.Task, records int) protocol.Job {
	job := t.Job
	job.Task, job.Input, job.Known = task, t.Inputs[records], map[string]protocol.Known{}
	return job
}

// addRow adds a row to a job, with what is known of it and what its verification found out.
func addRow(job *protocol.Job, row result.Row, known protocol.Known) unit.Unit {
	u := row.ID().In(row.Mode)
	known.NeedsCopy = row.InputCopied
	if row.Dictionaries != nil {
		known.Dictionary = row.Dictionaries[job.Fold()]
	}
	job.Units, job.Known[u.String()] = append(job.Units, u), known
	return u
}
