package report

import (
	"fmt"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

// A Section holds the findings of some kinds, under their heading. Every format shows the same ones.
type Section struct {
	Title    string
	Severity finding.Severity // the gravest of those kinds
	Remarks  []Remark
}

// A Remark is the findings that some codecs have in common.
type Remark struct {
	Findings finding.List // worst first
	// Row is one that has them. Codecs are all that do, and Names has those with any compressor that matters.
	Row    result.Row
	Codecs []unit.Codec
	Names  []string
	// Modes lists those in which they have them, unless that is all.
	Modes []unit.Mode

	fixedBy map[string][]string // for each variant that a remedy names, those of the other codecs too
}

// Sections returns all the findings of a result, the gravest first.
func Sections(d *result.Document) (sections []Section) {
	var headings []finding.Class
	for _, class := range classesIn(d) {
		if !slices.ContainsFunc(headings, func(c finding.Class) bool { return c.Heading == class.Heading }) {
			headings = append(headings, class)
		}
	}
	for _, class := range headings {
		s := Section{Title: d.Fill(class.Heading, result.Row{}, finding.Finding{}), Severity: class.Severity}
		for _, c := range d.Codecs {
			for _, r := range remarksOn(d, c.Name, class) {
				s.add(r)
			}
		}
		if len(s.Remarks) > 0 {
			sections = append(sections, s)
		}
	}
	return sections
}

// classesIn returns the known classes, and then any that a newer serbench saved in d.
func classesIn(d *result.Document) []finding.Class {
	classes := finding.Classes()
	for _, r := range d.Rows {
		for _, f := range r.Findings {
			if !slices.ContainsFunc(classes, func(c finding.Class) bool { return c.Kind == f.Kind }) {
				classes = append(classes, f.Class())
			}
		}
	}
	return classes
}

// remarksOn returns one remark for each different set of findings that a codec's rows have under a
// class's heading. In a sweep, the row with the most records speaks for the others.
func remarksOn(d *result.Document, codec unit.Codec, class finding.Class) (remarks []Remark) {
	rows := slices.DeleteFunc(slices.Clone(d.Rows), func(r result.Row) bool { return r.Codec != codec })
	slices.SortStableFunc(rows, func(a, b result.Row) int { return b.Records - a.Records })
	var allModes []unit.Mode
	spoken := map[unit.Unit]bool{}
	for _, row := range rows {
		allModes = appendNew(allModes, row.Mode)
		found := row.Findings.Where(func(f finding.Finding) bool { return f.Class().Heading == class.Heading }).WorstFirst()
		if len(found) == 0 || spoken[row.ID().In(row.Mode)] {
			continue
		}
		spoken[row.ID().In(row.Mode)] = true
		i := slices.IndexFunc(remarks, func(r Remark) bool { return areAlike(r.Findings, found) })
		if i < 0 {
			i, remarks = len(remarks), append(remarks, Remark{Findings: found, Row: row, Codecs: []unit.Codec{codec}})
		}
		remarks[i].Names, remarks[i].Modes = appendNew(remarks[i].Names, row.Name()), appendNew(remarks[i].Modes, row.Mode)
	}
	for i, r := range remarks {
		// A compressor is named only if it is the cause.
		isAlwaysCompressed := !slices.ContainsFunc(rows, func(r result.Row) bool { return !r.ID().Compressed() })
		if !class.ByMode || slices.Contains(r.Names, codec.String()) || isAlwaysCompressed && !r.Row.Compression.HasDictionary() {
			remarks[i].Names = []string{codec.String()}
		}
		if !class.ByMode || len(r.Modes) == len(allModes) {
			remarks[i].Modes = nil
		}
	}
	return remarks
}

func areAlike(a, b finding.List) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(f finding.Finding) bool { return !b.HasLike(f) }) && (a[0].Detail == b[0].Detail || a[0].Path != "")
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// add adds a remark, or its codec to an earlier one that says the same.
func (s *Section) add(r Remark) {
	i := slices.IndexFunc(s.Remarks, func(o Remark) bool {
		return slices.Equal(o.Modes, r.Modes) && slices.EqualFunc(o.Findings, r.Findings, func(a, b finding.Finding) bool {
			return a.Cause != finding.NoLibraries && withoutFixer(a) == withoutFixer(b)
		})
	})
	if i < 0 {
		s.Remarks = append(s.Remarks, r)
	} else {
		s.Remarks[i].merge(r)
	}
}

func withoutFixer(f finding.Finding) finding.Finding {
	if f.FixedBy != "" {
		f.Remedy, f.FixedBy = strings.Replace(f.Remedy, f.FixedBy, "", 1), ""
	}
	return f
}

