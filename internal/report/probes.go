package report

import (
	"slices"
	"strings"

	"serbench/internal/result"
	"serbench/worker/unit"
)

func mark(v result.Verdict) string {
	if v == result.NotRun {
		return "not run"
	}
	return tick(v == result.Kept)
}

func (p *page) nilProbes(d *result.Document, heading string) {
	rows := [][]cell{cells(faint, "codec", "empty slice", "empty map", "nil slice", "nil map")}
	for _, c := range d.Codecs {
		row := cells(plain, c.Name.String())
		for _, name := range unit.NilProbes() {
			if probe, ok := d.Probe(c.Name, name); ok && probe.Verdict == result.Kept {
				row = append(row, cell{mark(probe.Verdict), green})
			} else if ok {
				row = append(row, cell{mark(probe.Verdict), yellow})
			}
		}
		if len(row) == len(rows[0]) {
			rows = append(rows, row)
		}
	}
	if len(rows) > 1 {
		p.heading("%s", heading)
		p.grid("lllll", rows)
	}
}

// allProbes lists each probe with the rows that don't keep its value. A matrix
// would not fit, and could not say what became of it.
func (p *page) allProbes(d *result.Document) {
	if len(d.Probes) == 0 {
		return
	}
	p.nilProbes(d, "Does a round trip keep nil apart from empty?")
	p.heading("Probes: what each library does to unusual values")
	var names []unit.Probe
	for _, probe := range d.Probes {
		if !slices.Contains(names, probe.Probe) {
			names = append(names, probe.Probe)
		}
	}
	untried := unprobed(d)
	if untried != nil {
		p.paragraph(plain, 0, "The probes have types of their own, so they could not be run for %s.", strings.Join(untried, ", "))
	}
	if len(untried) == len(d.Codecs) {
		return
	}
	for _, name := range names {
		var outcomes []result.Probe
		codecs := map[string][]string{} // by the detail that they share
		for _, probe := range d.Probes {
			if probe.Probe != name || probe.Verdict == result.Kept || slices.Contains(untried, probe.Codec.String()) {
				continue
			}
			if codecs[probe.Detail] == nil {
				outcomes = append(outcomes, probe)
			}
			codecs[probe.Detail] = append(codecs[probe.Detail], probe.Codec.String())
		}
		if len(outcomes) == 0 {
			p.paragraph(plain, 0, "%s: kept by all", name)
			continue
		}
		p.paragraph(plain, 0, "%s", name)
		for _, o := range outcomes {
			verb := map[result.Verdict]string{result.Changed: "changed by", result.Error: "error in", result.NotRun: "not run for"}[o.Verdict]
			p.paragraph(plain, 2, "%s %s: %s", verb, strings.Join(codecs[o.Detail], ", "), o.Detail)
		}
	}
	p.paragraph(faint, 0, "A library that is not named under a probe kept the value.")
}

// unprobed names the codecs that no probe could apply to.
func unprobed(d *result.Document) (names []string) {
	for _, c := range d.Codecs {
		wasRun := func(p result.Probe) bool { return p.Codec == c.Name && p.Verdict != result.NotRun }
		if c.Own && !slices.ContainsFunc(d.Probes, wasRun) {
			names = append(names, c.Name.String())
		}
	}
	return names
}
