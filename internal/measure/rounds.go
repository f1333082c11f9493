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
	// worst round. A run that would take longer than leisure does fewer.
	DefaultRounds = 10
	leisure       = 90 * time.Second

	// budget is the time that a round spends on a row, unless one turn takes more.
	budget = 60 * time.Millisecond
)

// A Timer times rows.
type Timer struct {
	Run      Executor
	Inputs   map[int]protocol.Input // by the number of records that each gives
	Baseline string                 // the codec that ratios are taken to
	Rounds   int                    // or 0 to choose
	// Progress is told the fraction that is done and what is going on.
	Progress func(done float64, detail string)
}

// Estimate guesses how long [Timer.Time] will take.
func (t Timer) Estimate(rows []result.Row) time.Duration {
	var round time.Duration
	for _, row := range rows {
		if row.Status.Works() && row.Mode == protocol.Batch {
			round += max(budget, time.Duration(row.TotalBytes)*20)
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
	return min(DefaultRounds, max(stats.MinRounds, int(leisure/max(each, 1))))
}

// Time fills in the Ops of the rows that work. In every round, each setting gets
// a fresh process in which its rows take turns. If Time is cut short, the rows
// hold the rounds that were finished.
func (t Timer) Time(ctx context.Context, rows []result.Row) error {
	var groups []*group
	for i := range rows {
		at := slices.IndexFunc(groups, func(g *group) bool { return g.Setting == rows[i].Setting })
		if at < 0 {
			at, groups = len(groups), append(groups, &group{Setting: rows[i].Setting, samples: map[*result.Row][][]protocol.Timing{}})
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
}

// round runs one round. If a row brings the process down, that row fails and the
// round starts over, so that all the samples of a round are from one process.
func (t Timer) round(ctx context.Context, g *group, round int) error {
	for {
		job := protocol.Job{Task: protocol.Time, Input: t.Inputs[g.Records], Round: round, Budget: budget, Steady: g.steady()}
		byUnit := map[protocol.Unit]*result.Row{}
		for _, row := range g.rows {
			if u := (protocol.Unit{Codec: row.Codec, Case: row.Mode}); row.Status.Works() {
				job.Units, byUnit[u] = append(job.Units, u), row
				if row.InputCopied {
					job.Copy = append(job.Copy, row.Codec)
				}
			}
		}
		if len(job.Units) == 0 {
			return nil
		}

		timings := map[*result.Row][]protocol.Timing{}
		err := t.Run(ctx, job, g.CPU, func(e protocol.Event) {
			if e.Verdict != nil {
				Judge(byUnit[e.Unit], protocol.Verdict{Err: "while being timed: " + e.Verdict.Err})
			} else if e.Timings != nil {
				timings[byUnit[e.Unit]] = e.Timings
			}
		})
		if death, ok := errors.AsType[*Death](err); ok && byUnit[death.Unit] != nil {
			Judge(byUnit[death.Unit], protocol.Verdict{Err: "while being timed, " + death.Reason})
			continue
		}
		if err != nil {
			return err
		}
		for row, timing := range timings {
			g.samples[row] = append(g.samples[row], timing)
		}
		return nil
	}
}

// steady returns what the first round found out about warming up.
func (g *group) steady() map[string][]string {
	ops := map[string][]string{}
	for row, rounds := range g.samples {
		for _, timing := range rounds[0] {
			if timing.Steady {
				ops[row.Codec] = append(ops[row.Codec], timing.Op)
			}
		}
	}
	return ops
}

func (g *group) summarize(baseline string) {
	var base map[string]result.Op
	for _, row := range g.rows {
		if rounds := g.samples[row]; row.Status.Works() && len(rounds) > 0 {
			for i, timing := range rounds[0] {
				row.Ops[timing.Op] = summarize(rounds, i)
			}
		}
		if row.Codec == baseline {
			base = row.Ops
		}
	}
	for _, row := range g.rows {
		for name, op := range row.Ops {
			if b, ok := base[name]; ok {
				ratio := stats.Ratio(op.SamplesNS, b.SamplesNS)
				op.Ratio = &result.Ratio{Median: ratio.Median}
				op.Ratio.Low, op.Ratio.High = bounds(ratio)
				row.Ops[name] = op
			}
		}
	}
}

// summarize sums up the i-th operation of every round.
func summarize(rounds [][]protocol.Timing, i int) result.Op {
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
	return op
}

func bounds(e stats.Estimate) (low, high *float64) {
	if !e.Bounded {
		return nil, nil
	}
	return &e.Low, &e.High
}
