// Package redact takes the user's values out of what is saved, because results and pages get shared.
// Each value becomes its shape, with # for a digit and x for a letter.
package redact

import (
	"regexp"
	"slices"
	"strings"

	"serbench/internal/result"
	"serbench/worker/finding"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// Document returns a copy of d without values. Made-up ones stay.
func Document(d *result.Document) *result.Document {
	if d == nil || d.Input.MadeUp || d.Redacted {
		return d
	}
	m, c := maskerFor(d), *d
	c.Redacted, c.Rows, c.Notes = true, slices.Clone(d.Rows), slices.Clone(d.Notes)
	for i := range c.Rows {
		m.row(&c.Rows[i])
	}
	for i, note := range c.Notes {
		if at := quotingNote.FindStringSubmatchIndex(note); at != nil {
			from, to := max(at[2], at[4]), max(at[3], at[5])
			c.Notes[i] = note[:from] + m.message(note[from:to]) + note[to:]
		}
	}
	c.Complete()
	return &c
}

// quotingNote matches the part of a note that has a table's cell, or an error.
var quotingNote = regexp.MustCompile(`(?s) stays text: (.*) on line |(?:^The run ended early: |^A part of the (?:switch|compatibility) check .*? itself )(.*)`)

// Verdicts does so for what codecs found in bytes that were written from d's records.
func Verdicts(d *result.Document, all map[unit.Codec]protocol.Verdict) map[unit.Codec]protocol.Verdict {
	if d == nil || d.Input.MadeUp {
		return all
	}
	m, masked := maskerFor(d), map[unit.Codec]protocol.Verdict{}
	for codec, c := range all {
		c.Findings = m.findings(c.Findings)
		masked[codec] = c
	}
	return masked
}

// Message returns an error's text without any value that it quotes.
func Message(text string) string { return newMasker(nil).message(text) }

func maskerFor(d *result.Document) masker {
	names := slices.Clone(d.Input.Names)
	for _, row := range d.Rows {
		names = append(names, row.Codec.String(), row.Library)
	}
	return newMasker(names)
}

func (m masker) row(r *result.Row) {
	// Neither the catalog's refusals nor the compiler have seen a record.
	if r.Status == result.Failed && !strings.HasPrefix(r.Reason, "does not compile: ") || r.Status == result.Unsupported && ranCodec.MatchString(r.Reason) {
		r.Reason = m.message(r.Reason)
	}
	r.Findings = m.findings(r.Findings)
}

var ranCodec = regexp.MustCompile(`^(encode|decode|write|read)\b`)

func (m masker) findings(all finding.List) finding.List {
	all = slices.Clone(all)
	for i, f := range all {
		switch {
		case f.Class().IsPublic || f.Cause == finding.NoMethod:
			continue
		case f.Cause == finding.DoesNotFit: // Got is a type
			all[i].Was = m.value(f.Was)
		case f.Class().HasValues && f.Cause != finding.InvalidBytes:
			all[i].Was, all[i].Got = m.value(f.Was), m.value(f.Got)
		default:
			all[i].Was, all[i].Got = m.message(f.Was), m.message(f.Got)
		}
		all[i].Detail = m.message(f.Detail)
	}
	return all
}

// Swap masks, in place, the examples that may be from the tests' values or from -data.
func Swap(s *result.Swap) {
	m := newMasker(nil)
	for _, c := range s.Candidates {
		for i, l := range c.Findings {
			if l.FromTests || l.IsReal {
				c.Findings[i].Example = m.findings(finding.List{l.Finding})[0].Example
			}
		}
		for i, t := range c.FailedTests {
			if place, message, found := strings.Cut(t.Output, ": "); found {
				c.FailedTests[i].Output = place + ": " + m.message(message)
			}
		}
	}
}
