package measure

import (
	"slices"
	"time"

	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/protocol"
)

// mostRounds is where more of them hardly narrow an interval.
const mostRounds = 30

// budget returns the time that a round spends on a row, unless one pass takes more.
func budget(mode string) time.Duration {
	if mode == protocol.RedisKey {
		return 10 * time.Millisecond
	}
	return 25 * time.Millisecond
}

// slot returns the time within which a mode gets rounds beyond the fewest, if it runs
// alone. A batch or a file gives one reading a round, so those need the most.
func slot(mode string) time.Duration {
	switch mode {
	case protocol.Message:
		return 12 * time.Second
	case protocol.RedisKey:
		return 4 * time.Second
	}
	return 24 * time.Second
}

// An entrant is a row, and what its rounds have found so far.
type entrant struct {
	*result.Row
	rounds [][]protocol.Timing // by round, then by operation
	steady []string
	spent  time.Duration
}

// A heat is the rows that share a process: those of one setting, or of batch and
// redis-batch together.
type heat struct {
	result.Setting
	entrants []*entrant
	fixed    int // the number of rounds that was asked for, or 0
	slot     time.Duration

	done  int
	spent time.Duration
	each  time.Duration // what the next round is expected to take
}

func heats(rows []result.Row, fixed int) []*heat {
	var all []*heat
	for i, row := range rows {
		if !row.Status.Works() {
			continue
		}
		if row.Mode == protocol.RedisBatch {
			row.Mode = protocol.Batch
		}
		at := slices.IndexFunc(all, func(h *heat) bool { return h.Setting == row.Setting })
		if at < 0 {
			at, all = len(all), append(all, &heat{Setting: row.Setting, fixed: fixed, slot: slot(row.Mode)})
		}
		h := all[at]
		h.entrants = append(h.entrants, &entrant{Row: &rows[i]})
		if protocol.Serialized(row.Mode) == protocol.Message {
			h.each += budget(row.Mode)
		} else {
			const perByte = 15 // nanoseconds there and back, for a middling library
			h.each += max(budget(row.Mode), time.Duration(max(row.TotalBytes, row.RawBytes))*perByte)
		}
	}
	if len(all) > 1 { // so that a run of three modes stays within a minute
		for _, h := range all {
			h.slot = h.slot * 5 / 8
		}
	}
	return all
}

// finish counts a round that took so long.
func (h *heat) finish(took time.Duration) {
	h.done, h.spent, h.each = h.done+1, h.spent+took, took
}

// rounds returns how many there will be in all, as far as can be told yet.
func (h *heat) rounds() int {
	if h.fixed > 0 {
		return h.fixed
	}
	fit := h.done + max(0, int((h.slot-h.spent)/max(h.each, 1)))
	return max(stats.MinRounds, min(fit, mostRounds))
}

func (h *heat) progress() float64 { return float64(h.done) / float64(h.rounds()) }

// next returns the heat that is furthest behind, or nil if all are done. Going by that
// spreads every heat's rounds over the whole run, and so over the machine's moods.
func next(all []*heat) *heat {
	var behind *heat
	for _, h := range all {
		if h.progress() < 1 && (behind == nil || h.progress() < behind.progress()) {
			behind = h
		}
	}
	return behind
}

// outlook returns the time that the heats have taken, and are expected to take still.
func outlook(all []*heat) (spent, left time.Duration) {
	for _, h := range all {
		spent, left = spent+h.spent, left+time.Duration(h.rounds()-h.done)*h.each
	}
	return spent, left
}
