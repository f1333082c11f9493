package report

import (
	"fmt"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

// Machine describes where a run was made.
func Machine(env result.Environment) string {
	return fmt.Sprintf("%s %s/%s, %s, %s", env.Go, env.OS, env.Arch, env.CPUModel, printable.Count(env.Cores, "core"))
}

// Assumptions describes what a piece of advice rests on.
func Assumptions(a result.Advice) string {
	text := fmt.Sprintf("%s mode, %s/s, %g:1 reads to writes", a.Mode, Size(a.Bandwidth), a.Reads)
	if len(a.Require) > 0 {
		text += "; only " + strings.Join(printable.Strings(a.Require), ", ")
	}
	return text
}

// Title names a group by its mode, and by what else sets it apart from the others.
func Title(g result.Group, all []result.Group) string {
	text := string(g.Mode) + map[unit.Mode]string{
		unit.Message: ": each record alone", unit.Batch: ": the whole slice as one value", unit.File: ": all the records in one file",
		unit.Redis: ": a key for each record", unit.RedisBatch: ": the whole slice under one key",
	}[g.Mode]
	if slices.ContainsFunc(all, func(o result.Group) bool { return o.Records != g.Records }) {
		text += ", " + printable.Count(g.Records, "record")
	}
	if slices.ContainsFunc(all, func(o result.Group) bool { return o.CPU != g.CPU }) {
		text += fmt.Sprint(", GOMAXPROCS ", g.CPU)
	}
	if g.Rounds() > 0 {
		text += " (" + printable.Count(g.Rounds(), "round") + ")"
	}
	return text
}

// Legend returns the lines that explain the tables of a timed run.
func Legend(d *result.Document) (lines []string) {
	timed := slices.DeleteFunc(d.Groups(), func(g result.Group) bool { return g.Rounds() == 0 })
	if len(timed) == 0 {
		return nil
	}
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	explain := func(text string, modes ...unit.Mode) {
		if slices.ContainsFunc(timed, func(g result.Group) bool { return slices.Contains(modes, g.Mode) }) {
			say("%s", text)
		}
	}
	say("Rows go by the time there and back. Times are medians.")
	explain("message and batch: times and allocs (encode/decode) are per record; cpu counts all cores.", unit.Message, unit.Batch)
	explain("file: times are for the whole file, flushed and closed, "+map[bool]string{true: "and", false: "but not"}[d.Fsync]+
		" synced; reads hit the page cache.", unit.File)
	explain("redis: the p50 and p99 of one call; io leaves out serializing. Memory is by MEMORY USAGE.", unit.Redis)
	explain("redis-batch: times are for the whole slice; io leaves out serializing.", unit.RedisBatch)
	if slices.ContainsFunc(d.Rows, func(r result.Row) bool { return r.Ops[unit.Access].MedianNS+r.Ops[unit.EncodeNative].MedianNS > 0 }) {
		say("native leaves out converting to and from the generated type. access reads one field only.")
	}
	if slices.ContainsFunc(timed, func(g result.Group) bool { return g.Rounds() >= stats.MinRounds }) {
		say("± is the 95%% interval. = marks a tie: the row cannot be told from the one above it.")
	}
	if slices.ContainsFunc(d.Rows, func(r result.Row) bool { return r.Rounds() > 0 && r.Rounds() < stats.MinRounds }) {
		say("With fewer than %d rounds there is no 95%% interval, so none is given and ties are not marked.", stats.MinRounds)
	}
	for _, g := range timed {
		if noise := g.Noise(); noise > 0.15 {
			say("The machine was noisy: in %s, a typical row's time against the others varied by ±%.0f%%. Close other programs, or add -iterations.", g.Mode, 100*noise)
			break
		}
	}
	return lines
}
