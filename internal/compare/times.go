package compare

import (
	"fmt"
	"math"
	"slices"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

// An Op is the change in one operation.
type Op struct {
	Name        unit.Op `json:"op"`
	Ratio       float64 `json:"time_ratio"` // new over old
	Significant bool    `json:"significant"`
	OldAllocs   float64 `json:"old_allocs"`
	NewAllocs   float64 `json:"new_allocs"`

	// exceeds reports whether the true ratio is surely above a bound.
	exceeds func(bound float64) bool
}

const (
	// falseAlarm is the chance that any of a report's times is wrongly called significant. Each
	// comparison gets its share of it.
	falseAlarm = 0.05
	// luck is the change in time that the placing of code in memory can make.
	luck = 1.02
	// oneRoundsNoise is how much slower than any other a single round may be by chance.
	oneRoundsNoise = 1.5
)

// eachOp adds an Op, which judge completes, for each operation that was timed on both sides.
// alpha is the chance of an error that it may take.
func (r *Report) eachOp(judge func(op *Op, row Pair, before, after []float64, alpha float64)) {
	timed := func(row Pair) (names []unit.Op) {
		spec := row.current.Spec()
		return slices.DeleteFunc([]unit.Op{spec.Encode, spec.Decode}, func(name unit.Op) bool {
			return len(row.old.Ops[name].SamplesNS) == 0 || len(row.current.Ops[name].SamplesNS) == 0
		})
	}
	comparisons := 0
	for _, row := range r.Rows {
		comparisons += len(timed(row))
	}
	for i, row := range r.Rows {
		for _, name := range timed(row) {
			was, is := row.old.Ops[name], row.current.Ops[name]
			op := Op{Name: name, OldAllocs: was.Allocs, NewAllocs: is.Allocs}
			judge(&op, row, was.SamplesNS, is.SamplesNS, falseAlarm/float64(comparisons))
			r.Rows[i].Ops = append(r.Rows[i].Ops, op)
		}
	}
}

// attainable raises alpha, up to [falseAlarm], until the rounds could meet it. With few rounds
// and many rows, no slowdown could fail a gate otherwise.
func attainable(alpha float64, canMeet func(alpha float64) bool) float64 {
	for alpha < falseAlarm && !canMeet(alpha) {
		alpha = min(1.5*alpha, falseAlarm)
	}
	return alpha
}

// timeInTurns compares rows whose rounds took turns. Nothing is subtracted.
func (r *Report) timeInTurns() {
	var unsure []string
	r.eachOp(func(op *Op, row Pair, before, after []float64, alpha float64) {
		ratios := stats.Ratios(after, before)
		ratio := stats.Within(ratios, 1-attainable(alpha, func(alpha float64) bool { return stats.Within(ratios, 1-alpha).Bounded }))
		op.Ratio = ratio.Median
		op.exceeds = func(bound float64) bool { return ratio.Bounded && ratio.Low > bound }
		op.Significant = op.exceeds(luck) || ratio.Bounded && ratio.High < 1/luck
		if !ratio.Bounded {
			unsure = append(unsure, row.Label)
		} else {
			r.timed++
		}
	})
	r.noteTooFew(unsure)
}

// timeApart compares rows of two runs. The machine's drift between them is taken from the
// reference benchmark alone: what the rows have in common may well be the user's change.
func (r *Report) timeApart() {
	var drifts []float64
	var unsure []string
	lacking := false
	r.eachOp(func(op *Op, row Pair, before, after []float64, alpha float64) {
		alpha = attainable(alpha, func(alpha float64) bool { return stats.CanDiffer(len(before), len(after), alpha) })
		doubt := luck
		if hasReference(row.old) && hasReference(row.current) {
			before, after = stats.Ratios(before, row.old.ReferenceNS), stats.Ratios(after, row.current.ReferenceNS)
			drift := stats.Median(row.current.ReferenceNS).Median / stats.Median(row.old.ReferenceNS).Median
			drifts = append(drifts, drift)
			// Load doesn't slow all code alike, so the correction may be off by a part of itself.
			doubt *= math.Cbrt(max(drift, 1/drift))
		} else {
			lacking = true
		}
		op.Ratio = stats.Median(after).Median / stats.Median(before).Median
		beyond := func(bound float64) bool { return stats.Differ(scale(before, bound), after, alpha) }
		op.exceeds = func(bound float64) bool { return op.Ratio > bound*doubt && beyond(bound*doubt) }
		if row.current.Screened && len(after) < stats.MinRounds && len(before) >= stats.MinRounds {
			// It may have lost its rounds by getting slower, and then has too few for the test.
			op.exceeds = func(bound float64) bool { return slices.Min(after) > bound*doubt*oneRoundsNoise*slices.Max(before) }
		}
		op.Significant = op.exceeds(1) || op.Ratio < 1/doubt && beyond(1/doubt)
		if !stats.CanDiffer(len(before), len(after), alpha) {
			unsure = append(unsure, row.Label)
		} else {
			r.timed++
		}
	})
	r.noteTooFew(unsure)
	if lacking {
		r.Notes = append(r.Notes, "A result has no reference benchmark, so nothing is subtracted: a change in the machine's speed shows as a change in the codecs.")
	} else if len(drifts) > 0 {
		if drift := stats.Median(drifts).Median; math.Abs(drift-1) >= 0.03 {
			r.Notes = append(r.Notes, fmt.Sprintf("The reference benchmark's time changed by %+.0f%%. That is the machine's drift, and is left out.", 100*(drift-1)))
		}
	}
}

func hasReference(r result.Row) bool {
	return len(r.ReferenceNS) == r.Rounds() && !slices.ContainsFunc(r.ReferenceNS, func(ns float64) bool { return ns <= 0 })
}

func (r *Report) noteTooFew(rows []string) {
	if len(rows) > 0 {
		r.Notes = append(r.Notes, "No change in time can be significant for "+printable.List(slices.Compact(rows), 4)+
			": there are too few rounds. Use -iterations 6 or more.")
	}
}

func scale(values []float64, factor float64) []float64 {
	out := slices.Clone(values)
	for i := range out {
		out[i] *= factor
	}
	return out
}
