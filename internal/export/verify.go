package export

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"serbench/internal/catalog"
	"serbench/internal/layout"
	"serbench/internal/plan"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/run"
	"serbench/support/readback"
	"serbench/support/values/differ"
	"serbench/worker/bench"
	"serbench/worker/finding"
	"serbench/worker/unit"
)

// An export is verified and tested with fakes. Some go into the user's repository, so they are
// never the user's own values, and they are the same each time.
const (
	fakeCount = 20
	fakeSeed  = 1
)

func (x *exporter) runConfig() run.Config {
	c := run.Config{
		Source:   x.Source,
		Plan:     plan.Config{Codecs: []unit.Codec{x.Entry.Codec}, Modes: []unit.Mode{bench.Message, bench.Batch}},
		Timeout:  x.Timeout,
		MemoryGB: x.MemoryGB,
	}
	c.Source.Counts, c.Source.Seed = []int{fakeCount}, fakeSeed
	if x.Entry.IsTable() {
		c.Plan.Modes, c.Plan.Compressions = []unit.Mode{bench.File}, []unit.Compression{x.Compression}
	}
	return c
}

// verify sends fakes through the codec. It returns what that loses.
func (x *exporter) verify(ctx context.Context) (c choice, losses finding.List, err error) {
	config := x.runConfig()
	if x.Baseline != (unit.Choice{}) && !x.isBaseline() {
		config.Plan.Baseline = x.Baseline.Codec.Uncompressed()
	}
	d, err := x.runner.RunOn(ctx, config, x.input)
	if err != nil {
		return c, nil, err
	}
	c = choice{Entry: x.Entry, Compression: x.Compression}
	for _, row := range d.Rows {
		if row.Codec == d.Baseline.Codec {
			x.baselineLoses = append(x.baselineLoses, row.Findings.Of(finding.Loss).Paths()...)
		}
		if x.old != nil && row.Codec.Library == x.old.Entry.Codec.Library {
			x.old.InputCopied = x.old.InputCopied || row.InputCopied
		}
		if row.Codec != x.Entry.Codec {
			continue
		}
		if err := x.refusal(row, d.Baseline.Codec); err != nil {
			return c, nil, err
		}
		c.InputCopied = c.InputCopied || row.InputCopied
		losses = append(losses, row.Findings.Of(finding.Loss)...)
		if x.old != nil && row.Mode == bench.Message {
			if err := x.compareFormats(d, row); err != nil {
				return c, nil, err
			}
		}
	}
	x.comparedWith = d.Baseline.Codec
	return c, losses, nil
}

// judge refuses a codec that drops a field which the baseline writes. It returns warnings of other losses.
func (x *exporter) judge(losses finding.List, rules readback.Rules, l layout.Layout) (warnings []string, err error) {
	// Refusing a package that is in use already would only keep it from getting fixes.
	inUse := x.isBaseline() || x.folder.last.Shapes != nil && l.Unchanged && (x.folder.isUnversioned() || x.folder.last.Codec == x.row().String())
	// The package's adapter need not be the one that was verified, and its trials fill every field.
	for _, known := range rules.Known {
		path, kind, _ := strings.Cut(known, " ")
		losses = append(losses, finding.Finding{Kind: finding.Loss, Path: path, Cause: kind})
	}
	var dropped []string
	for _, loss := range losses {
		isKnown := slices.Contains(rules.Known, loss.Path+" "+loss.Cause)
		isDropped := loss.Cause == finding.LeftOut || loss.Cause == differ.Dropped && isKnown && !slices.Contains(x.baselineLoses, loss.Path)
		if isDropped && !inUse && !slices.Contains(dropped, loss.Path) {
			dropped = append(dropped, loss.Path)
		}
		if text := fmt.Sprintf("warning: %s loses data at %s (%s)", x.Entry.Codec, loss.Path, loss.Cause); !slices.Contains(warnings, text) {
			warnings = append(warnings, text)
		}
	}
	if dropped != nil {
		return nil, fmt.Errorf("%s would drop %s, which %s writes. %s%s", x.Entry.Codec, printable.List(dropped, 6), x.comparedWith, x.keeping(), x.orBaseline())
	}
	return warnings, nil
}

// orBaseline ends a refusal that would not apply if the codec were in use already.
func (x *exporter) orBaseline() string {
	if x.Migrates {
		return ""
	}
	return fmt.Sprintf("; or, if %s is what you run now, say so with -baseline %[1]s", x.Entry.Codec)
}

// keeping says how to have the row write a field.
func (x *exporter) keeping() string {
	if x.Entry.Generated() && !x.Entry.ReadsJSONTags() {
		return `Tag a field that JSON hides serbench:"keep", or export another codec`
	}
	return "Check the field's tags, or export another codec"
}

func (x *exporter) refusal(row result.Row, baseline unit.Codec) error {
	hider := baseline.String()
	if hider == "json" {
		hider = "JSON"
	}
	switch {
	case !row.Status.Works():
		return fmt.Errorf("%s is %s: %s", row.Codec, row.Status, row.Reason)
	case x.isBaseline():
		return nil
	case row.Findings.Has(finding.Unchecked):
		return fmt.Errorf("%s could not be checked for hidden fields: %s", row.Codec, row.Findings.Of(finding.Unchecked)[0].Detail)
	case row.Findings.Has(finding.Exposure):
		return fmt.Errorf("%s would write %s, which %s hides. %s%s",
			row.Codec, printable.List(row.Findings.Of(finding.Exposure).Paths(), 6), hider, x.remedy(), x.orBaseline())
	}
	return nil
}

// isBaseline reports whether the team writes these fields already. The safe row, which is
// what advice names, writes no more of them than the plain one.
func (x *exporter) isBaseline() bool {
	codec := x.Entry.Codec.Wire()
	return x.Baseline.Codec.Wire() == codec || codec.Variant == unit.Safe && x.Baseline.Codec.Wire() == codec.Plain()
}

// remedy says how to keep a hidden field out of the row's bytes.
func (x *exporter) remedy() string {
	e := x.Entry
	text := "Make it an unexported field, or export a codec that reads json tags"
	if e.Tag() != "" {
		text = fmt.Sprintf(`Tag it %s:"-"`, e.Tag())
	}
	compat := unit.Codec{Library: e.Codec.Library, Variant: unit.Compat}
	if _, ok := catalog.Find(x.runner.Catalog, compat); ok && !e.ReadsJSONTags() {
		text += ", or export " + compat.String()
	}
	return text
}
