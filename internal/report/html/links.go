package html

import (
	"fmt"
	"slices"
	"strings"

	"serbench/internal/advise"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

// A linkedText is some text, and the address of the finding that explains it, if any does.
type linkedText struct{ Text, Link string }

// link returns the address of the remark that has one of a row's findings, or "" if f is nil.
func (p page) link(r result.Row, f *finding.Finding) string {
	for i := 0; i < len(p.Findings) && f != nil; i++ {
		for j, remark := range p.Findings[i].Remarks {
			if remark.Covers(r.Codec, *f) {
				return fmt.Sprintf("#finding-%d-%d", i, j)
			}
		}
	}
	return ""
}

func (p page) linkToWorst(r result.Row, found finding.List) string {
	if len(found) == 0 {
		return ""
	}
	return p.link(r, &found.WorstFirst()[0])
}

func (p page) linked(r result.Row, remarks []advise.Remark) (all []linkedText) {
	for _, remark := range remarks {
		all = append(all, linkedText{remark.Text, p.link(r, remark.Finding)})
	}
	return all
}

// status returns that of a row's round trips.
func (p page) status(r result.Row) linkedText {
	return linkedText{string(r.Status), p.linkToWorst(r, r.Findings.Of(finding.Failure, finding.Unsupported, finding.Loss, finding.Form))}
}

// objection returns the label of the gravest reason not to recommend a row, if there is one.
func (p page) objection(r result.Row) linkedText {
	if r.Status == "" { // an empty cell
		return linkedText{}
	}
	o, _ := advise.Judge(p.Document, r).Exclusion(nil)
	return linkedText{o.Label, p.link(r, o.Finding)}
}

// difference returns the link to how a row differs from the baseline, or "".
func (p page) difference(r result.Row) string { return p.linkToWorst(r, r.Differences()) }

// lacks lists the traits that all of some rows lack. The script hides what lacks a required one.
func (p page) lacks(rows ...result.Row) string {
	lacked := result.Traits()
	for _, r := range rows {
		own := lackedTraits(advise.Judge(p.Document, r))
		lacked = slices.DeleteFunc(lacked, func(t result.Trait) bool { return !slices.Contains(own, t) })
	}
	return strings.Join(printable.Strings(lacked), " ")
}

// lacksInAll is [page.lacks] for the rows of some codecs.
func (p page) lacksInAll(codecs ...unit.Codec) string {
	return p.lacks(slices.DeleteFunc(slices.Clone(p.Rows), func(r result.Row) bool { return !slices.Contains(codecs, r.Codec) })...)
}
