// Package compare finds what changed between two results.
//
// Two runs never find the machine in the same mood, so a row's time is judged
// against the other rows' in the same run. What they have in common is drift.
package compare

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/stats"
	"serbench/worker/unit"
)

// A Report is the differences between two results.
type Report struct {
	Caveats []string
	Rows    []Row
}

// A Row is one row as it was and as it is.
type Row struct {
	Old, New result.Row
	Label    string
	Ops      []Op     // encoding, then decoding; none unless both were timed
	Losses   []string // the changes that are lossy now and weren't
}

// An Op is the change in one operation.
type Op struct {
	Name        unit.Op
	Ratio       float64 // new time over old, less the drift
	Significant bool
	Allocs      [2]float64

	before, after []float64 // the samples, less the drift
}

// Size returns the new size of a record over the old, or 1 if either has none.
func (r Row) Size() float64 {
	if r.Old.TotalBytes == 0 || r.New.TotalBytes == 0 {
		return 1
	}
	return float64(r.New.TotalBytes) / float64(r.New.Records) / (float64(r.Old.TotalBytes) / float64(r.Old.Records))
}

// Results compares two results.
func Results(before, after *result.Document) Report {
	report := Report{Caveats: differences(before, after)}
	oldGroups, newGroups := before.Groups(), after.Groups()
	matched := map[string]bool{}
	var added []string
	for _, g := range newGroups {
		old, _ := counterpart(g, oldGroups, newGroups)
		var rows []Row
		for _, r := range g.Rows {
			label := label(r.Row, newGroups)
			if was, ok := old.Find(r.ID()); ok {
				rows = append(rows, Row{Old: was, New: r.Row, Label: label, Losses: newLosses(was, r.Row)})
				matched[fmt.Sprint(was.Name(), was.Setting)] = true
			} else {
				added = append(added, label)
			}
		}
		if caveat := compareTimes(rows, before.Baseline); caveat != "" {
			report.Caveats = append(report.Caveats, "In "+string(g.Mode)+", "+caveat)
		}
		report.Rows = append(report.Rows, rows...)
	}
	var removed []string
	for _, r := range before.Rows {
		if !matched[fmt.Sprint(r.Name(), r.Setting)] {
			removed = append(removed, label(r, oldGroups))
		}
	}
	for i, rows := range [][]string{removed, added} {
		if len(rows) > 0 {
			report.Caveats = append(report.Caveats, "Only in the "+[]string{"old", "new"}[i]+" result: "+printable.List(rows, 8)+".")
		}
	}
	report.Caveats = slices.Compact(report.Caveats)
	return report
}

func ofMode(groups []result.Group, mode unit.Mode) []result.Group {
	return slices.DeleteFunc(slices.Clone(groups), func(g result.Group) bool { return g.Mode != mode })
}

// counterpart returns the old group with g's setting, or else the one with its mode
// if neither result is a sweep.
func counterpart(g result.Group, old, current []result.Group) (result.Group, bool) {
	old = ofMode(old, g.Mode)
	for _, o := range old {
		if o.Setting == g.Setting || len(old) == 1 && len(ofMode(current, g.Mode)) == 1 {
			return o, true
		}
	}
	return result.Group{}, false
}

func label(r result.Row, groups []result.Group) string {
	if len(ofMode(groups, r.Mode)) > 1 {
		return fmt.Sprintf("%s %s/%d/%d", r.Name(), r.Mode, r.Records, r.CPU)
	}
	return r.Name() + " " + string(r.Mode)
}

func differences(before, after *result.Document) (caveats []string) {
	differ := func(what string, describe func(d *result.Document) string) {
		if a, b := describe(before), describe(after); a != b {
			caveats = append(caveats, fmt.Sprintf("The %s differ: %s, then %s.", what, a, b))
		}
	}
	differ("inputs", func(d *result.Document) string {
		return fmt.Sprintf("%s (%s, seed %d, %s)", d.Input.Name, printable.Count(d.Input.Records, "record"), d.Seed, d.Input.Values)
	})
	differ("inputs' types or sizes", func(d *result.Document) string { return "fingerprint " + cmp.Or(d.Input.Fingerprint, "unknown") })
	differ("machines", func(d *result.Document) string {
		e := d.Environment
		return fmt.Sprintf("%s (%s, %s/%s)", e.CPUModel, printable.Count(e.Cores, "core"), e.OS, e.Arch)
	})
	differ("Go versions or settings", func(d *result.Document) string {
		return d.Environment.Go + " " + strings.TrimPrefix(fmt.Sprint(d.Environment.Settings), "map")
	})
	for _, r := range after.Rows {
		if i := slices.IndexFunc(before.Rows, func(o result.Row) bool { return o.Library == r.Library }); i >= 0 && strings.Contains(r.Library, ".") {
			text := fmt.Sprintf("%s went from %s to %s.", r.Library, before.Rows[i].LibraryVersion, r.LibraryVersion)
			if before.Rows[i].LibraryVersion != r.LibraryVersion && !slices.Contains(caveats, text) {
				caveats = append(caveats, text)
			}
		}
	}
	return caveats
}

