// Package compare finds what changed between two results, or two revisions of a type.
package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/bench"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

// A Report is the differences between the old and the new. It is printed as JSON too.
type Report struct {
	Title string `json:"title"`
	// Passed and Reason are the verdict; see [Report.Conclude].
	Passed bool   `json:"passed"`
	Reason string `json:"reason"`
	Rows   []Pair `json:"rows"`
	// Findings are the reasons to fail a gate. Sizes and times are among them only after [Report.Limit].
	Findings []Regression    `json:"findings"`
	Versions []VersionChange `json:"versions"`
	Notes    []string        `json:"notes"`

	named         []unit.Codec // the codecs that were asked for by name
	crossed       bool         // whether the two sides have read each other's bytes
	nothingStored bool         // whether a codec could not carry the old type, and so left no bytes
	timed         int          // the number of operations that had enough rounds to show a slowdown
}

// A Pair is one row as it was and as it is.
type Pair struct {
	Label     string        `json:"row"`
	OldStatus result.Status `json:"old_status"`
	NewStatus result.Status `json:"new_status"`
	Size      float64       `json:"size_ratio"` // a record's, new over old; 1 if either has none
	Ops       []Op          `json:"ops"`        // encoding, then decoding; none unless both were timed

	old, current result.Row
}

// A Regression is one thing that has got worse: a new finding of a check, or growth in size or time.
type Regression struct {
	Row  string `json:"row,omitempty"`
	Kind Kind   `json:"kind"`
	Path string `json:"path,omitempty"`
	Text string `json:"text"` // the whole of it, in words
}

// A Kind is a kind of regression.
type Kind string

// The kinds.
const (
	Missing     Kind = "missing"
	Broken      Kind = "broken"
	Lossy       Kind = "lossy"
	Exposed     Kind = "exposed"
	OldBytes    Kind = "old-bytes" // the new code misreads them
	NewBytes    Kind = "new-bytes" // the old code does
	Larger      Kind = "larger"
	Slower      Kind = "slower"
	Allocations Kind = "allocations"
	// NotCompared is for a part of the comparison that could not be made. It fails a gate too.
	NotCompared Kind = "not-compared"
)

func (r *Report) find(row string, kind Kind, path, format string, args ...any) {
	r.Findings = append(r.Findings, Regression{row, kind, path, strings.TrimSpace(row + " " + fmt.Sprintf(format, args...))})
}

// gap reports that a codec was not compared. That fails the gate if the codec was asked for. Among
// all of the catalog's, there is nearly always one that cannot carry the type.
func (r *Report) gap(codec unit.Codec, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if !slices.Contains(r.named, codec) {
		if note := fmt.Sprintf("%s %s.", codec, text); !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	} else if !slices.ContainsFunc(r.Findings, func(f Regression) bool { return f.Row == codec.String() && f.Kind == NotCompared }) {
		r.find(codec.String(), NotCompared, "", "%s", text)
	}
}

func newReport(title string) Report {
	return Report{Title: title, Rows: []Pair{}, Findings: []Regression{}, Versions: []VersionChange{}, Notes: []string{}}
}

// Results compares two saved results.
func Results(before, after *result.Document) Report {
	r := newReport("Two results for " + after.Input.Name)
	r.Notes = append(r.Notes, differences(before, after)...)
	r.named = namedCodecs(after)
	r.match(before, after)
	r.timeApart()
	if before.Interrupted || after.Interrupted {
		r.find("", NotCompared, "", "One of the runs was interrupted, so its result is incomplete; run it again")
	}
	if a, b := before.Input, after.Input; a.Name != b.Name && a.Fingerprint != b.Fingerprint {
		r.find("", NotCompared, "", "The results are of different inputs, %s and %s", a.Name, b.Name)
	}
	if !slices.ContainsFunc(r.Rows, func(row Pair) bool { return row.OldStatus.Works() }) {
		r.find("", NotCompared, "", "The results have no codec in common that worked in the old one, so nothing was compared")
	}
	return r
}

// namedCodecs returns those that a run's command line has in -codecs.
func namedCodecs(d *result.Document) []unit.Codec {
	var named []unit.Codec
	for _, word := range strings.Fields(d.Command) {
		if list, ok := strings.CutPrefix(strings.Trim(word, "'"), "-codecs="); ok {
			for name := range strings.SplitSeq(list, ",") {
				name, _, _ = strings.Cut(name, "=")
				named = append(named, unit.ParseCodec(name))
			}
		}
	}
	return named
}

