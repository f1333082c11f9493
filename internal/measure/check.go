package measure

import (
	"cmp"
	"slices"

	"serbench/internal/result"
	"serbench/support/values"
	"serbench/worker/check/compat"
	"serbench/worker/protocol"
)

// Inspected gives a row what an inspection found. A field that it leaves out is a loss.
func Inspected(row *result.Row, v protocol.Verdict) {
	found := v.Inspection
	if found == nil {
		row.Unchecked = shorten(cmp.Or(v.Err, "the baseline could not be inspected"))
		return
	}
	row.Exposes = append([]string{}, found.Exposes...)
	row.NotPortable = shorten(found.NotPortable)
	row.InvalidText = shorten(found.InvalidText)
	row.GoNames = found.GoNames
	row.Deterministic = new(found.NotDeterministic == "")

	var losses []result.Change
	for _, omitted := range found.LeftOut {
		shown := slices.ContainsFunc(row.Changes, func(c result.Change) bool {
			return c.Lossy && (values.Within(omitted.Path, c.Path) || values.Within(c.Path, omitted.Path))
		})
		if !shown {
			losses = append(losses, result.Change(omitted))
			row.Status = result.Lossy
		}
	}
	row.Changes = slices.Insert(row.Changes, 0, losses...)
}

// Switch returns the verdict on a codec that was crossed with the baseline, or nil if
// that could not be done.
func Switch(records, edges protocol.Verdict) *result.Switch {
	crash := func(v protocol.Verdict, edge bool) result.Difference {
		return result.Difference{
			Path: values.Path(""), Kind: "error", Edge: edge, Records: 1,
			Step: protocol.Reading, Effect: protocol.Crash, Was: "no error", Got: shorten(v.Err),
		}
	}
	if records.Err != "" {
		return result.NewSwitch(true, []result.Difference{crash(records, false)})
	}
	if records.Crossing == nil || records.Crossing.Compared == 0 && len(records.Crossing.Differences) == 0 {
		return nil
	}
	found := slices.Clone(records.Crossing.Differences)
	if edges.Err != "" {
		d := crash(edges, true)
		d.Input = "an edge input"
		found = append(found, d)
	} else if edges.Crossing != nil {
		found = append(found, compat.Beyond(found, slices.Clone(edges.Crossing.Differences))...)
	}
	s := result.NewSwitch(records.Crossing.OtherBytes, found)
	s.EdgesTried = edges.Err != "" || edges.Crossing != nil
	return s
}
