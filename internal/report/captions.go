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

// Legend returns the lines that explain every [GroupTable] of a timed run.
func Legend(d *result.Document) []string {
	var headings []string
	for _, g := range d.Groups() {
		headings = append(headings, GroupTable(d, g).Rows[0]...)
	}
	return legend(d, d.Groups(), headings)
}

// legend explains the rows and the columns that are shown, and nothing else.
func legend(d *result.Document, groups []result.Group, headings []string) (lines []string) {
	timed := slices.DeleteFunc(slices.Clone(groups), func(g result.Group) bool { return g.Rounds() == 0 })
	if len(timed) == 0 {
		return nil
	}
	anyRow := func(is func(result.Ranked) bool) bool {
		return slices.ContainsFunc(timed, func(g result.Group) bool { return slices.ContainsFunc(g.Rows, is) })
	}
	inMode := func(mode unit.Mode) bool { return anyRow(func(r result.Ranked) bool { return r.Mode == mode }) }
	has := func(heading string) bool {
		return slices.ContainsFunc(headings, func(h string) bool { return strings.HasPrefix(h, heading) })
	}
	say := func(shown bool, text string) {
		if shown {
			lines = append(lines, text)
		}
	}
	say(true, "Rows are ranked by the median time to encode plus decode.")
	say(inMode(unit.Message) || inMode(unit.Batch), "In memory, times are for one record.")
	say(inMode(unit.File) && d.Fsync, "A file's times are for all of it, flushed and synced; reads hit the page cache.")
	say(inMode(unit.File) && !d.Fsync, "A file's times are for all of it, flushed but not synced; reads hit the page cache.")
	say(inMode(unit.Redis), "In redis, times are for one call, and memory is by MEMORY USAGE.")
	say(inMode(unit.RedisBatch), "In redis-batch, times are for the whole slice.")
	say(has("io"), "io leaves out serializing.")
	say(has("p99"), "p99 is the time that one call in a hundred exceeds.")
	say(has("cpu"), "cpu counts all cores.")
	say(has("allocs"), "allocs are to encode/decode a record.")
	say(has("ratio"), "ratio is the size before compression over that after.")
	say(has("encode native"), "native leaves out converting to and from the generated type.")
	say(has("access"), "access reads one field only.")
	say(has("±"), "± is the 95% interval.")
	say(anyRow(func(r result.Ranked) bool { return r.Tied }), "= shares a place: the row cannot be told from that place's first.")
	say(anyRow(func(r result.Ranked) bool { return r.Screened }), "* had few rounds: it was screened out, as it could not win; -iterations gives every row the same.")
	say(anyRow(func(r result.Ranked) bool { return r.Rounds() > 0 && r.Rounds() < stats.MinRounds && !r.Screened }),
		fmt.Sprintf("With fewer than %d rounds there is no 95%% interval, so none is given and ties are not marked.", stats.MinRounds))
	if i := slices.IndexFunc(timed, func(g result.Group) bool { return g.Noise() > 0.15 }); i >= 0 {
		say(true, fmt.Sprintf("The machine was noisy: in %s, a typical row's time against the others varied by ±%.0f%%. Close other programs, or add -iterations.",
			timed[i].Mode, 100*timed[i].Noise()))
	}
	return lines
}

// Remedy says what to try if no row works, or else returns "".
func Remedy(d *result.Document) string {
	if slices.ContainsFunc(d.Rows, func(r result.Row) bool { return r.Status.Works() }) {
		return ""
	}
	if !slices.ContainsFunc(d.Rows, func(r result.Row) bool {
		return r.Compression != unit.Dictionary || r.Records >= unit.DictionaryRecords
	}) {
		return "No row could be measured. Try more records, or another compressor, as in -compress none,zstd."
	}
	if slices.ContainsFunc(d.Rows, func(r result.Row) bool { return strings.Contains(r.Reason, "does not compile") }) {
		return "No codec could be built. The reasons above have the compiler's errors."
	}
	return `No row can carry these records. Try tagging the field that the reasons name with json:"-", naming a type without it, ` +
		"other -codecs, or your own codec with -codecs ours=./pkg. `serbench schema` shows the type as it was read."
}
