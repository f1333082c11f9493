package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/worker/unit"
)

// SwapLines is the most that the summary of a swap takes.
const SwapLines = 50

// worthwhile is the least share of a program's CPU time that pays for a new dependency.
const worthwhile = 0.03

// Swap outlines the result of a swap. In full, it is the description for a pull request.
func Swap(s *result.Swap) Outline {
	o := Outline{Opening: covered("Checked a swap of encoding/json on", s.Coverage) + " " + testsSummary(s)}
	o.Parts = append(o.Parts, Part{Table: swapTable(s), Text: "Safe means that no check found a silent difference, a crash or a new test failure. " + timingSummary(s)})
	if s.Profile != nil {
		o.Parts = append(o.Parts, profilePart(s))
	}
	for _, c := range s.Candidates {
		o.Parts = append(o.Parts, candidateParts(c, c.Codec == s.Chosen || len(s.Candidates) == 1)...)
	}
	stays := Part{Title: "Left on encoding/json", Most: 2}
	for _, n := range s.Stays {
		stays.Items = append(stays.Items, n.Position+": "+n.Reason+".")
	}
	if stays.Items != nil && slices.ContainsFunc(s.Candidates, func(c result.Candidate) bool { return !c.IsGo() }) {
		o.Parts = append(o.Parts, stays)
	}
	o.Parts = slices.Concat(o.Parts, notChecked("Changed, but not checked", s.Coverage, 3), nextSteps(s))
	return o
}

func testsSummary(s *result.Swap) string {
	if s.Tests == nil {
		return "The tests were not run; add -test to run them, and to compare the values that they use."
	}
	text := fmt.Sprintf("%s ran before and after.", printable.Count(*s.Tests, "test"))
	if s.Observed > 0 {
		text += fmt.Sprintf(" The libraries were also compared on %s from those tests.", printable.Count(s.Observed, "call"))
	}
	return text
}

func timingSummary(s *result.Swap) string {
	if s.RealTypes == 0 {
		return "The figures are changes from now, so -50% is half. They are for one made-up record of each type."
	}
	return fmt.Sprintf("The figures are changes from now, so -50%% is half. They are for one record of each type, with real values for %s.", printable.Count(s.RealTypes, "type"))
}

func signed(ratio float64) string { return fmt.Sprintf("%+.0f%%", 100*(ratio-1)) }

func swapVerdict(c result.Candidate) string {
	switch {
	case c.Error != "":
		return "not checked"
	case !c.Safe:
		return "not safe"
	case c.CPUSaved != nil && *c.CPUSaved < worthwhile && !c.IsGo():
		return "safe, but not worth it"
	case c.IsFaster():
		return "safe and faster"
	}
	return "safe, but no faster"
}

