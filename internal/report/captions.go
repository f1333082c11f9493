package report

import (
	"fmt"
	"slices"
	"strings"

	"serbench/internal/advise"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

// Machine describes where a run was made.
func Machine(env result.Environment) string {
	return fmt.Sprintf("%s %s/%s, %s, %s", env.Go, env.OS, env.Arch, env.CPUModel, printable.Count(env.Cores, "core"))
}

// AdviceTitle names a use, and says what its advice assumes.
func AdviceTitle(a result.Advice) string {
	reads := fmt.Sprintf("%g reads", a.Reads)
	if a.Reads == 1 {
		reads = "1 read"
	}
	text := fmt.Sprintf("For %s, where %s (%g MB/s, %s per write", a.Use, advise.About(a), a.Bandwidth/1e6, reads)
	if len(a.Require) > 0 {
		text += ", requiring " + strings.Join(printable.Strings(a.Require), " and ")
	}
	return text + ")"
}

// ShownFor returns how many records the times of a setting are shown for.
func ShownFor(s result.Setting) float64 {
	if s.Spec().ShowsTotal {
		return float64(s.Records)
	}
	return 1
}

// Title names a group by its mode, and by what else sets it apart from the others.
func Title(g result.Group, all []result.Group) string {
	text := string(g.Mode) + ": " + g.Spec().About
	if slices.ContainsFunc(all, func(o result.Group) bool { return o.Records != g.Records }) {
		text += ", " + printable.Count(g.Records, "record")
	}
	if g.Spec().UnderLoad || slices.ContainsFunc(all, func(o result.Group) bool { return o.CPU != g.CPU }) {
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
	has := func(heading string) bool {
		return slices.ContainsFunc(headings, func(h string) bool { return strings.HasPrefix(h, heading) })
	}
	say := func(shown bool, text string) {
		if shown {
			lines = append(lines, text)
		}
	}
	say(true, "Codecs are ranked by the median time to encode plus decode.")
	for _, g := range timed {
		say(!slices.Contains(lines, g.Spec().Legend), g.Spec().Legend)
	}
	say(d.LiveHeap > 0, "The live heap has "+Size(float64(d.LiveHeap))+".")
	writesFiles := anyRow(func(r result.Ranked) bool { return r.Spec().WritesFile })
	say(writesFiles && d.Fsync, "Writing includes the wait for the disk.")
	say(writesFiles && !d.Fsync, "Writing does not wait for the disk.")
	say(has("×"), "A column with × is relative to the baseline.")
	say(has("io"), "io is the time of the request alone.")
	say(has("p99"), "p99 is the time that one call in a hundred exceeds.")
	say(has("cpu"), "cpu is the processor time for the same work, summed over all cores.")
	say(has("allocs"), "allocs are the allocations to encode and to decode a record.")
	say(has("ratio"), "ratio is the compression ratio.")
	say(has("encode native"), "The native times leave out converting to and from the generated type.")
	say(has("access"), "access reads one field only.")
	say(has("±"), "± is the 95% confidence interval.")
	say(anyRow(func(r result.Ranked) bool { return r.Tied }), "= marks a tie with the first codec of that rank.")
	say(anyRow(func(r result.Ranked) bool { return r.Screened }), "* marks a codec that got few rounds because it could not win; -iterations gives all the same number.")
	say(anyRow(func(r result.Ranked) bool { return r.Rounds() > 0 && r.Rounds() < stats.MinRounds && !r.Screened }),
		fmt.Sprintf("With fewer than %d rounds there is no 95%% interval, so none is given and ties are not marked.", stats.MinRounds))
	for _, g := range timed {
		share, isLow := starved(g)
		say(isLow, fmt.Sprintf("In %s mode, a typical codec got only %.0f%% of the cores' time, so its rates are too low. Close other programs, and run it again.", g.Mode, 100*share))
	}
	if i := slices.IndexFunc(timed, func(g result.Group) bool { return g.Noise() > 0.15 }); i >= 0 {
		say(true, fmt.Sprintf("The machine was noisy: in %s mode, a typical codec's time relative to the others varied by ±%.0f%%. Close other programs, or add -iterations.",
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
		return !r.Compression.HasDictionary() || r.Records >= unit.DictionaryRecords
	}) {
		return "No codec could be measured. Try more records, or another compressor, for example -compress none,zstd."
	}
	if slices.ContainsFunc(d.Rows, func(r result.Row) bool { return strings.Contains(r.Reason, "does not compile") }) {
		return "No codec could be built. The findings have the compiler's errors."
	}
	return `No codec can encode these records. You can tag the field that the findings name with json:"-", name a type without it, ` +
		"choose other -codecs, or add your own codec with -codecs ours=./pkg. `serbench schema` shows the type as it was read."
}
