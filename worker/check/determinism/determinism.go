// Package determinism finds out whether equal values always give equal bytes, which a hash or a cache key needs.
//
// Go ranges over a map in random order, so the answer depends on the maps in the type, and the records may
// leave those empty. The check therefore fills every map, and puts one in every any.
package determinism

import (
	"fmt"
	"reflect"

	"serbench/support/values"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/records/variation"
)

const (
	// mapKeys and repeats make it a chance of one in 8¹⁰ that a random order goes unseen,
	// and of about one in four for each record's map of two.
	mapKeys = 8
	repeats = 10
	// recordsTried are encoded again as they are, for what their own methods may do.
	recordsTried = 20
)

// Check returns a finding at the first place where equal values give different bytes, if there is one.
func Check(c codec.Dynamic, records reflect.Value, set *variation.Set) finding.List {
	anyMap := map[string]any{}
	for i := range mapKeys {
		anyMap[fmt.Sprint("key", i)] = "value"
	}
	for _, leaf := range set.Leaves {
		var fill func(variation.Host) reflect.Value
		switch {
		case leaf.IsKey:
			keys := append(set.Examples(leaf, mapKeys-1), reflect.Zero(leaf.Type))
			fill = func(h variation.Host) reflect.Value { return h.WithKeys(keys) }
		case reflect.TypeOf(anyMap).AssignableTo(leaf.Type):
			fill = func(h variation.Host) reflect.Value { return h.With(reflect.ValueOf(anyMap)) }
		default:
			continue
		}
		for host := range set.Hosts(leaf) {
			if !c.IsStable(fill(host), repeats) {
				return finding.List{{Kind: finding.NotDeterministic, Path: leaf.Path()}}
			}
		}
	}
	for i := range min(recordsTried, records.Len()) {
		if !c.IsStable(records.Index(i).Addr(), 1) {
			return finding.List{{Kind: finding.NotDeterministic, Path: values.WholeRecord}}
		}
	}
	return nil
}