func swapTable(s *result.Swap) Grid {
	table := Grid{Rows: [][]string{{"target", "verdict", "encode time", "decode time", "allocations", "binary", "go.mod"}}, Right: []bool{false, false, true, true, true, true, false}}
	for _, c := range s.Candidates {
		row := []string{c.Codec, swapVerdict(c), "", "", "", "", ""}
		var before, after float64
		for i, op := range []unit.Op{unit.Encode, unit.Decode} {
			if g, isTimed := c.Ops[op]; isTimed {
				row[2+i], before, after = signed(g.Time.Median), before+g.Before.Allocs, after+g.After.Allocs
			}
		}
		if before > 0 {
			row[4] = signed(after / before)
		}
		if c.Patch != nil {
			row[5], row[6] = "+"+Size(float64(max(c.BinaryBytes, 0))), "+"+printable.Count(len(c.Modules), "module")
		}
		if i := slices.IndexFunc(c.Upgrades, func(u result.Upgrade) bool { return u.Module == "go" }); i >= 0 {
			row[6] += ", go " + c.Upgrades[i].To
		} else if len(c.Upgrades) > 0 {
			row[6] += ", " + printable.Count(len(c.Upgrades), "upgrade")
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// leastShown is the least share of a profile that rounds to 1%.
const leastShown = 0.005

func profilePart(s *result.Swap) Part {
	p := s.Profile
	part := Part{Title: "In your profile", Text: fmt.Sprintf("JSON takes %.0f%% of this program's CPU time, with the collector's work for it.", 100*p.JSON)}
	unchanged := func(share float64, calls string) {
		if share >= leastShown {
			part.Text += fmt.Sprintf(" That includes %.0f%% for calls %s.", 100*share, calls)
		}
	}
	unchanged(p.Dependencies, "in dependencies, which the patch does not reach")
	unchanged(p.Unnamed, "in other packages of the module, so run this on ./... to include them")
	unchanged(p.Left, "that the patch leaves to encoding/json")
	var hot, madeUp []string
	for _, t := range p.Types {
		if hot = append(hot, fmt.Sprintf("%s (%.0f%%)", result.ShortName(t.Name), 100*t.Share)); !t.Real {
			madeUp = append(madeUp, result.ShortName(t.Name))
		}
	}
	if hot != nil {
		part.Text += " The types that take the most time are " + printable.List(hot, 4) + "."
	}
	if madeUp != nil {
		part.Text += " There were only made-up values for " + printable.List(madeUp, 3) + ", so give real ones with -data or -test for a closer prediction."
	}
	for _, c := range s.Candidates {
		if c.CPUSaved == nil {
			continue
		}
		text := fmt.Sprintf("%s saves about %.0f%% of the CPU time (between %.0f%% and %.0f%%).", c.Codec, 100**c.CPUSaved, 100*c.CPUSavedLow, 100*c.CPUSavedHigh)
		if *c.CPUSaved <= -leastShown {
			text = fmt.Sprintf("%s adds about %.0f%% to the CPU time.", c.Codec, -100**c.CPUSaved)
		} else if *c.CPUSaved < leastShown {
			text = c.Codec + " changes the CPU time by less than 1%."
		}
		if *c.CPUSaved < worthwhile && !c.IsGo() {
			text += " That is not worth the swap."
		}
		part.Text += " " + text
	}
	return part
}

// candidateParts says what breaks with a candidate, what else differs, and which options its patch sets.
func candidateParts(c result.Candidate, isChosen bool) (parts []Part) {
	breaks := Part{Title: "What breaks with " + c.Codec, Most: 3}
	remarks := Part{Title: "Other differences with " + c.Codec, Most: 2, IsDetail: !isChosen}
	if c.Error != "" {
		breaks.Items = append(breaks.Items, c.Codec+" "+c.Error+".")
	}
	for _, t := range c.FailedTests {
		breaks.Items = append(breaks.Items, strings.TrimSuffix(fmt.Sprintf("%s now fails: %s", cmp.Or(t.Test, "Package "+t.Package), t.Output), ": "))
	}
	for _, cause := range result.Causes(c.Findings) {
		if text := cause.Explain(unit.Codec{Library: c.Codec}, unit.Codec{Library: "encoding/json"}, "JSON"); cause.IsHarmful() {
			breaks.Items = append(breaks.Items, text)
		} else {
			remarks.Items = append(remarks.Items, text)
		}
	}
	options := Part{Title: "The options that the patch for " + c.Codec + " sets", Most: 4, IsDetail: !isChosen}
	for _, o := range c.Options {
		why := "It is needed for " + printable.List(o.Fields, 6) + "."
		if len(o.Fields) == 0 {
			why = "No checked type needs it, but the calls that could not be checked may."
		}
		options.Items = append(options.Items, fmt.Sprintf("With %s, %s. %s", o.Name, o.Preserves, why))
	}
	changes := Part{Title: "What " + c.Codec + " changes in go.mod", Most: 2, IsDetail: !isChosen || len(c.Upgrades) == 0}
	for _, u := range c.Upgrades {
		text := fmt.Sprintf("It raises %s from %s to %s.", u.Module, u.From, u.To)
		if u.Module == "go" {
			text += " The patch keeps your GODEBUG defaults and the meaning of your loop variables."
		}
		changes.Items = append(changes.Items, text)
	}
	for _, added := range c.Modules {
		changes.Items = append(changes.Items, "It adds "+added+".")
	}
	return slices.DeleteFunc([]Part{breaks, remarks, options, changes}, func(p Part) bool { return p.Items == nil })
}

func nextSteps(s *result.Swap) []Part {
	i := slices.IndexFunc(s.Candidates, func(c result.Candidate) bool { return c.Codec == s.Chosen })
	if safe := slices.IndexFunc(s.Candidates, func(c result.Candidate) bool { return c.Safe }); i < 0 && safe >= 0 {
		return []Part{{Text: "To upgrade, run:", Code: []string{"go get toolchain@" + s.Candidates[safe].Codec}}}
	} else if i < 0 {
		return []Part{{Text: "No target is safe, so stay as you are. For every finding, add -v."}}
	}
	c := s.Candidates[i]
	apply := "git apply " + printable.ShellWord(s.PatchFile)
	if s.Vendored {
		apply += " && go mod vendor"
	}
	next := Part{Text: "Next, apply the patch for " + c.Codec + ":", Code: []string{apply}}
	switch {
	case !c.Safe && s.PatchFile != "":
		return []Part{{Text: "The patch is in " + s.PatchFile + ", but it is not safe. Fix what breaks before you apply it."}}
	case !c.Safe:
		return []Part{{Text: c.Codec + " is not safe, so stay on encoding/json. For every finding, add -v."}}
	case swapVerdict(c) != "safe and faster" && s.PatchFile != "":
		next.Text = "No safe target gains enough, so stay on encoding/json. If you want " + c.Codec + " for another reason, apply its patch:"
	case swapVerdict(c) != "safe and faster":
		return []Part{{Text: "No safe target gains enough, so stay on encoding/json."}}
	case s.PatchFile == "":
		command, testFlags, _ := strings.Cut(s.Command, " -- ")
		next = Part{Text: "Next, write the patch for " + c.Codec + ":", Code: []string{strings.TrimSuffix(command+" -to "+c.Codec+" -patch json.patch -- "+testFlags, " -- ")}}
	}
	return []Part{{
		Title: "Rollout", IsDetail: true,
		Text: fmt.Sprintf("The patch adds the package %s, and changes the import in %s.", s.Package, printable.Count(s.Files, "file")),
		Items: []string{
			"First deploy it in shadow mode, by calling json.StartShadow from that package at the start of the program. Every call then returns " +
				"the result of encoding/json, and a sample is compared with " + c.Codec + ".",
			"When no difference has been reported for long enough, remove that call.",
			"To go back at any time, build with -tags stdjson.",
		},
	}, next}
}
