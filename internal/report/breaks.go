package report

import (
	"cmp"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/finding"
)

// breakages returns the remarks on what would break, first those on the baseline and on the recommended codecs.
func breakages(d *result.Document) (all []Remark) {
	for _, s := range Sections(d) {
		for _, r := range s.Remarks {
			if r.Findings = r.Findings.Where(breaksSomething); len(r.Findings) == 0 {
				continue
			}
			if i := slices.IndexFunc(all, func(o Remark) bool { return sayTheSame(d, o, r) }); i >= 0 {
				r.Findings = r.Findings[:1]
				all[i].merge(r)
			} else {
				all = append(all, r)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Remark) int { return cmp.Compare(remoteness(d, a), remoteness(d, b)) })
	return all
}

// remoteness is 0 for a remark on the baseline or on a codec that the advice names, and otherwise 1.
func remoteness(d *result.Document, r Remark) int {
	isAdvised := func(a result.Advice) bool {
		return slices.Contains(r.Codecs, a.Codec) || slices.Contains(r.Codecs, a.DropIn.Codec)
	}
	if slices.Contains(r.Codecs, d.Baseline.Codec) || slices.ContainsFunc(d.Advice, isAdvised) {
		return 0
	}
	return 1
}

// breaksTitle says so if nothing in [breaks] is about a codec that the reader would use.
func breaksTitle(d *result.Document) string {
	if all := breakages(d); len(all) > 0 && remoteness(d, all[0]) > 0 {
		return "What would break with the codecs that are not recommended"
	}
	return "What would break"
}

// breaks sums up the harm that codecs would do, with the worst finding of each kind. That of the
// baseline and of the advised codecs comes first.
func breaks(d *result.Document) (texts []string) {
	for _, r := range breakages(d) {
		text := r.Names[0] + summary(d, r)
		if len(r.Names) > 1 {
			text += " The same is true of " + printable.List(r.Names[1:], 5) + "."
		}
		texts = append(texts, strings.TrimSpace(text+" "+r.shortRemedy()))
	}
	if texts == nil {
		return []string{"No codec loses or exposes anything in these records."}
	}
	return texts
}

// breaksSomething reports whether a finding belongs in a summary. The table counts the edge cases.
func breaksSomething(f finding.Finding) bool {
	return f.IsAtLeast(finding.Fragile) || f.Step != "" && f.EdgeCase == "" && (f.IsAtLeast(finding.Incompatible) || f.Kind == finding.Refusal)
}

// summary completes a sentence about a remark's codecs.
func summary(d *result.Document, r Remark) string {
	worst := r.Findings[0]
	if worst.Class().Severity == finding.Fragile { // whose examples are of the probes' own types
		return " " + d.Says(r.Row, worst) + "."
	}
	return r.inModes() + " " + d.Explains(r.Row, worst) + result.AndOthers(r.Findings) + "."
}

// sayTheSame reports whether two remarks differ in nothing but their examples.
func sayTheSame(d *result.Document, a, b Remark) bool {
	x, y := a.Findings[0], b.Findings[0]
	isFixedAlike := withoutFixer(x).Remedy == withoutFixer(y).Remedy || x.FixedBy == "" && y.FixedBy == "" && a.Row.Codec.Library == b.Row.Codec.Library
	return d.Says(a.Row, x) == d.Says(b.Row, y) && x.Records == y.Records && isFixedAlike &&
		result.AndOthers(a.Findings) == result.AndOthers(b.Findings)
}

// shortRemedy is that of the worst finding, without a long list of variants.
func (r Remark) shortRemedy() string {
	worst := r.Findings[0]
	all := r.fixedBy[worst.FixedBy]
	_, variant, _ := strings.Cut(worst.FixedBy, ":")
	if len(all) > 2 && !slices.ContainsFunc(all, func(name string) bool { return !strings.HasSuffix(name, ":"+variant) }) {
		return strings.Replace(worst.Remedy, worst.FixedBy, "the :"+variant+" variant of each", 1)
	}
	return r.remedy(worst)
}
