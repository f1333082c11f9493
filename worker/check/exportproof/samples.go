package exportproof

import (
	"encoding/json"
	"reflect"
	"strings"

	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/support/values/fieldnames"
	"serbench/worker/finding"
	"serbench/worker/panics"
	"serbench/worker/wireformat"
)

// rereadSamples is the proof for a folder that has no snapshots, only some records as JSON.
// They are read and written again, and each key that still has a field must be as it was.
func rereadSamples(list reflect.Type, samples []byte) (broken finding.List) {
	report := func(path, cause, was, got string) {
		was, got = differ.Excerpts(was, got)
		broken = append(broken, finding.Finding{Kind: finding.Silent, Path: strings.TrimPrefix(path, "[]."), Cause: cause, Example: finding.Example{Was: was, Got: got}})
	}
	records := reflect.New(list).Interface()
	var again []byte
	err := panics.Catch(func() (err error) {
		if err = json.Unmarshal(samples, records); err == nil {
			again, err = json.Marshal(records)
		}
		return err
	})
	if err != nil {
		return finding.List{{Kind: finding.Refusal, Path: values.WholeRecord, Cause: finding.Error, Example: finding.Example{Got: err.Error()}}}
	}
	was, wasErr := (&wireformat.Parser{Syntax: wireformat.JSON}).Parse(samples)
	got, gotErr := (&wireformat.Parser{Syntax: wireformat.JSON}).Parse(again)
	if wasErr != nil || gotErr != nil || string(samples) == "[null]\n" {
		return nil
	}

	unknown := map[string]bool{} // the keys that have no field now
	var added []wireformat.Difference
	wireformat.Diff(&was, &got, wireformat.Root(values.Model{}, list, []string{"json"}), func(d wireformat.Difference) {
		path := d.At.Path()
		switch {
		case d.Kind == wireformat.AddedKey:
			added = append(added, d)
		case d.At.Type == nil:
			unknown[path[strings.LastIndex(path, ".")+1:]] = true
		case !d.Was.IsZero() && (d.At.Field == nil || !fieldnames.Hides(d.At.Field.Tag, "json")):
			report(path, d.Kind, d.Was.String(), d.Got.String())
		}
	})
	// The fields of a struct that was embedded are now looked for under its name.
	for _, d := range added {
		for key := range d.Got.Members() {
			if unknown[string(key.Value)] {
				report(d.At.Member(key).Path(), "dropped", "a value", "none")
			}
		}
	}
	return broken
}
