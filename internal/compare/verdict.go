package compare

import (
	"fmt"
	"slices"
	"strings"

	"serbench/internal/printable"
)

// Failed returns the report of a comparison that could not be made.
func Failed(title string, cause error) Report {
	r := newReport(title)
	r.find("", NotCompared, "", "Nothing was compared: %v", cause)
	return r
}

// Worse returns the findings that show a change for the worse, as opposed to a gap in the comparison.
func (r Report) Worse() []Regression {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Regression) bool { return f.Kind == NotCompared })
}

// Conclude sets the verdict, once all the findings are in. limit is the one that was given to
// [Report.Limit], in words, or "" if there was none.
func (r *Report) Conclude(limit string) {
	if r.Passed = len(r.Findings) == 0; !r.Passed {
		r.Reason = append(r.Worse(), r.Findings...)[0].Text
		if more := len(r.Findings) - 1; more > 0 {
			r.Reason += fmt.Sprintf(" (and %s)", printable.Count(more, "more finding"))
		}
		return
	}
	if r.Reason != "" { // there was nothing to compare, for the reason that it gives
		return
	}
	passed, unchecked := []string{"no round trip newly loses or exposes data"}, []string{}
	if r.crossed {
		passed = append(passed, "the old and the new code read each other's bytes")
	} else {
		unchecked = append(unchecked, "whether the new code reads old bytes")
	}
	switch {
	case limit == "":
		unchecked = append(unchecked, "size and time, which need -fail-over")
	case r.timed == 0:
		passed, unchecked = append(passed, "nothing grew by more than "+limit), append(unchecked, "time, which needs at least 6 rounds")
	default:
		passed = append(passed, "nothing is larger or slower by more than "+limit)
	}
	if r.Reason = strings.Join(passed, "; "); len(unchecked) > 0 {
		r.Reason += ". Not checked: " + strings.Join(unchecked, "; ")
	}
}
