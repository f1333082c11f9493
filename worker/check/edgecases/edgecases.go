// Package edgecases makes the inputs that the user's records lack, but that production may have.
//
// Two libraries of one format nearly always agree on ordinary records. They part on values such as NaN or
// invalid UTF-8, and on bytes that another writer spells differently, such as a repeated key. Each case
// changes one place in an ordinary record, so that a difference can be blamed on that change alone.
package edgecases

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"serbench/support/values"
	"serbench/support/values/fieldnames"
	"serbench/worker/codec"
	"serbench/worker/records/variation"
)

// A Case is a value to write, or some bytes to read.
type Case struct {
	Name string // in words; empty for a control
	Path string // where it was changed
	// Control is the same input without the change, if there is one. What differs there
	// is not the change's doing.
	Control *Case

	Value   reflect.Value // a pointer to a record, or no value if the case is Data
	ByValue bool          // the record itself is passed, and not the pointer
	Data    []byte
	// Onto, if set, is bytes that the baseline reads into the target first.
	Onto []byte
	// IsDamaged is set if Data was meant to hold the value of the control.
	IsDamaged bool
}

// The names of the cases that other checks pick out.
const (
	UnknownKey  = "an unknown key"
	AbsentKey   = "an absent key"
	OtherType   = "a value of another type"
	LargeNumber = "a number that may not fit"
)

// A maker makes the cases for one baseline.
type maker struct {
	codec.Dynamic
	rng        *rand.Rand
	mostPlaces int
}

// All returns unusual values of a type, and the baseline's bytes as another writer might have spelled them.
// Each kind of case is tried in at most so many places of the type.
func All(baseline codec.Dynamic, set *variation.Set, seed uint64, mostPlaces int) []*Case {
	m := maker{baseline, rand.New(rand.NewPCG(seed, 4)), mostPlaces}
	var cases, controls []*Case
	for _, record := range set.Small {
		controls = append(controls, &Case{Value: record.Addr()})
	}
	for _, control := range controls[:3] {
		if baseline.MarshalValue != nil {
			cases = append(cases, &Case{Name: "a record passed by value", Control: control, Value: control.Value, ByValue: true})
		}
	}
	try := func(site variation.Site, unusual []variation.Unusual) {
		host, example := set.Host(site), append(set.Examples(site, 1), reflect.Zero(site.Type))[0]
		control := &Case{Name: "a field that no record fills", Path: site.Path(), Value: host.With(example)}
		controls = append(controls, control)
		if !slices.ContainsFunc(set.Small, site.FilledIn) {
			cases = append(cases, control)
		}
		for _, u := range unusual {
			cases = append(cases, &Case{Name: u.Name, Path: site.Path(), Control: control, Value: host.With(u.Value)})
		}
	}
	for _, site := range m.choose(set.Leaves) {
		try(site, variation.UnusualValues(site))
	}
	for _, site := range m.choose(set.Fields) {
		try(site, variation.EmptyValues(site.Type))
	}
	for _, site := range set.Extensions {
		record := site.In(set.Small[0]).With(reflect.ValueOf(new("text")))
		cases = append(cases, &Case{Name: "an extension", Path: site.Path(), Control: controls[0], Value: record})
	}
	cases = slices.Concat(cases, m.nilOneofs(controls), m.fromBytes(controls))
	return append(cases, m.filledTargets(cases, controls)...)
}

// choose returns the sites to try, among those that the baseline doesn't hide.
func (m maker) choose(sites []variation.Site) []variation.Site {
	sites = slices.DeleteFunc(slices.Clone(sites), func(site variation.Site) bool {
		_, hidden := site.HiddenBy(m.Tags)
		return hidden
	})
	return varied(sites, m.mostPlaces, m.rng, func(site variation.Site) class {
		c := class{typ: site.Type, isKey: site.IsKey}
		if len(site.Via) > 0 {
			c.options = m.options(site.Via[len(site.Via)-1].StructField)
		}
		return c
	})
}

// A class is places that a library is likely to treat alike.
type class struct {
	typ     reflect.Type
	kind    reflect.Kind
	options string
	isKey   bool
}

func (m maker) options(f reflect.StructField) (all string) {
	for _, tag := range m.Tags {
		_, options := fieldnames.Split(f.Tag, tag)
		all += strings.Join(options, ",")
	}
	return all
}

// varied returns at most so many of all, in their order. One of each class gets in
// before a second of any.
func varied[T any](all []T, most int, rng *rand.Rand, classOf func(T) class) []T {
	var first, others []int
	seen := map[class]bool{}
	for _, i := range rng.Perm(len(all)) {
		c := classOf(all[i])
		if c.typ != nil && len(values.Forms(c.typ)) == 0 && c.typ.Kind() >= reflect.Array && c.typ.Kind() != reflect.String {
			c.typ, c.kind = nil, c.typ.Kind() // one plain struct or list is like another
		}
		if seen[c] {
			others = append(others, i)
		} else {
			first = append(first, i)
		}
		seen[c] = true
	}
	picked := append(first, others...)[:min(len(all), most)]
	slices.Sort(picked)
	chosen := make([]T, len(picked))
	for i, at := range picked {
		chosen[i] = all[at]
	}
	return chosen
}
