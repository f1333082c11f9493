package compat

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"serbench/support/values"
	"serbench/worker/records/variation"
)

// mostPlaces is in how many places of a type each edge input is tried.
const mostPlaces = 60

// Edges returns inputs that the records don't hold, but that production may: awkward
// values, and the baseline's bytes as another writer might have spelled them.
func (s Side) Edges(set *variation.Set, seed uint64) []*Input {
	rng := rand.New(rand.NewPCG(seed, 4))
	var inputs, controls []*Input
	for _, record := range set.Small {
		controls = append(controls, s.valueInput(record.Addr()))
	}
	for _, control := range controls[:3] {
		if s.MarshalValue != nil {
			in := s.byValue().valueInput(control.value).as("a record passed by value", "", control)
			in.byValue = true
			inputs = append(inputs, in)
		}
	}
	try := func(site variation.Site, awkward []variation.Awkward) {
		examples := set.Examples(site, 1)
		if len(examples) == 0 {
			examples = append(examples, reflect.Zero(site.Type))
		}
		host := set.Host(site)
		control := s.valueInput(host.With(examples[0])).as("a field that no record fills", site.Path(), nil)
		controls = append(controls, control)
		if !slices.ContainsFunc(set.Small, site.FilledIn) {
			inputs = append(inputs, control)
		}
		for _, a := range awkward {
			inputs = append(inputs, s.valueInput(host.With(a.Value)).as(a.Name, site.Path(), control))
		}
	}
	for _, site := range s.choose(set.Leaves, rng) {
		try(site, variation.AwkwardValues(site))
	}
	for _, site := range s.choose(set.Fields, rng) {
		try(site, variation.EmptyValues(site.Type))
	}
	if m, ok := values.Message(s.Type); ok {
		for path, record := range m.Extended(set.Small[0]) {
			inputs = append(inputs, s.valueInput(record).as("an extension", path, controls[0]))
		}
	}
	return append(inputs, s.byteEdges(controls, rng)...)
}

func (in *Input) as(edge, path string, control *Input) *Input {
	in.edge, in.path, in.control = edge, path, control
	return in
}

// choose returns the sites to try, among those that the baseline doesn't hide.
func (s Side) choose(sites []variation.Site, rng *rand.Rand) []variation.Site {
	sites = slices.DeleteFunc(slices.Clone(sites), func(site variation.Site) bool {
		_, hidden := site.HiddenBy(s.Tags)
		return hidden
	})
	return varied(sites, rng, func(site variation.Site) class {
		c := class{typ: site.Type, isKey: site.IsKey}
		if len(site.Via) > 0 {
			c.options = s.options(site.Via[len(site.Via)-1].StructField)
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

func (s Side) options(f reflect.StructField) (all string) {
	for _, tag := range s.Tags {
		_, options, _ := strings.Cut(f.Tag.Get(tag), ",")
		all += options
	}
	return all
}

// varied returns at most [mostPlaces] of all, in their order. One of each class gets in
// before a second of any.
func varied[T any](all []T, rng *rand.Rand, classOf func(T) class) []T {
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
	picked := append(first, others...)[:min(len(all), mostPlaces)]
	slices.Sort(picked)
	chosen := make([]T, len(picked))
	for i, at := range picked {
		chosen[i] = all[at]
	}
	return chosen
}
