package measure

import (
	"cmp"
	"slices"

	"serbench/internal/result"
	"serbench/support/values"
	"serbench/worker/check/compat"
	"serbench/worker/finding"
	"serbench/worker/protocol"
)

// Inspected gives a row what an inspection found, if that ran. A field that the codec leaves out is a
// loss, unless a round trip has shown that already.
func Inspected(row *result.Row, v protocol.Verdict, ran bool) {
	if row.Inspected = ran && v.Err == ""; !row.Inspected {
		row.Findings = append(row.Findings, finding.Finding{Kind: finding.Unchecked, Detail: shorten(cmp.Or(v.Err, "the baseline could not be inspected"))})
		return
	}
	lost := row.Findings.Of(finding.Loss).Paths()
	for _, f := range v.Findings {
		if f.Kind == finding.Loss {
			if slices.ContainsFunc(lost, func(path string) bool { return values.Within(f.Path, path) || values.Within(path, f.Path) }) {
				continue
			}
			row.Status = result.Lossy
		}
		f.Detail = shorten(f.Detail)
		row.Findings = append(row.Findings, f)
	}
	row.Findings = row.Findings.WorstFirst()
}

// Compared returns the verdict on a codec that was compared with the baseline, and its differences. The
// verdict is nil if that could not be done. triedEdges says whether edges is a verdict at all.
func Compared(records, edges protocol.Verdict, triedEdges bool) (*result.Switch, finding.List) {
	if records.Err != "" {
		return result.NewSwitch(true, Died(records, finding.Error, "")), Died(records, finding.Error, "")
	}
	if records.Compared == 0 && len(records.Findings) == 0 {
		return nil, nil
	}
	onEdges := compat.Beyond(records.Findings, edges.Findings)
	if edges.Err != "" {
		onEdges = Died(edges, finding.Error, "one of the edge cases")
	}
	s := result.NewSwitch(records.OtherBytes, records.Findings)
	s.EdgesTried = triedEdges
	return s, slices.Concat(records.Findings, onEdges)
}

// Streams returns what the check of a codec's streams found, beyond the differences that are known.
func Streams(known finding.List, v protocol.Verdict) finding.List {
	if v.Err != "" {
		return Died(v, finding.Error, "a stream")
	}
	return v.Findings.Where(func(f finding.Finding) bool {
		return f.Kind != finding.ErrorType || !slices.ContainsFunc(known, func(k finding.Finding) bool { return k.Kind == f.Kind && k.Cause == f.Cause })
	})
}

// Concurrent returns what the check of concurrent use found.
func Concurrent(v protocol.Verdict) finding.List {
	if v.Err != "" {
		return Died(v, finding.Concurrent, "concurrent use")
	}
	return v.Findings
}

// Died returns the finding on a check that ended its worker.
func Died(v protocol.Verdict, cause, edgeCase string) finding.List {
	return finding.List{{
		Kind: finding.Crash, Path: values.WholeRecord, Cause: cause, Records: 1, Step: finding.Reading, EdgeCase: edgeCase,
		Example: finding.Example{Was: "no error", Got: shorten(v.Err)},
	}}
}
