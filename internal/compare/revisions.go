package compare

import (
	"fmt"
	"slices"
	"strings"

	"serbench/internal/result"
	"serbench/internal/schema"
	"serbench/worker/unit"
)

// Revisions is what was measured of a revision and of the work tree, side by side.
type Revisions struct {
	Name, Commit string // of the revision
	// Before and After are nil if the revision lacks the type.
	Before, After *result.Document
	// These hold what each codec gets wrong in the other's bytes.
	NewReadsOld, OldReadsNew map[unit.Codec][]result.Difference
	Unhidden                 []string // the paths of the fields that have lost their json:"-"
}

// Report compares them. input names the type.
func (v Revisions) Report(input string) Report {
	r := newReport(fmt.Sprintf("%s against %s (%.10s)", input, v.Name, v.Commit))
	if v.Before == nil {
		r.Notes = append(r.Notes, fmt.Sprintf("The type is new: %s does not have it, so there is nothing to compare.", v.Name))
		return r
	}
	r.match(v.Before, v.After)
	r.timeInTurns()
	for _, path := range v.Unhidden {
		r.find("", Exposed, path, `%s was tagged json:"-", and is now written`, path)
	}
	for _, c := range v.After.Codecs {
		r.misreadings(c.Name, OldBytes, "misreads the old code's bytes", v.NewReadsOld[c.Name])
		r.misreadings(c.Name, NewBytes, "writes bytes that the old code misreads", v.OldReadsNew[c.Name])
	}
	return r
}

func (r *Report) misreadings(codec unit.Codec, kind Kind, what string, all []result.Difference) {
	for _, d := range all {
		r.find(codec.String(), kind, d.Path, "%s: %s", what, d.AsStored())
	}
}

// Unhidden returns the paths of the fields that old hides from JSON, and current doesn't.
func Unhidden(old, current *schema.Type) []string {
	paths := func(root *schema.Type, fields func(*schema.Type) []schema.Field) (all []string) {
		schema.Walk(root, []string{"json"}, func(path string, t *schema.Type) bool {
			for _, f := range fields(t) {
				all = append(all, strings.TrimPrefix(path+"."+f.Name, "(record)."))
			}
			return true
		})
		return all
	}
	hidden := paths(old, func(t *schema.Type) []schema.Field { return t.Ignored })
	shown := paths(current, func(t *schema.Type) []schema.Field { return t.Fields })
	return slices.DeleteFunc(hidden, func(path string) bool { return !slices.Contains(shown, path) })
}
