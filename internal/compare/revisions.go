package compare

import (
	"fmt"
	"slices"
	"strings"

	"serbench/internal/enums"
	"serbench/internal/printable"
	"serbench/internal/redact"
	"serbench/internal/result"
	"serbench/internal/schema"
	"serbench/worker/check/evolution"
	"serbench/worker/protocol"
	"serbench/worker/unit"
)

// Revisions is what was measured of a revision and of the work tree, side by side.
type Revisions struct {
	Name, Commit string       // of the revision
	Named        []unit.Codec // the codecs that the user asked for by name
	// Uncompiled holds the compiler's error for a codec of the user's that stops the work tree from
	// being built. Nothing else is set with it.
	Uncompiled map[string]error
	// Before and After are nil if the revision lacks the type.
	Before, After *result.Document
	// These say how each codec did with the other side's bytes.
	NewReadsOld, OldReadsNew map[unit.Codec]protocol.Verdict
	Unhidden                 []string    // the paths of the fields that have lost their json:"-"
	Renumbered               []string    // says which named constants have another value
	Bound                    *Regression // that a slice has become an array
	Notes                    []string
}

// Redacted returns v without the user's values.
func (v Revisions) Redacted() Revisions {
	v.NewReadsOld, v.OldReadsNew = redact.Verdicts(v.After, v.NewReadsOld), redact.Verdicts(v.After, v.OldReadsNew)
	v.Before, v.After = redact.Document(v.Before), redact.Document(v.After)
	return v
}

// Title names a comparison of a type with a revision, whose commit may not be known.
func Title(input, revision, commit string) string {
	if commit == "" {
		return fmt.Sprintf("%s against %s", input, revision)
	}
	return fmt.Sprintf("%s against %s (%.10s)", input, revision, commit)
}

// Report compares them. input names the type.
func (v Revisions) Report(input string) Report {
	r := newReport(Title(input, v.Name, v.Commit))
	r.named, r.Notes = v.Named, append(r.Notes, v.Notes...)
	for name, err := range v.Uncompiled {
		r.Findings = append(r.Findings, Regression{Row: name, Kind: Broken, Text: fmt.Sprintf("The codec %q no longer compiles: %v", name, err)})
	}
	if v.Uncompiled != nil {
		return r
	}
	if v.Before == nil {
		r.Reason = fmt.Sprintf("The type is new: %s does not have it, so there is nothing to compare. If it had another name there, give that with -was", v.Name)
		return r
	}
	r.match(v.Before, v.After)
	r.timeInTurns()
	for _, path := range v.Unhidden {
		r.find("", Exposed, path, `%s was tagged json:"-", and is now written`, path)
	}
	if v.Bound != nil {
		r.Findings = append(r.Findings, *v.Bound)
	}
	if len(v.Renumbered) > 0 {
		r.Notes = append(r.Notes, "Note that "+printable.List(v.Renumbered, 4)+"; "+enums.Remedy+".")
	}
	for _, c := range v.After.Codecs {
		r.crossings(c.Name, v)
	}
	switch {
	case len(r.Rows) == 0 && len(r.Findings) == 0:
		r.find("", NotCompared, "", "%s has the type, but none of these codecs; add one that it has to -codecs, such as json", v.Name)
	case !r.crossed && !r.nothingStored && len(r.Findings) == 0:
		r.find("", NotCompared, "", "No codec works on both sides, so no bytes were compared")
	}
	return r
}

// crossings adds what a codec did with the other side's bytes, or that it could not be given any.
func (r *Report) crossings(codec unit.Codec, v Revisions) {
	forward, backward := v.NewReadsOld[codec], v.OldReadsNew[codec]
	for _, d := range forward.Findings {
		r.find(codec.String(), OldBytes, d.Path, "misreads the old code's bytes: %s", evolution.Describe(d))
	}
	for _, d := range backward.Findings {
		r.find(codec.String(), NewBytes, d.Path, "writes bytes that the old code misreads: %s", evolution.Describe(d))
	}
	i := slices.IndexFunc(v.Before.Rows, func(row result.Row) bool { return row.Codec == codec })
	switch {
	case forward.Compared > 0 && backward.Compared > 0:
		r.crossed = true
	case i < 0 || !v.After.Works(codec) || len(forward.Findings)+len(backward.Findings) > 0: // it is new, or has been reported
	case v.Before.Works(codec):
		r.find(codec.String(), NotCompared, "", "was not compared: one side wrote no bytes that it could read back itself")
	case v.Before.Rows[i].Status == result.Failed:
		r.gap(codec, "was not compared, since it fails at %s: %s", v.Name, v.Before.Rows[i].Reason)
	default: // it could not carry the type, so it has stored nothing
		r.nothingStored = true
		r.Notes = append(r.Notes, fmt.Sprintf("%s could not carry the type at %s, so there are no old bytes to read.", codec, v.Name))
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
