package measure

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/protocol"
)

const (
	// DefaultRounds is enough for the interval to set aside the best and the
	// worst round. A run that would take longer than leisure does fewer, and one that
	// would take less than haste does more, as they narrow the interval.
	DefaultRounds = 10
	mostRounds    = 30
	haste         = 16 * time.Second
	leisure       = 90 * time.Second

	// budget is the time that a round spends on a row, unless one turn takes more.
	budget = 60 * time.Millisecond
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
	var round time.Duration
	for _, row := range rows {
		if row.Status.Works() && row.Mode != protocol.Message && row.Mode != protocol.RedisKey {
			round += max(budget, time.Duration(max(row.TotalBytes, row.RawBytes))*20)
		} else if row.Status.Works() {
			round += budget
		}
	}
	return round * time.Duration(t.rounds(round))
}

func (t Timer) rounds(each time.Duration) int {
	if t.Rounds > 0 {
		return t.Rounds
	}
	within := func(d time.Duration) int { return int(d / max(each, 1)) }
	return max(stats.MinRounds, min(DefaultRounds, within(leisure)), min(mostRounds, within(haste)))
}

// Time fills in the Ops of the rows that work. In every round, each setting gets
// a fresh process in which its rows take turns. If Time is cut short, the rows
// hold the rounds that were finished.
func (t Timer) Time(ctx context.Context, rows []result.Row) error {
	var groups []*group
	for i := range rows {
		at := slices.IndexFunc(groups, func(g *group) bool { return g.Setting == rows[i].Setting })
		if at < 0 {
			at, groups = len(groups), append(groups, &group{Setting: rows[i].Setting, samples: map[*result.Row][][]protocol.Timing{}, spent: map[*result.Row]time.Duration{}})
		}
		groups[at].rows = append(groups[at].rows, &rows[i])
	}
	defer func() {
		for _, g := range groups {
			g.summarize(t.Baseline)
		}
	}()

	start := time.Now()
	for round, rounds := 0, t.rounds(0); round < rounds; round++ {
		for i, g := range groups {
			t.Progress((float64(round)+float64(i)/float64(len(groups)))/float64(rounds),
				fmt.Sprintf("round %d of %d, %s", round+1, rounds, g.Mode))
			if err := t.round(ctx, g, round); err != nil {
				return err
			}
		}
		if round == 0 {
			rounds = t.rounds(time.Since(start))
		}
	}
	return nil
}

// A group is the rows of one setting.
type group struct {
	result.Setting
	rows    []*result.Row
	samples map[*result.Row][][]protocol.Timing // by round, then by operation
	spent   map[*result.Row]time.Duration
}

// round runs one round. If a row brings the process down, that row fails and the
// round starts over, so that all the samples of a round are from one process.
func (t Timer) round(ctx context.Context, g *group, round int) error {
	for {
		job := t.job(protocol.Time, g.Records)
		job.Round, job.Budget = round, budget
		byUnit := map[protocol.Unit]*result.Row{}
		for _, row := range g.rows {
			if row.Status.Works() && len(g.samples[row]) == round && t.affords(row, g.spent[row], round) {
				byUnit[enlist(&job, *row, g.samples[row])] = row
			}
		}
		if len(job.Units) == 0 {
			return nil
		}

		timings := map[*result.Row]protocol.Event{}
		err := t.Run(ctx, job, g.CPU, func(e protocol.Event) {
			if e.Verdict != nil {
				Judge(byUnit[e.Unit], protocol.Verdict{Err: "while being timed: " + e.Verdict.Err})
			} else if e.Timings != nil {
				timings[byUnit[e.Unit]] = e
			}
		})
		if death, ok := errors.AsType[*Death](err); ok && byUnit[death.Unit] != nil {
			Judge(byUnit[death.Unit], protocol.Verdict{Err: "while being timed, " + death.Reason})
			continue
		}
		if err != nil {
			return err
		}
		for row, e := range timings {
			g.samples[row] = append(g.samples[row], e.Timings)
			g.spent[row] += e.Spent
		}
		return nil
	}
}

