package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

// ModuleLines is the most that the summary of a module takes.
const ModuleLines = 60

// covered says how much was checked.
func covered(verb string, c result.Coverage) string {
	return fmt.Sprintf("%s %s, covering %s of %s.", verb, printable.Count(c.CheckedTypes, "type"), printable.Int(c.CheckedCalls), printable.Count(c.Calls, "call"))
}

// notChecked returns the parts that say what no verdict covers.
func notChecked(title string, c result.Coverage, most int) (parts []Part) {
	if len(c.NotChecked) > 0 {
		part := Part{Title: title, Most: most}
		for _, n := range c.NotChecked {
			part.Items = append(part.Items, n.Position+": "+n.Reason+".")
		}
		parts = append(parts, part)
	}
	if len(c.Notes) > 0 {
		parts = append(parts, Part{Title: "Notes", Items: c.Notes, Most: most})
	}
	return parts
}

// A trial is one codec in the place of one baseline, over all of that baseline's types.
type trial struct {
	codec    result.Codec
	baseline unit.Codec
	types    int
	failure  string
	found    []result.Located
}

func trials(m *result.Module) (all []*trial) {
	for _, t := range m.Types {
		for _, r := range t.Rows {
			if r.Codec == t.Baseline {
				continue
			}
			i := slices.IndexFunc(all, func(o *trial) bool { return o.codec.Name == r.Codec && o.baseline == t.Baseline })
			if i < 0 {
				i, all = len(all), append(all, &trial{codec: (&result.Document{Codecs: m.Codecs}).Codec(r.Codec), baseline: t.Baseline})
			}
			all[i].types, all[i].failure = all[i].types+1, cmp.Or(all[i].failure, r.Reason)
			for _, f := range r.Differences() {
				all[i].found = append(all[i].found, t.Locate(f))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *trial) int { return cmp.Compare(a.typesWith(rulesOut), b.typesWith(rulesOut)) })
	return all
}

// rulesOut reports whether a finding shows that a codec is no drop-in for its type.
func rulesOut(f finding.Finding) bool {
	return f.IsAtLeast(finding.Incompatible) && f.Kind != finding.Delegated && f.Kind != finding.TestedError
}

func (t *trial) typesWith(is func(finding.Finding) bool) int {
	names := map[string]bool{}
	for _, l := range t.found {
		if is(l.Finding) {
			names[l.Type] = true
		}
	}
	return len(names)
}

func isDelegated(f finding.Finding) bool { return f.Kind == finding.Delegated }

func (t *trial) verdict() string {
	refusesRecords := func(f finding.Finding) bool {
		return f.Kind == finding.Refusal && (f.EdgeCase == "" || f.Cause == finding.NoMethod)
	}
	switch {
	case t.failure != "":
		return "could not be built"
	case t.typesWith(rulesOut) > 0 || t.typesWith(refusesRecords) > 0:
		return "not a drop-in replacement"
	case t.typesWith(func(f finding.Finding) bool { return f.Kind == finding.TestedError }) > 0:
		return "breaks your error handling"
	case t.typesWith(isDelegated) > 0:
		return "not known: run serbench swap"
	}
	return "drop-in replacement"
}

// Module outlines the check of a module.
func Module(m *result.Module) Outline {
	o := Outline{Opening: covered("Checked", m.Coverage)}
	if m.Calls == 0 {
		o.Opening = "These packages have no call of a serializer that serbench knows."
	}
	all := trials(m)
	table := Grid{Rows: [][]string{{"codec", "in place of", "verdict", "types that differ", "with new errors"}}, Right: []bool{false, false, false, true, true}}
	delegating := 0
	for _, t := range all {
		refusals := t.typesWith(func(f finding.Finding) bool { return f.Kind == finding.Refusal })
		table.Rows = append(table.Rows, []string{t.codec.Name.String(), t.baseline.String(), t.verdict(), fmt.Sprintf("%d of %d", t.typesWith(rulesOut), t.types), strconv.Itoa(refusals)})
		delegating = max(delegating, t.typesWith(isDelegated))
	}
	summary := Part{Table: table, Text: "A type differs if the library crashes, gives another result without an error, or loses your own errors. The values were made up."}
	if delegating > 0 {
		summary.Text += fmt.Sprintf(" For %s, only the outermost call was checked, because their own methods call the library too.", printable.Count(delegating, "type"))
	}
	switch {
	case len(all) > 0:
		o.Parts = append(o.Parts, summary)
	case len(m.Types) > 0:
		o.Parts = append(o.Parts, Part{Text: "No other library has the format of these calls and works without generated code. To try other formats, name one type."})
	}

	for _, t := range all {
		part := Part{Title: fmt.Sprintf("%s in place of %s", t.codec.Name, t.baseline), Most: 3}
		if t.failure != "" {
			part.Items = append(part.Items, t.codec.Name.String()+" "+t.failure+".")
		}
		for _, c := range result.Causes(slices.DeleteFunc(slices.Clone(t.found), func(l result.Located) bool { return isDelegated(l.Finding) })) {
			part.Items = append(part.Items, c.Explain(t.codec.Name, t.baseline, t.codec.Format))
		}
		if part.Items != nil {
			o.Parts = append(o.Parts, part)
		}
	}
	o.Parts = append(o.Parts, notChecked("Not checked", m.Coverage, 4)...)
	types := Part{Title: "Types", IsDetail: true}
	for _, t := range m.Types {
		types.Items = append(types.Items, fmt.Sprintf("%s, with %s (%s): %s", t.Name, t.Baseline, strings.Join(printable.Strings(t.Features), ", "), strings.Join(t.CallSites, ", ")))
	}
	if types.Items != nil {
		o.Parts = append(o.Parts, types)
	}
	if slices.ContainsFunc(m.Types, func(t result.CheckedType) bool { return t.Baseline.Library == "json" }) {
		o.Parts = append(o.Parts, Part{Text: "For everything, add -v, -json or -format md. To check and time a real swap of encoding/json, with a patch, run:", Code: []string{"serbench swap ./..."}})
	}
	return o
}

// Gate outlines the comparison of a module with an earlier revision.
func Gate(g *result.Gate) Outline {
	o := Outline{Opening: covered("Compared with "+g.Revision+":", g.Coverage)}
	breaking, accepted := Part{Title: "Breaking changes", Most: 12}, Part{Title: "Accepted changes", Most: 4}
	var lines []string
	for _, c := range g.Changes {
		text := fmt.Sprintf("%s: %s: %s", c.Position, result.ShortName(c.Type), c.Text)
		if c.Accepted {
			accepted.Items = append(accepted.Items, text)
		} else {
			breaking.Items, lines = append(breaking.Items, text), append(lines, c.Line())
		}
	}
	if lines != nil {
		text := "If a change is intended, add its line to " + result.AcceptedFile + " beside go.mod, with the reason after it:"
		o.Parts = append(o.Parts, breaking, Part{Text: text, Code: lines})
	}
	if accepted.Items != nil {
		o.Parts = append(o.Parts, accepted)
	}
	o.Parts = append(o.Parts, notChecked("Not checked", g.Coverage, 4)...)
	switch {
	case g.Passed && accepted.Items != nil:
		o.Parts = append(o.Parts, Part{Text: "Pass: every breaking change is accepted."})
	case g.Passed && g.CheckedTypes == 0:
		o.Parts = append(o.Parts, Part{Text: "Pass: there is no type to compare."})
	case g.Passed:
		o.Parts = append(o.Parts, Part{Text: "Pass: the old and the new code read each other's bytes for these types."})
	case lines == nil:
		o.Parts = append(o.Parts, Part{Text: "Fail: some packages do not compile, so their types were not compared."})
	default:
		o.Parts = append(o.Parts, Part{Text: "Fail: " + printable.Count(len(lines), "breaking change") + "."})
	}
	return o
}
