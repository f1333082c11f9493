package stored

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"serbench/worker/specimen"
	"serbench/worker/values"
	"serbench/worker/verify"
)

// cannotHold words the values that Go can put in the type, and the package can't carry.
// Types that marshal themselves have limits of their own, which aren't the format's.
func (s sides) cannotHold(set *specimen.Set) []string {
	const mostPaths = 4
	type finding struct{ paths, values []string }
	var order []string
	found := map[string]*finding{}
	tried := map[reflect.Type]int{}
	for _, leaf := range set.Leaves {
		_, hidden := leaf.HiddenBy([]string{"json"})
		if hidden || len(values.Forms(leaf.Type)) > 0 && !values.IsTime(leaf.Type) || tried[leaf.Type] >= 2*mostPaths {
			continue
		}
		tried[leaf.Type]++
		host := set.Host(leaf)
		if ordinary := set.Examples(leaf, 1); len(ordinary) == 0 || s.fate(host.With(ordinary[0]).Elem(), leaf) != "" {
			continue // a loss of ordinary values has been reported
		}
		for _, a := range specimen.AwkwardValues(leaf) {
			fate := s.fate(host.With(a.Value).Elem(), leaf)
			if fate == "" {
				continue
			}
			what := fate + " " + a.Name
			if found[what] == nil {
				found[what] = new(finding)
				order = append(order, what)
			}
			f := found[what]
			if !slices.Contains(f.paths, leaf.Path()) && len(f.paths) < mostPaths {
				f.paths = append(f.paths, leaf.Path())
			}
			if text := verify.Render(a.Value); !slices.Contains(f.values, text) {
				f.values = append(f.values, text)
			}
		}
	}
	var lines []string
	for _, what := range order {
		lines = append(lines, fmt.Sprintf("%s at %s: %s", what, strings.Join(found[what].paths, ", "), strings.Join(found[what].values, ", ")))
	}
	return lines
}

// fate returns "refuses" or "changes" if a record doesn't come back with its leaf, or else "".
func (s sides) fate(record reflect.Value, leaf specimen.Site) string {
	back, err := s.roundTrip(record)
	if err != nil {
		return "refuses"
	}
	var c verify.Comparer
	c.Values(record, back)
	for _, change := range c.Changes() {
		if change.Lossy && values.Within(change.Path, leaf.Path()) {
			return "changes"
		}
	}
	return ""
}