// affords reports whether a row that has spent so much on its rounds may have another.
func (t Timer) affords(row *result.Row, spent time.Duration, rounds int) bool {
	allowance := t.Allowance
	if allowance == 0 {
		allowance = time.Duration(max(t.Rounds, DefaultRounds))*time.Second + time.Duration(row.Records)*5*time.Microsecond
	}
	limited := row.Mode == protocol.File || row.Name() != row.Codec
	return !limited || rounds == 0 || spent+spent/time.Duration(rounds) <= allowance
}

func (t Timer) job(task protocol.Task, records int) protocol.Job {
	job := t.Job
	job.Task, job.Input, job.Known = task, t.Inputs[records], map[string]protocol.Known{}
	return job
}

// enlist adds a row to a job, with what its verification and first round found out.
func enlist(job *protocol.Job, row result.Row, rounds [][]protocol.Timing) protocol.Unit {
	u := protocol.Unit{Codec: row.Codec, Case: row.Mode, Compression: row.Compression}
	known := protocol.Known{Bytes: row.TotalBytes, NeedsCopy: row.InputCopied}
	for i := 0; len(rounds) > 0 && i < len(rounds[0]); i++ {
		if rounds[0][i].Steady {
			known.Steady = append(known.Steady, rounds[0][i].Op)
		}
	}
	job.Units, job.Known[u.String()] = append(job.Units, u), known
	return u
}

func (g *group) summarize(baseline string) {
	var base map[string]result.Op
	for _, row := range g.rows {
		if rounds := g.samples[row]; row.Status.Works() && len(rounds) > 0 {
			for i, timing := range rounds[0] {
				row.Ops[timing.Op] = summarize(rounds, i, row.Mode == protocol.RedisKey)
			}
		}
		if row.Name() == baseline {
			base = row.Ops
		}
	}
	for _, row := range g.rows {
		for name, op := range row.Ops {
			if b, ok := base[name]; ok && name != result.Access {
				ratio := stats.Ratio(op.SamplesNS, b.SamplesNS)
				op.Ratio = &result.Ratio{Median: ratio.Median}
				op.Ratio.Low, op.Ratio.High = bounds(ratio)
				row.Ops[name] = op
			}
		}
	}
}

// summarize sums up the i-th operation of every round.
func summarize(rounds [][]protocol.Timing, i int, quantiles bool) result.Op {
	column := func(get func(protocol.Timing) float64) []float64 {
		values := make([]float64, len(rounds))
		for r, timings := range rounds {
			values[r] = get(timings[i])
		}
		return values
	}
	op := result.Op{
		SamplesNS:         column(func(t protocol.Timing) float64 { return t.NS }),
		SamplesCPUNS:      column(func(t protocol.Timing) float64 { return t.CPUNS }),
		SamplesAllocs:     column(func(t protocol.Timing) float64 { return t.Allocs }),
		SamplesAllocBytes: column(func(t protocol.Timing) float64 { return t.AllocBytes }),
	}
	median := stats.Median(op.SamplesNS)
	op.MedianNS, op.MeanNS, op.CPUNS = median.Median, stats.Mean(op.SamplesNS), stats.Median(op.SamplesCPUNS).Median
	op.Allocs, op.AllocBytes = stats.Mean(op.SamplesAllocs), stats.Mean(op.SamplesAllocBytes)
	op.LowNS, op.HighNS = bounds(median)
	if quantiles {
		var calls []time.Duration
		for _, timings := range rounds {
			calls = append(calls, timings[i].Latencies...)
		}
		slices.Sort(calls)
		op.P50NS, op.P99NS = float64(stats.Quantile(calls, 0.5)), float64(stats.Quantile(calls, 0.99))
	}
	return op
}

func bounds(e stats.Estimate) (low, high *float64) {
	if !e.Bounded {
		return nil, nil
	}
	return &e.Low, &e.High
}
