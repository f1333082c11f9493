package export

import (
	"context"
	"errors"
	"fmt"

	"serbench/internal/plan"
	"serbench/internal/run"
	"serbench/worker/bench"
	"serbench/worker/records/scrub"
	"serbench/worker/unit"
)

// dictionaryFile is the one file of an export that holds some of the user's data.
const dictionaryFile = "dictionary.zstd"

// loadDictionary returns the folder's dictionary, which stored bytes depend on. If it has none, one
// is trained as it would be in a run.
func (x *exporter) loadDictionary(ctx context.Context) ([]byte, error) {
	if x.folder.last.Files[dictionaryFile] != "" {
		data, err := x.folder.readUnedited(dictionaryFile)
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
		Plan:     plan.Config{Codecs: []unit.Codec{x.Entry.Codec}, Modes: []unit.Mode{bench.Message}, Compressions: []unit.Compression{unit.Dictionary}},
		Timeout:  x.Timeout,
		MemoryGB: x.MemoryGB,
	}
	d, err := x.runner.RunOn(ctx, c, x.input)
	if err != nil {
		return nil, err
	}
	row := d.Rows[len(d.Rows)-1]
	if !row.Status.Works() {
		return nil, fmt.Errorf("%s is %s: %s", x.row(), row.Status, row.Reason)
	}
	return row.Dictionaries[0], nil
}

// hasOldDictionary reports whether the folder's dictionary was trained on whole records.
func (f *folder) hasOldDictionary() bool {
	return f.last.Files[dictionaryFile] != "" && !f.last.DictionaryIsScrubbed
}

func (f *folder) dictionaryNote() string {
	if f.hasOldDictionary() {
		return "warning: " + dictionaryFile + " was trained by an earlier release, and may hold whole values from your records. " +
			"It is kept because stored bytes need it. For one without rare values, export to a new folder."
	}
	return fmt.Sprintf("%s holds only values that are in %d or more of your records. Bytes that were written with it cannot be read without it.", dictionaryFile, scrub.Common)
}
