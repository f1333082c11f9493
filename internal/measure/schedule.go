package measure

import (
	"cmp"
	"slices"
	"time"

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/bench"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// mostRounds is where more of them hardly narrow an interval.
const mostRounds = 30

// A benchmark is a row, and what its rounds have found so far.
type benchmark struct {
	*result.Row
	rounds    [][]protocol.Timing // by round, then by operation
	reference []float64
	steady    []unit.Op
	spent     time.Duration
	// retired is set once it is to sit out the remaining rounds.
	retired bool
}

// samples returns an operation's time in each round.
func (b *benchmark) samples(op unit.Op) []float64 {
	var ns []float64
	for _, t := range byOp(b.rounds)[op] {
		ns = append(ns, t.NS)
	}
	return ns
}

// A group is the rows that share a process: those of one setting, and of the modes that are timed with it.
type group struct {
	result.Setting
	benchmarks []*benchmark
	fixed      int // the number of rounds that was asked for, or 0
	bench.Pace
	modeTime time.Duration // within which it gets rounds beyond the fewest

	peakHeap uint64 // of the first round, which has every row
	done     int
	spent    time.Duration
	each     time.Duration // what the next round is expected to take
}

func (t Timer) groups(rows []result.Row) []*group {
	var all []*group
	for i, row := range rows {
		if !row.Status.Works() {
			continue
		}
		row.Mode = cmp.Or(row.Spec().TimedWith, row.Mode)
		at := slices.IndexFunc(all, func(g *group) bool { return g.Setting == row.Setting })
		if at < 0 {
			at, all = len(all), append(all, &group{Setting: row.Setting, fixed: t.Rounds, Pace: row.Spec().Pace})
		}
		g := all[at]
		g.benchmarks = append(g.benchmarks, &benchmark{Row: &rows[i]})
		switch spec := row.Spec(); {
		case spec.UnderLoad:
			g.each += time.Second
		case spec.PerRecord:
			g.each += g.TimeEach
		default:
			const perByte = 15 // nanoseconds to encode and decode, for a middling library
			g.each += max(g.TimeEach, time.Duration(max(row.TotalBytes, row.RawBytes))*perByte)
		}
	}
	for _, g := range all {
		g.TimeEach, g.modeTime = cmp.Or(t.TimeEach, g.TimeEach), g.Alone
		if t.Brisk {
			g.modeTime = g.Brisk
		} else if len(all) > 1 {
			g.modeTime = g.Shared
		}
	}
	return all
}

// finish counts a round that took so long.
func (g *group) finish(took time.Duration) {
	g.done, g.spent, g.each = g.done+1, g.spent+took, took
}

// rounds returns how many there will be in all, as far as can be told yet.
func (g *group) rounds() int {
	if g.fixed > 0 {
		return g.fixed
	}
	fit := g.done + max(0, int((g.modeTime-g.spent)/max(g.each, 1)))
	return max(stats.MinRounds, min(fit, mostRounds))
}

func (g *group) progress() float64 { return float64(g.done) / float64(g.rounds()) }

// next returns the group that is furthest behind, or nil if all are done. Going by that
// spreads every group's rounds over the whole run, and so over the machine's changing load.
func next(all []*group) *group {
	var behind *group
	for _, g := range all {
		if g.progress() < 1 && (behind == nil || g.progress() < behind.progress()) {
			behind = g
		}
	}
	return behind
}

// outlook returns the time that the groups have taken, and are expected to take still.
func outlook(all []*group) (spent, left time.Duration) {
	for _, g := range all {
		spent, left = spent+g.spent, left+time.Duration(g.rounds()-g.done)*g.each
	}
	return spent, left
}
