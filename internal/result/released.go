package result

import (
	"encoding/json"
	"slices"
	"strings"

	"serbench/worker/finding"
	"serbench/worker/unit"
)

// ReleasedFields are those in which version 1 of the document had each kind of finding before it had a
// list. Scripts read them, so they are written from [Row.Findings]. They are empty in a Document that
// has been parsed or measured, so that nothing else can depend on them.
type ReleasedFields struct {
	Changes       []Change `json:"changes"`
	Exposes       []string `json:"exposes,omitzero"`
	NotPortable   string   `json:"not_portable,omitempty"`
	InvalidText   string   `json:"invalid_text,omitempty"`
	GoNames       string   `json:"go_names,omitempty"`
	Deterministic *bool    `json:"deterministic,omitempty"`
	Unchecked     string   `json:"unchecked,omitempty"`
}

// A Change is the released form of a finding of a round trip.
type Change struct {
	Path    string `json:"path"`
	Kind    string `json:"kind"`
	Lossy   bool   `json:"lossy"`
	Records int    `json:"records"`
	finding.Example
}

// A Difference is the released form of a finding of the compatibility check.
type Difference struct {
	Path    string `json:"path"`
	Kind    string `json:"kind"`
	Edge    bool   `json:"edge"`
	Records int    `json:"records"`
	finding.Example
	Step      finding.Step `json:"step"`
	Effect    finding.Kind `json:"effect"`
	Input     string       `json:"input,omitempty"`
	SameValue bool         `json:"same_value,omitempty"`
}

// JSON returns the document as it is saved.
func (d *Document) JSON() ([]byte, error) {
	saved := *d
	saved.Rows = withReleased(d.Rows)
	return indented(saved)
}

func indented[T any](v T) ([]byte, error) {
	text, err := json.MarshalIndent(v, "", "  ")
	return append(text, '\n'), err
}

// withReleased returns a copy of some rows with their released fields filled.
func withReleased(rows []Row) []Row {
	rows = slices.Clone(rows)
	for i := range rows {
		r := &rows[i]
		r.ReleasedFields, r.Findings = r.Released(), append(finding.List{}, r.Findings...)
		if r.Switch != nil {
			r.Switch = new(*r.Switch)
			r.Switch.Differences = []Difference{}
			for _, f := range r.Differences().Of(finding.Crash, finding.Silent, finding.Refusal, finding.Lenient) {
				r.Switch.Differences = append(r.Switch.Differences, Difference{f.Path, f.Cause, f.EdgeCase != "", f.Records, f.Example, f.Step, f.Kind, f.EdgeCase, f.SameValue})
			}
		}
	}
	return rows
}

// Released returns the row's findings in their released form.
func (r Row) Released() ReleasedFields {
	out := ReleasedFields{Changes: []Change{}}
	if r.Inspected {
		out.Exposes, out.Deterministic = []string{}, new(!r.Findings.Has(finding.NotDeterministic))
	}
	for _, f := range r.Findings {
		text := strings.TrimPrefix(f.Path+": "+f.Detail, ": ")
		switch f.Kind {
		case finding.Loss, finding.Form:
			if f.Cause == finding.LeftOut {
				f.Example = finding.Example{Was: "written by the baseline", Got: "not written"}
			}
			out.Changes = append(out.Changes, Change{f.Path, f.Cause, f.Kind == finding.Loss, f.Records, f.Example})
		case finding.Exposure:
			out.Exposes = append(out.Exposes, f.Path)
		case finding.NotPortable:
			out.NotPortable = text
		case finding.InvalidOutput:
			out.InvalidText = text
		case finding.GoNames:
			out.GoNames = f.Path + " is " + f.Detail
		case finding.Unchecked:
			out.Unchecked = text
		}
	}
	return out
}

// migrate gives a row that was saved without a list of findings those that its released fields hold.
func (d *Document) migrate(r *Row) {
	old := r.ReleasedFields
	for _, c := range old.Changes {
		f := finding.Finding{Kind: finding.Form, Path: c.Path, Cause: c.Kind, Records: c.Records, Example: c.Example}
		if c.Lossy {
			f.Kind = finding.Loss
		}
		if c.Kind == finding.LeftOut {
			f.Example = finding.Example{}
		}
		r.Findings = append(r.Findings, f)
	}
	for _, path := range old.Exposes {
		r.Findings = append(r.Findings, finding.Finding{Kind: finding.Exposure, Path: path})
	}
	addText := func(kind finding.Kind, text, separator string) {
		if path, detail, found := strings.Cut(text, separator); found {
			r.Findings = append(r.Findings, finding.Finding{Kind: kind, Path: path, Detail: detail})
		} else if text != "" {
			r.Findings = append(r.Findings, finding.Finding{Kind: kind, Cause: finding.NoLibraries, Detail: text})
		}
	}
	addText(finding.NotPortable, old.NotPortable, ": ")
	addText(finding.InvalidOutput, old.InvalidText, ": ")
	addText(finding.GoNames, old.GoNames, " is ")
	if old.Unchecked != "" {
		r.Findings = append(r.Findings, finding.Finding{Kind: finding.Unchecked, Detail: old.Unchecked})
	}
	// Before the type itself was inspected, only the probe could tell.
	probe, probed := d.probeOf(r.Codec, unit.Deterministic)
	if r.Inspected = old.Deterministic != nil; r.Inspected && !*old.Deterministic || !r.Inspected && probed && probe.Verdict != Kept && r.Status.Works() {
		r.Findings = append(r.Findings, finding.Finding{Kind: finding.NotDeterministic})
	}
	if r.Switch == nil {
		return
	}
	for _, x := range r.Switch.Differences {
		r.Findings = append(r.Findings, finding.Finding{
			Kind: x.Effect, Path: x.Path, Cause: x.Kind, Records: x.Records, Example: x.Example, Step: x.Step, EdgeCase: x.Input, SameValue: x.SameValue,
		})
	}
}
