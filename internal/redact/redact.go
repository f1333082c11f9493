// Package redact takes the user's values out of what is saved, because results and pages get shared.
// Each value becomes its shape, with # for a digit and x for a letter.
package redact

import (
	"regexp"
	"slices"
	"strings"

	"serbench/internal/result"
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
	return &c
}

// quotingNote matches the part of a note that has a table's cell, or an error.
var quotingNote = regexp.MustCompile(`(?s) stays text: (.*) on line |(?:^The run ended early: |^A part of the switch check .*? itself )(.*)`)

// Crossings does so for what codecs found in bytes that were written from d's records.
func Crossings(d *result.Document, all map[unit.Codec]protocol.Crossing) map[unit.Codec]protocol.Crossing {
	if d == nil || d.Input.MadeUp {
		return all
	}
	m, masked := maskerFor(d), map[unit.Codec]protocol.Crossing{}
	for codec, c := range all {
		c.Differences = m.differences(c.Differences)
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
	r.Unchecked, r.NotPortable, r.InvalidText = m.message(r.Unchecked), m.message(r.NotPortable), m.message(r.InvalidText)
	r.Changes = slices.Clone(r.Changes)
	for i, c := range r.Changes {
		r.Changes[i].Was, r.Changes[i].Got = m.value(c.Was), m.value(c.Got)
	}
	if r.Switch != nil {
		r.Switch = new(*r.Switch)
		r.Switch.Differences = m.differences(r.Switch.Differences)
	}
}

var ranCodec = regexp.MustCompile(`^(encode|decode|write|read)\b`)

func (m masker) differences(all []protocol.Difference) []protocol.Difference {
	all = slices.Clone(all)
	for i, d := range all {
		switch {
		case d.Kind == protocol.DoesNotFit: // Got is a type
			all[i].Was = m.value(d.Was)
		case d.Effect == protocol.Silent && d.Kind != "invalid-bytes":
			all[i].Was, all[i].Got = m.value(d.Was), m.value(d.Got)
		default:
			all[i].Was, all[i].Got = m.message(d.Was), m.message(d.Got)
		}
	}
	return all
}