// match pairs up the rows, and finds what has become of their fidelity.
func (r *Report) match(before, after *result.Document) {
	oldGroups, newGroups := before.Groups(), after.Groups()
	matched := map[string]bool{}
	var added []string
	for _, g := range newGroups {
		old, _ := counterpart(g, oldGroups, newGroups)
		for _, row := range g.Rows {
			if was, ok := old.Find(row.ID()); ok {
				r.add(after, label(row.Row, newGroups), was, row.Row)
				matched[fmt.Sprint(was.Name(), was.Setting)] = true
			} else {
				added = append(added, label(row.Row, newGroups))
			}
		}
	}
	var notInFinal, unneeded []string
	for _, row := range before.Rows {
		switch {
		case matched[fmt.Sprint(row.Name(), row.Setting)]:
		case after.Replaces(row):
			unneeded = append(unneeded, label(row, oldGroups))
		case after.Screened && (row.Mode != bench.Message || row.ID().Compressed()) && slices.ContainsFunc(newGroups, func(g result.Group) bool { return g.Mode == row.Mode }):
			notInFinal = append(notInFinal, label(row, oldGroups)) // which noise may have decided
		default:
			r.find(label(row, oldGroups), Missing, "", "is missing from the new result")
		}
	}
	if len(notInFinal) > 0 {
		r.Notes = append(r.Notes, "Not compared, as the new run did not make them finalists: "+printable.List(notInFinal, 4)+". Name the -codecs to compare.")
	}
	if len(unneeded) > 0 {
		r.Notes = append(r.Notes, "These variants are no longer needed, since the library now does as well without their options: "+printable.List(unneeded, 4)+".")
	}
	if len(added) > 0 {
		r.Notes = append(r.Notes, "Only in the new result: "+printable.List(added, 8)+".")
	}
	r.compareVersions(before, after)
}

func (r *Report) add(after *result.Document, label string, was, is result.Row) {
	row := Pair{Label: label, OldStatus: was.Status, NewStatus: is.Status, Size: 1, Ops: []Op{}, old: was, current: is}
	if was.TotalBytes > 0 && is.TotalBytes > 0 {
		row.Size = float64(is.TotalBytes) / float64(is.Records) / (float64(was.TotalBytes) / float64(was.Records))
	}
	r.Rows = append(r.Rows, row)
	for _, side := range []result.Row{was, is} {
		if u, upgraded := side.OwnUpgrade(); upgraded {
			r.gap(is.Codec, "was not compared at your version: it cannot be built with %s %s; give your own code as a codec, for example with -codecs ours=./wire", u.Module, u.From)
		}
	}
	switch {
	case !was.Status.Works() && !is.Status.Works():
		r.gap(is.Codec, "was not compared, since it works on neither side: %s", is.Reason)
		return
	case !was.Status.Works():
		return
	case !is.Status.Works() && strings.HasPrefix(is.Reason, "does not compile: "):
		text := fmt.Sprintf("The codec %q no longer compiles: %s", is.Codec, strings.TrimPrefix(is.Reason, "does not compile: "))
		r.Findings = append(r.Findings, Regression{Row: label, Kind: Broken, Text: text})
	case !is.Status.Works():
		r.find(label, Broken, "", "no longer works (%s): %s", is.Status, is.Reason)
	case is.Findings.Has(finding.Unchecked) || was.Findings.Has(finding.Unchecked) && is.Findings.Has(finding.Exposure):
		r.find(label, NotCompared, "", "could not be checked for hidden fields: %s", slices.Concat(is.Findings, was.Findings).Of(finding.Unchecked)[0].Detail)
	case was.Rounds() > 0 && is.Rounds() == 0:
		r.find(label, Missing, "", "was not timed in the new result")
	}
	for _, f := range is.Findings.AtLeast(finding.Lossy) {
		wasLookedFor := was.Inspected || f.Class().ByMode
		if wasLookedFor && !was.Findings.HasLike(f) && is.Status.Works() && f.Kind != finding.Unchecked {
			kind := cmp.Or(map[finding.Kind]Kind{finding.Loss: Lossy, finding.Exposure: Exposed}[f.Kind], Kind(f.Kind))
			r.find(label, kind, f.Path, "now %s", after.Says(is, f))
		}
	}
}

// Limit adds to the findings what has grown by more than the fraction limit in size,
// allocations or time.
func (r *Report) Limit(limit float64) {
	for _, row := range r.Rows {
		if row.Size > 1+limit {
			r.find(row.Label, Larger, "", "is %.0f%% larger", 100*(row.Size-1))
		}
		for _, op := range row.Ops {
			// It must be surely past the limit, and not just surely slower.
			if op.Ratio > 1+limit && op.exceeds(1+limit) {
				r.find(row.Label, Slower, "", "is %.0f%% slower to %s", 100*(op.Ratio-1), op.Name)
			}
			if was, is := op.OldAllocs, op.NewAllocs; is > was*(1+limit) && is-was >= 0.5 {
				r.find(row.Label, Allocations, "", "allocates %.1f times to %s, up from %.1f", is, op.Name, was)
			}
		}
	}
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
	if before.LiveHeap > 0 && after.LiveHeap > 0 {
		differ("live heaps of load mode", func(d *result.Document) string { return fmt.Sprintf("%g MB", float64(d.LiveHeap)/1e6) })
	}
	return caveats
}
