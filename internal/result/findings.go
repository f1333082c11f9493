package result

import (
	"fmt"
	"slices"
	"strings"

	"serbench/internal/printable"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

// Complete adds the findings that follow from a row's status and from the probes, and gives every finding
// its severity and its remedy. It may be called again whenever the document has changed.
func (d *Document) Complete() {
	derived := []finding.Kind{finding.Failure, finding.Unsupported, finding.CorruptInput, finding.NoEvolution}
	for i, r := range d.Rows {
		found := r.Findings.Where(func(f finding.Finding) bool { return !slices.Contains(derived, f.Kind) })
		found = append(found, d.derive(r)...)
		d.Rows[i].Findings = found
	}
	for _, r := range d.Rows {
		variants := d.variantsOf(r)
		for i := range r.Findings {
			f := &r.Findings[i]
			f.Severity = f.Class().Severity
			f.Remedy, f.FixedBy = d.remedy(r, *f, variants)
		}
	}
}

func (d *Document) derive(r Row) (found finding.List) {
	switch r.Status {
	case Failed:
		return finding.List{{Kind: finding.Failure, Detail: r.Reason}}
	case Unsupported:
		return finding.List{{Kind: finding.Unsupported, Detail: r.Reason}}
	}
	for _, name := range unit.HostileProbes() {
		if p, probed := d.probeOf(r.Codec, name); probed && p.Verdict != Kept && found == nil {
			found = finding.List{{Kind: finding.CorruptInput, Detail: p.Detail}}
		}
	}
	// Single records are read by old and new code side by side, with no schema beside the bytes.
	if p, probed := d.probeOf(r.Codec, unit.FieldAdded); probed && p.Verdict != Kept && r.Spec().PerRecord {
		found = append(found, finding.Finding{Kind: finding.NoEvolution})
	}
	return found
}

// variantsOf returns a row for each other variant of r's library that works, the one most like r.
func (d *Document) variantsOf(r Row) (variants []Row) {
	likeness := func(o Row) (n int) {
		for _, same := range []bool{o.Compression == r.Compression, o.Mode == r.Mode, o.Records == r.Records} {
			if n *= 2; same {
				n++
			}
		}
		return n
	}
	for _, o := range d.Rows {
		if o.Codec.Library != r.Codec.Library || o.Codec.Wire() == r.Codec.Wire() {
			continue
		}
		if i := slices.IndexFunc(variants, func(v Row) bool { return v.Codec == o.Codec }); i < 0 {
			variants = append(variants, o)
		} else if likeness(o) > likeness(variants[i]) {
			variants[i] = o
		}
	}
	// A codec that fails only with a compressor is not fixed by a variant that has none.
	return slices.DeleteFunc(variants, func(o Row) bool { return !o.Status.Works() || !r.Status.Works() && o.Compression != r.Compression })
}

// isFreeOf reports whether a variant was checked for the problem that f is, and does not have it.
func (r Row) isFreeOf(f finding.Finding) bool {
	if f.Step != "" {
		return r.Switch != nil && r.Switch.Verdict != OtherFormat && !slices.ContainsFunc(r.Differences(), func(o finding.Finding) bool {
			return o.IsAtLeast(f.Class().Severity) && o.EdgeCase == f.EdgeCase && (o.EdgeCase != "" || o.Path == f.Path)
		})
	}
	return !r.Findings.Has(finding.Unchecked) && !slices.ContainsFunc(r.Findings, func(o finding.Finding) bool {
		return o.Kind == f.Kind && (o.Path == f.Path || !f.IsAtLeast(finding.Lossy))
	})
}

// remedy says what to do about a finding, and names the variant that fixes it if there is one.
func (d *Document) remedy(r Row, f finding.Finding, variants []Row) (text, fixedBy string) {
	class, codec := f.Class(), d.Codec(r.Codec)
	fixers := slices.DeleteFunc(slices.Clone(variants), func(v Row) bool { return !class.HasVariants || !v.isFreeOf(f) })
	// A variant is no remedy if it loses data, or has a grave problem that this codec does not have.
	drawbacks := func(v Row) finding.List {
		return v.Findings.Where(func(o finding.Finding) bool {
			isGrave := o.IsAtLeast(finding.Fragile) || o.Kind == finding.Silent && o.EdgeCase == ""
			return o.IsAtLeast(finding.Lossy) || isGrave && !r.Findings.HasLike(o)
		}).WorstFirst()
	}
	if i := slices.IndexFunc(fixers, func(v Row) bool { return len(drawbacks(v)) == 0 }); i >= 0 {
		return fmt.Sprintf("Use %s to fix this.", fixers[i].Codec), fixers[i].Codec.String()
	}
	switch {
	case len(fixers) > 0 && f.IsAtLeast(finding.Fragile):
		return fmt.Sprintf("%s fixes this, but it %s.", fixers[0].Codec, d.Says(fixers[0], drawbacks(fixers[0])[0])), fixers[0].Codec.String()
	case class.Remedy != "":
		text = strings.ReplaceAll(class.Remedy, "{tag}", codec.Tag)
		if untagged, _, found := strings.Cut(text, ", or tag"); found && codec.Tag == "" {
			text = untagged + "."
		}
		return text, ""
	case !class.HasVariants || !f.IsAtLeast(finding.Lossy) || class.Severity == finding.Unusable && len(codec.Untried) == 0 || codec.Own:
		return "", ""
	case codec.Untried == nil:
		return "No variant in this run fixes this.", ""
	case len(codec.Untried) > 0:
		return fmt.Sprintf("To see whether an option fixes this, add %s to -codecs.", printable.List(printable.Strings(codec.Untried), 3)), ""
	case r.Codec.Variant == unit.Safe:
		return "No option that serbench knows fixes this, so the :safe variant is not safe for this data.", ""
	}
	return "No option that serbench knows fixes this.", ""
}

// Losses names each codec that loses data, exposes some, or cannot carry it at all.
func (d *Document) Losses() []string {
	var losses []string
	add := func(text string) {
		if !slices.Contains(losses, text) {
			losses = append(losses, text)
		}
	}
	for _, r := range d.Rows {
		grave := r.Findings.AtLeast(finding.Lossy).WorstFirst()
		for i, f := range grave {
			if !grave[:i].Has(f.Kind) {
				add(r.Codec.String() + " " + d.Summary(r, grave.Of(f.Kind)))
			}
		}
		if u, upgraded := r.OwnUpgrade(); upgraded {
			add(fmt.Sprintf("%s could not be checked with your %s %s", r.Codec, u.Module, u.From))
		}
	}
	return losses
}
