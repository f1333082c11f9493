package result

import (
	"cmp"
	"strings"

	"serbench/internal/printable"
	"serbench/support/values"
	"serbench/worker/finding"
)

// This file puts findings into words, from the texts of their classes. Each result completes a sentence
// whose subject is the row's codec.

// Fill replaces the placeholders in a text of a finding's class.
func (d *Document) Fill(text string, r Row, f finding.Finding) string {
	path := f.Path
	if path == "" || path == values.WholeRecord {
		path = "the record"
	}
	return strings.NewReplacer(
		"{path}", path, "{codec}", r.Codec.String(), "{cause}", f.Cause, "{detail}", f.Detail, "{was}", f.Was, "{got}", f.Got,
		"{baseline}", d.Baseline.Codec.String(), "{format}", cmp.Or(d.Codec(r.Codec).Format, "bytes"),
	).Replace(text)
}

// Says words a finding briefly, as in "drops fractions of a second from CreatedAt".
func (d *Document) Says(r Row, f finding.Finding) string {
	says := f.Class().Says
	text := d.Fill(cmp.Or(says[string(f.Step)+" "+f.Cause], saysOnly(says, f.Cause), saysOnly(says, string(f.Step)), says[""]), r, f)
	if f.EdgeCase != "" && f.Cause != finding.Concurrent && f.Cause != finding.NoMethod {
		text += ", when it is given " + f.EdgeCase
	}
	return text
}

// saysOnly returns the text for a key, unless that is the empty one.
func saysOnly(says map[string]string, key string) string {
	if key == "" {
		return ""
	}
	return says[key]
}

// Explains is [Document.Says] with the number of records and the example.
func (d *Document) Explains(r Row, f finding.Finding) string {
	text := d.Says(r, f)
	if f.Records > 0 && f.EdgeCase == "" {
		if strings.Contains(text, ", ") || f.Step != "" {
			text += ","
		}
		text += " in " + printable.Count(f.Records, "record")
	}
	shows := f.Class().Shows
	if shows == "" || f.Detail == "" && f.Example == (finding.Example{}) || f.Cause == finding.NoLibraries || f.Cause == finding.NoMethod {
		return text
	}
	if f.Cause == finding.InvalidBytes {
		shows = "{got}"
	}
	if shows = d.Fill(shows, r, f); f.Record > 0 {
		shows += " in record " + printable.Int(f.Record)
	}
	return text + " (" + shows + ")"
}

// Summary says the worst of some findings of one kind, and counts the other fields that they affect.
func (d *Document) Summary(r Row, found finding.List) string {
	return d.Says(r, found.WorstFirst()[0]) + AndOthers(found)
}

// AndOthers counts the fields of some findings besides the one that has been named.
func AndOthers(found finding.List) string {
	switch others := len(found.Paths()) - 1; others {
	case 0:
		return ""
	case 1:
		return ", and 1 more field is affected"
	default:
		return ", and " + printable.Int(others) + " more fields are affected"
	}
}
