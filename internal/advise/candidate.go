package advise

import (
	"cmp"
	"slices"

	"serbench/internal/result"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

// A Candidate is a row, and what speaks against it.
type Candidate struct {
	result.Row
	Traits result.Codec
	Bytes  float64 // per record
	Cost   float64 // nanoseconds per record, once it is ranked

	IsBaseline bool
	// IsDropIn is set if it can replace the baseline with no silent difference and no new problem.
	IsDropIn bool
	// Objections say why it is not recommended, the gravest first.
	Objections []Objection
	// Inherited are the problems that the baseline has too. They are no objection to the baseline's own
	// library, since keeping that makes nothing worse.
	Inherited []Objection
	// Lacks has the reason for each trait that it does not have.
	Lacks map[result.Trait]Objection
}

// An Objection is a reason not to recommend a candidate.
type Objection struct {
	Says  string // completes a sentence about the candidate
	Label string // stands for it in a table
	// Finding is the one that shows it, if any does.
	Finding *finding.Finding
}

// Rank returns the timed rows of the advice's setting under its assumptions, cheapest first.
func Rank(d *result.Document, a result.Advice) []Candidate {
	var all []Candidate
	for _, r := range d.Rows {
		if r.Setting == a.Setting && r.Rounds() > 0 {
			c := Judge(d, r)
			if isGRPC(d, a) && !c.suitsGRPC() {
				c.Objections = append(c.Objections, notForGRPC)
			}
			c.Cost = c.time(a) + c.transfer(a)
			all = append(all, c)
		}
	}
	slices.SortStableFunc(all, func(x, y Candidate) int { return cmp.Compare(x.Cost, y.Cost) })
	return all
}

func (c Candidate) time(a result.Advice) float64 {
	return c.Encoding().MedianNS + a.Reads*c.Decoding().MedianNS
}

func (c Candidate) transfer(a result.Advice) float64 {
	return (Stores(a) + a.Reads) * c.Bytes / a.Bandwidth * 1e9
}

// costs returns the cost in each round.
func (c Candidate) costs(a result.Advice) []float64 {
	costs := slices.Clone(c.Encoding().SamplesNS)
	for i, decode := range c.Decoding().SamplesNS {
		costs[i] += a.Reads*decode + c.transfer(a)
	}
	return costs
}

// Exclusion returns the gravest reason why the candidate can't be the pick under some requirements.
func (c Candidate) Exclusion(require []result.Trait) (Objection, bool) {
	if len(c.Objections) > 0 && !slices.ContainsFunc(require, c.IsExcusedBy) {
		return c.Objections[0], true
	}
	for _, trait := range require {
		if lack, ok := c.Lacks[trait]; ok {
			return lack, true
		}
	}
	return Objection{}, false
}

// IsExcusedBy reports whether a requirement sets the objections aside. A team that cannot change its
// format can always stay, and a drop-in has no problem that the baseline does not have.
func (c Candidate) IsExcusedBy(trait result.Trait) bool {
	return trait == result.DropIn && (c.IsDropIn || c.IsBaseline)
}

// Judge returns a row as a candidate. Nothing in that depends on a use.
func Judge(d *result.Document, r result.Row) Candidate {
	c := Candidate{Row: r, Traits: d.Codec(r.Codec), Bytes: float64(r.TotalBytes) / float64(max(r.Records, 1)), IsBaseline: r.ID() == d.Baseline}
	theirs := baselineFindings(d, r.Setting)
	isShared := func(f finding.Finding) bool {
		return theirs.HasLike(f) && f.Kind != finding.Unchecked && r.Status.Works()
	}
	isNew := func(f finding.Finding) bool { return !isShared(f) }
	grave, keepsLibrary := r.Findings.AtLeast(finding.Fragile), r.Codec.Library == d.Baseline.Codec.Library

	c.Inherited, c.Objections = objections(d, r, grave.Where(isShared)), objections(d, r, grave)
	if keepsLibrary {
		c.Objections = objections(d, r, grave.Where(isNew))
	}
	if r.Switch != nil && r.Switch.Verdict == result.Differs {
		c.Objections = append(c.Objections, objections(d, r, r.Findings.Where(finding.Finding.IsMisreading))...)
	}
	others := c.otherObjections(d)
	if c.Traits.Deprecated != "" && keepsLibrary {
		c.Inherited = append(c.Inherited, deprecated)
	} else if c.Traits.Deprecated != "" {
		others = slices.Insert(others, 0, deprecated)
	}
	c.Objections = append(c.Objections, others...)

	// In another library, only a loss that the baseline has too is no worse than staying.
	isWorse := func(f finding.Finding) bool { return isNew(f) || !keepsLibrary && f.Kind != finding.Loss }
	c.IsDropIn = !c.IsBaseline && r.IsCompatible() && len(others) == 0 && !slices.ContainsFunc(grave, isWorse)
	c.Lacks = c.lacks(d)
	return c
}

var deprecated = Objection{Says: "is deprecated", Label: "deprecated"}

func baselineFindings(d *result.Document, s result.Setting) finding.List {
	for _, r := range d.Rows {
		if r.ID() == d.Baseline && r.Setting == s {
			return r.Findings
		}
	}
	return nil
}

// objections returns one for each kind among some findings, the gravest first.
func objections(d *result.Document, r result.Row, found finding.List) (all []Objection) {
	found = found.WorstFirst()
	for i, f := range found {
		if !found[:i].Has(f.Kind) {
			all = append(all, Objection{d.Summary(r, found.Of(f.Kind)), f.Class().Label, &found[i]})
		}
	}
	return all
}

// otherObjections returns those that come from no check.
func (c Candidate) otherObjections(d *result.Document) (all []Objection) {
	if c.Traits.Reference {
		all = append(all, Objection{Says: "is a reference implementation, and not a library that you can use", Label: "not a library"})
	}
	if c.Compression.HasDictionary() && d.Input.MadeUp {
		all = append(all, Objection{Says: "has a dictionary of made-up values, which says nothing about real ones", Label: "needs real data"})
	}
	if c.Traits.ViaMirror {
		all = append(all, Objection{Says: "needs a second Go type for the message's oneofs", Label: "needs a mirror type"})
	}
	return all
}

func (c Candidate) lacks(d *result.Document) map[result.Trait]Objection {
	lacks := map[result.Trait]Objection{}
	lack := func(trait result.Trait, applies bool, says string) {
		if _, known := lacks[trait]; applies && !known {
			lacks[trait] = Objection{Says: says, Label: "not " + string(trait)}
		}
	}
	shownBy := func(trait result.Trait, kinds ...finding.Kind) {
		if all := objections(d, c.Row, c.Findings.Of(kinds...)); len(all) > 0 {
			lacks[trait] = Objection{all[0].Says, "not " + string(trait), all[0].Finding}
		}
	}
	shownBy(result.CrossLanguage, finding.NotPortable)
	shownBy(result.ExactValues, finding.Loss, finding.Form)
	shownBy(result.Deterministic, finding.NotDeterministic)
	lack(result.CrossLanguage, c.Traits.UnknownFormat, "has a format that serbench does not know")
	lack(result.CrossLanguage, !c.Traits.CrossLanguage || c.Compression.IsGoOnly(), "can only be read by Go programs")
	lack(result.ExactValues, c.Status != result.Exact, "does not return every value exactly")
	_, probed := d.Probe(c.Codec.Wire(), unit.Deterministic)
	lack(result.Deterministic, !c.Inspected && !probed, "was not checked for deterministic output")
	lack(result.DropIn, !c.IsDropIn && !c.IsBaseline, "is not a drop-in replacement for "+d.Baseline.String())
	if c.Traits.Generated {
		lacks[result.NoCodegen] = Objection{Says: "needs generated code", Label: "needs generated code"}
	}
	return lacks
}
