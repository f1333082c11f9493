package export

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"serbench/internal/plan"
	"serbench/internal/result"
	"serbench/internal/run"
	"serbench/worker/bench"
	"serbench/worker/records/scrub"
	"serbench/worker/unit"
)

// dictionaryFile names the one file of an export that holds some of the user's data.
func dictionaryFile(c unit.Compression) string { return "dictionary." + c.Family() }

// loadDictionary returns the folder's dictionary, which stored bytes depend on. If it has none, one
// is trained as it would be in a run.
func (x *exporter) loadDictionary(ctx context.Context) ([]byte, error) {
	if x.folder.last.Files[dictionaryFile(x.Compression)] != "" {
		data, err := x.folder.readUnedited(dictionaryFile(x.Compression))
		if err != nil {
			return nil, fmt.Errorf("stored bytes cannot be read without the dictionary in %s; restore it: %w", x.Dir, err)
		}
		return data, nil
	}
	if x.input.IsMadeUp {
		return nil, errors.New("a dictionary that is trained on made-up values would not suit real ones; give some with -data")
	}
	c := run.Config{
		Source:   x.Source,
		Plan:     plan.Config{Codecs: []unit.Codec{x.Entry.Codec}, Modes: []unit.Mode{bench.Message}, Compressions: []unit.Compression{x.Compression}},
		Timeout:  x.Timeout,
		MemoryGB: x.MemoryGB,
	}
	if x.input.Stored != nil { // which only the baseline can read
		c.Plan.Baseline = x.Baseline
	}
	d, err := x.runner.RunOn(ctx, c, x.input)
	if err != nil {
		return nil, err
	}
	row := d.Rows[slices.IndexFunc(d.Rows, func(r result.Row) bool { return r.ID() == x.row() })]
	if !row.Status.Works() {
		return nil, fmt.Errorf("%s is %s: %s", x.row(), row.Status, row.Reason)
	}
	return row.Dictionaries[0], nil
}

// hasOldDictionary reports whether the folder's dictionary was trained on whole records.
func (f *folder) hasOldDictionary() bool {
	return f.last.Files[dictionaryFile(unit.ZstdDictionary)] != "" && !f.last.DictionaryIsScrubbed
}

func (f *folder) dictionaryNote(name string) string {
	if f.hasOldDictionary() {
		return "warning: " + name + " was trained by an earlier release, and may hold whole values from your records. " +
			"It is kept because stored bytes need it. For one without rare values, export to a new folder."
	}
	return fmt.Sprintf("%s holds only values that are in %d or more of your records. Bytes that were written with it cannot be read without it.", name, scrub.Common)
}