// merge adds the codecs of another remark, whose findings correspond to r's.
func (r *Remark) merge(other Remark) {
	r.Names, r.Codecs = appendNew(slices.Clip(r.Names), other.Names...), append(slices.Clip(r.Codecs), other.Codecs...)
	if r.fixedBy == nil {
		r.fixedBy = map[string][]string{}
	}
	for i, f := range other.Findings[:min(len(other.Findings), len(r.Findings))] {
		if own := r.Findings[i].FixedBy; own != "" {
			r.fixedBy[own] = appendNew(appendNew(r.fixedBy[own], own), f.FixedBy)
			r.fixedBy[own] = appendNew(r.fixedBy[own], other.fixedBy[f.FixedBy]...)
		}
	}
}

// Covers reports whether the remark has a finding of a codec.
func (r Remark) Covers(codec unit.Codec, f finding.Finding) bool {
	return slices.Contains(r.Codecs, codec) && r.Findings.HasLike(f) && (f.Path != "" || slices.ContainsFunc(r.Findings, func(o finding.Finding) bool { return o.Detail == f.Detail }))
}

// Who names the codecs, and the modes unless that is all.
func (r Remark) Who() string { return strings.Join(r.Names, ", ") + r.inModes() }

func (r Remark) inModes() string {
	if r.Modes == nil {
		return ""
	}
	return " in " + strings.Join(printable.Strings(r.Modes), " and ") + " mode"
}

// remedy returns a finding's, with the variant of each of the codecs.
func (r Remark) remedy(f finding.Finding) string {
	if all := r.fixedBy[f.FixedBy]; len(all) > 1 {
		return strings.Replace(f.Remedy, f.FixedBy, printable.Either(all), 1)
	}
	return f.Remedy
}

// Sentences words the findings, with at most so many examples. A remedy follows the last that it is for.
func (r Remark) Sentences(d *result.Document, most int) (sentences []string) {
	var shown, unnamed finding.List
	for _, f := range r.Findings {
		// An edge case shows the same at many fields, and an accepted one does no harm.
		isRepeat := f.EdgeCase != "" && slices.ContainsFunc(shown, func(o finding.Finding) bool { return o.Kind == f.Kind && o.EdgeCase == f.EdgeCase })
		switch {
		case isRepeat:
		case len(shown) < most && (f.Kind != finding.Lenient || f.EdgeCase == ""):
			shown = append(shown, f)
		default:
			unnamed = append(unnamed, f)
		}
	}
	for i, f := range shown {
		text := "It " + d.Explains(r.Row, f)
		if f.EdgeCase != "" {
			text += result.AndOthers(r.Findings.Where(func(o finding.Finding) bool { return o.Kind == f.Kind && o.EdgeCase == f.EdgeCase }))
		}
		if text += "."; i == len(shown)-1 || shown[i+1].Remedy != f.Remedy {
			text = strings.TrimSpace(text + " " + r.remedy(f))
		}
		sentences = append(sentences, text)
	}
	return append(sentences, counted(unnamed)...)
}

// counted sums up the findings that get no sentence of their own.
func counted(rest finding.List) (sentences []string) {
	if n := len(rest.Where(func(f finding.Finding) bool { return f.EdgeCase == "" })); n > 0 {
		sentences = append(sentences, fmt.Sprintf("The JSON result has %s of this kind.", printable.Count(n, "more finding")))
	}
	for _, class := range finding.Classes() {
		kind := class.Kind
		var names []string
		for _, f := range rest.Of(kind) {
			if f.EdgeCase != "" {
				names = appendNew(names, f.EdgeCase)
			}
		}
		if names != nil {
			sentences = append(sentences, fmt.Sprintf("It also %s on these edge cases: %s.", finding.Finding{Kind: kind}.Class().Label, strings.Join(names, "; ")))
		}
	}
	return sentences
}

func (p *page) findings(d *result.Document, full bool) {
	for _, s := range Sections(d) {
		most := 3
		if full {
			most = 12
		}
		if s.Severity == finding.Lossy {
			most *= 3
		}
		p.heading("%s", s.Title)
		for _, r := range s.Remarks {
			p.paragraph(severityStyle(s.Severity), 0, "%s", r.Who())
			for _, sentence := range r.Sentences(d, most) {
				p.paragraph(plain, 2, "%s", sentence)
			}
		}
	}
}

func severityStyle(s finding.Severity) style {
	switch {
	case s.Rank() >= finding.Unsafe.Rank():
		return red
	case s == finding.Note:
		return plain
	}
	return yellow
}