func newLosses(was, is result.Row) (losses []string) {
	for _, c := range is.Changes {
		if c.Lossy && !slices.ContainsFunc(was.Changes, func(o result.Change) bool { return o.Path == c.Path && o.Kind == c.Kind }) {
			losses = append(losses, c.Path+" ("+c.Kind+")")
		}
	}
	return losses
}

// compareTimes fills in the Ops of one group's rows, and returns a caveat or "".
func compareTimes(rows []Row, baseline unit.Row) string {
	var ops, anchors []*Op
	fewest := math.MaxInt
	for i := range rows {
		r := &rows[i]
		encode, decode := r.New.Mode.Ops()
		for _, name := range []unit.Op{encode, decode} {
			if was, is := r.Old.Ops[name], r.New.Ops[name]; len(was.SamplesNS) > 0 && len(is.SamplesNS) > 0 {
				r.Ops = append(r.Ops, Op{Name: name, Allocs: [2]float64{was.Allocs, is.Allocs}, before: was.SamplesNS, after: is.SamplesNS})
				fewest = min(fewest, len(was.SamplesNS), len(is.SamplesNS))
			}
		}
		for j := range r.Ops {
			if ops = append(ops, &r.Ops[j]); r.New.ID() == baseline {
				anchors = append(anchors, &r.Ops[j])
			}
		}
	}
	if len(ops) == 0 {
		return ""
	}
	// With three rows or more, the typical row shows the drift. With two, only the
	// baseline can; and a row alone can't be told from the machine.
	if len(ops) >= 6 {
		anchors = ops
	} else if len(ops) == len(anchors) {
		anchors = nil
	}

	drift := 1.0
	if len(anchors) > 0 {
		var before, after [][]float64
		var ratios []float64
		for _, op := range anchors {
			before, after = append(before, op.before), append(after, op.after)
		}
		oldLevel, newLevel := levels(before), levels(after)
		for _, op := range ops {
			op.before, op.after = divide(op.before, oldLevel), divide(op.after, newLevel)
		}
		for _, op := range anchors {
			ratios = append(ratios, stats.Median(op.after).Median/stats.Median(op.before).Median)
		}
		drift = stats.Median(ratios).Median
	}
	for _, op := range ops {
		op.after = scale(op.after, 1/drift)
		op.Ratio = stats.Median(op.after).Median / stats.Median(op.before).Median
		op.Significant = stats.Differ(op.before, op.after, 0.01)
	}

	switch {
	case fewest < 5:
		return "some rows have too few rounds for a change in time to be significant; use at least 6."
	case len(anchors) == 0:
		return "too few rows were timed to allow for drift; add json to both runs."
	case math.Abs(drift-1) >= 0.03:
		return fmt.Sprintf("the typical row's time changed by %+.0f%%. That is left out, as drift in the machine or the input, so each time above is against that row.", 100*(drift-1))
	}
	return ""
}

// levels returns how slow the machine was in each round, where 1 is usual.
func levels(series [][]float64) []float64 {
	byRound := map[int][]float64{}
	for _, s := range series {
		usual := stats.Median(s).Median
		for round, ns := range s {
			byRound[round] = append(byRound[round], ns/usual)
		}
	}
	var level []float64
	for _, round := range slices.Sorted(maps.Keys(byRound)) {
		level = append(level, stats.Median(byRound[round]).Median)
	}
	return level
}

func divide(values, by []float64) []float64 {
	out := slices.Clone(values)
	for i := range min(len(values), len(by)) {
		out[i] /= by[i]
	}
	return out
}

func scale(values []float64, factor float64) []float64 {
	out := slices.Clone(values)
	for i := range out {
		out[i] *= factor
	}
	return out
}

// Regressions returns what has got worse: by more than the fraction limit in size,
// allocations or time, or at all in fidelity. A time must be significantly past the
// limit, not just significantly slower, or among many rows chance would trip the gate.
func (r Report) Regressions(limit float64) []string {
	var found []string
	for _, row := range r.Rows {
		add := func(format string, args ...any) { found = append(found, row.Label+" "+fmt.Sprintf(format, args...)) }
		switch {
		case row.Old.Status.Works() && !row.New.Status.Works():
			add("is now %s", row.New.Status)
		case row.New.Status == result.Lossy && len(row.Losses) > 0:
			add("now loses data at %s", printable.List(row.Losses, 3))
		case row.New.Status == result.Lossy && row.Old.Status != result.Lossy:
			add("is now lossy")
		}
		if row.Size() > 1+limit {
			add("is %.0f%% larger", 100*(row.Size()-1))
		}
		for _, op := range row.Ops {
			if op.Ratio > 1+limit && stats.Differ(scale(op.before, 1+limit), op.after, 0.05) {
				add("is %.0f%% slower to %s", 100*(op.Ratio-1), op.Name)
			}
			if was, is := op.Allocs[0], op.Allocs[1]; is > was*(1+limit) && is-was >= 0.5 {
				add("allocates %.1f times to %s, up from %.1f", is, op.Name, was)
			}
		}
	}
	return found
}
