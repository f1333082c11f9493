// Package inspect finds out what a codec writes for the user's type: which fields, whether
// another language could read them, and whether always as the same bytes. It goes by the
// type as well as the records, since what the records leave empty today, production fills.
package inspect

import (
	"reflect"

	"serbench/worker/check/compat"
	"serbench/worker/protocol"
	"serbench/worker/records/variation"
)

// An Inspector holds what the inspections of all codecs share.
type Inspector struct {
	records  reflect.Value
	set      *variation.Set
	baseline compat.Side
	carried  []answer // for each leaf: whether the baseline writes it
	invalid  []invalidText
}

// New returns the Inspector for a slice of records. If the baseline could not be built, its
// Marshal is nil, and its tags speak for it.
func New(records reflect.Value, set *variation.Set, baseline compat.Side) *Inspector {
	in := &Inspector{records: records, set: set, baseline: baseline, invalid: findInvalidText(records)}
	for _, leaf := range set.Leaves {
		carried := unknown
		if baseline.Marshal != nil {
			carried = in.writes(baseline, leaf)
		}
		if _, hidden := leaf.HiddenBy(baseline.Tags); hidden && carried == unknown {
			carried = no
		}
		in.carried = append(in.carried, carried)
	}
	return in
}

// Inspect returns what there is to say about a codec.
func (in *Inspector) Inspect(row compat.Side) protocol.Inspection {
	var found protocol.Inspection
	if !row.ByDescriptor || !in.baseline.ByDescriptor { // which have the same fields
		found.Exposes, found.LeftOut = in.fields(row)
	}
	found.NotDeterministic = in.unstable(row)
	if row.CrossLanguage {
		found.NotPortable, found.GoNames = in.portability(row)
		found.InvalidText = in.spoiledByText(row)
	}
	return found
}

// encode returns the row's bytes for the first host that it takes with v at the site.
func (in *Inspector) encode(row compat.Side, site variation.Site, v reflect.Value) ([]byte, bool) {
	for host := range in.set.Hosts(site) {
		if data, err := row.Write(host.With(v)); err == nil {
			return data, true
		}
	}
	return nil, false
}
