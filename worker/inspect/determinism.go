package inspect

import (
	"bytes"
	"fmt"
	"reflect"

	"serbench/support/values"
	"serbench/worker/check/compat"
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

// stable reports whether a record gives the same bytes so many times more.
func stable(row compat.Side, record reflect.Value, times int) bool {
	first, err := row.Write(record)
	for ; times > 0 && err == nil; times-- {
		if again, err := row.Write(record); err == nil && !bytes.Equal(first, again) {
			return false
		}
	}
	return true
}

// unstable returns a place at which equal values give other bytes, or "". Every map in the
// type is filled for this, and every any is given one.
func (in *Inspector) unstable(row compat.Side) string {
	anyMap := map[string]any{}
	for i := range mapKeys {
		anyMap[fmt.Sprint("key", i)] = "value"
	}
	for _, leaf := range in.set.Leaves {
		var fill func(variation.Host) reflect.Value
		switch {
		case leaf.IsKey:
			keys := append(in.set.Examples(leaf, mapKeys-1), reflect.Zero(leaf.Type))
			fill = func(h variation.Host) reflect.Value { return h.WithKeys(keys) }
		case reflect.TypeOf(anyMap).AssignableTo(leaf.Type):
			fill = func(h variation.Host) reflect.Value { return h.With(reflect.ValueOf(anyMap)) }
		default:
			continue
		}
		for host := range in.set.Hosts(leaf) {
			if !stable(row, fill(host), repeats) {
				return leaf.Path()
			}
		}
	}
	if m, ok := values.Message(row.Type); ok { // whose maps may be private, or in a oneof
		for path, record := range m.Crowded(in.set.Small[0], mapKeys) {
			if !stable(row, record, repeats) {
				return path
			}
		}
	}
	for i := range min(recordsTried, in.records.Len()) {
		if !stable(row, in.records.Index(i).Addr(), 1) {
			return values.Path("")
		}
	}
	return ""
}
