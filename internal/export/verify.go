package export

import (
	"context"
	"fmt"
	"slices"

	"serbench/internal/catalog"
	"serbench/internal/plan"
	"serbench/internal/printable"
	"serbench/internal/result"
	"serbench/internal/run"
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
		Plan:     plan.Config{Codecs: []unit.Codec{x.Entry.Codec}, Modes: []unit.Mode{unit.Message, unit.Batch}},
		Timeout:  x.Timeout,
		MemoryGB: x.MemoryGB,
	}
	c.Source.Counts, c.Source.Seed = []int{fakeCount}, fakeSeed
	if x.Entry.IsTable() {
		c.Plan.Modes, c.Plan.Compressions = []unit.Mode{unit.File}, []unit.Compression{x.Compression}
	}
	return c
}

// verify sends fakes through the codec. It returns warnings of what that loses.
func (x *exporter) verify(ctx context.Context) (c choice, warnings []string, err error) {
	d, err := x.runner.RunOn(ctx, x.runConfig(), x.input)
	if err != nil {
		return c, nil, err
	}
	c = choice{Entry: x.Entry, Compression: x.Compression}
	for _, row := range d.Rows {
		if row.Codec != x.Entry.Codec {
			continue
		}
		if err := x.refusal(row); err != nil {
			return c, nil, err
		}
		c.InputCopied = c.InputCopied || row.InputCopied
		for _, change := range row.Changes {
			text := fmt.Sprintf("warning: %s loses data at %s (%s)", row.Codec, change.Path, change.Kind)
			if change.Lossy && !slices.Contains(warnings, text) {
				warnings = append(warnings, text)
			}
		}
	}
	return c, warnings, nil
}

func (x *exporter) refusal(row result.Row) error {
	switch {
	case !row.Status.Works():
		return fmt.Errorf("%s is %s: %s", row.Codec, row.Status, row.Reason)
	case x.isBaseline():
		return nil
	case row.Unchecked != "":
		return fmt.Errorf("%s could not be checked for hidden fields: %s", row.Codec, row.Unchecked)
	case len(row.Exposes) > 0:
		return fmt.Errorf("%s would write %s, which JSON hides. %s; or, if %[1]s is what you run today, say so with -baseline %[1]s",
			row.Codec, printable.List(row.Exposes, 6), x.remedy())
	}
	return nil
}

// isBaseline reports whether the team writes these fields already. The safe row, which is
// what advice names, writes no more of them than the plain one.
func (x *exporter) isBaseline() bool {
	codec := x.Entry.Codec.Wire()
	return x.Baseline.Wire() == codec || codec.Variant == unit.Safe && x.Baseline.Wire() == codec.Plain()
}

// remedy says how to keep a hidden field out of the row's bytes.
func (x *exporter) remedy() string {
	e := x.Entry
	text := "Make it an unexported field, or export a row that goes by json tags"
	if e.Tag() != "" {
		text = fmt.Sprintf(`Tag it %s:"-"`, e.Tag())
	}
	compat := unit.Codec{Library: e.Codec.Library, Variant: unit.Compat}
	if _, ok := catalog.Find(x.runner.Catalog, compat); ok && !e.ReadsJSONTags() {
		text += ", or export " + compat.String()
	}
	return text
}
