package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"serbench/internal/catalog"
	"serbench/internal/schema"
)

// A shape is what an export remembers of a type, so that the next one can keep the
// bytes compatible. Shapes refer to each other by name.
type shape struct {
	Type   string  `json:"type"` // without its name, and not looking inside
	Key    string  `json:"key,omitempty"`
	Elem   string  `json:"elem,omitempty"`
	Fields []field `json:"fields,omitempty"`
	// Slots is how many slots have ever been used, and NilSlot that of the nil marker.
	Slots   int  `json:"slots,omitempty"`
	NilSlot *int `json:"nil_slot,omitempty"`
	// Retired holds the Form of each key that a removed field has left in stored bytes.
	Retired map[string]string `json:"retired,omitempty"`
}

type field struct {
	Name  string `json:"name"`
	Key   string `json:"key"` // on the wire, or in JSON for a format that has no keys
	Shape string `json:"shape"`
	Slot  int    `json:"slot"`
	// In a format with keys: the tag's options that change the bytes, and a digest of
	// those and of all that the field's type holds.
	Options string `json:"options,omitempty"`
	Form    string `json:"form,omitempty"`
}

func describe(t *schema.Type) string {
	switch t.Kind {
	case schema.Struct:
		return "struct"
	case schema.List:
		return "slice"
	case schema.Array:
		return fmt.Sprintf("array of %d", t.Len)
	case schema.Map:
		return "map"
	case schema.Optional:
		return "pointer"
	case schema.Opaque:
		return t.String()
	}
	return (&schema.Type{Go: t.Underlying()}).String()
}

// An evolver matches a type against the shapes of the last export.
type evolver struct {
	entry   catalog.Entry
	schema  *schema.Schema
	old     map[string]shape
	match   map[string]string // by Type.Go: the old shape that it stands in for
	slots   map[string]schema.Slots
	retired map[string]map[string]string // by Type.Go
	notes   []string
}

// evolve gives the schema's structs their slots, keeping those in old, whose root is
// oldRoot. It returns the shapes to remember and notes on what changed, or an error if
// bytes written by the last export could no longer be read.
func evolve(e catalog.Entry, s *schema.Schema, old map[string]shape, oldRoot string) (*schema.Schema, map[string]shape, []string, error) {
	v := &evolver{entry: e, schema: s, old: old, match: map[string]string{}, slots: map[string]schema.Slots{}, retired: map[string]map[string]string{}}
	root := s.Roots[0].Type
	if old != nil {
		if err := v.compare("", root, oldRoot); err != nil {
			return nil, nil, nil, err
		}
	}
	s = s.WithSlots(v.slots)

	shapes := map[string]shape{}
	for _, t := range schema.Reachable(root) {
		next := shape{Type: describe(t), Retired: v.retired[t.Go]}
		if t.Key != nil {
			next.Key = s.Name(t.Key)
		}
		if t.Elem != nil {
			next.Elem = s.Name(t.Elem)
		}
		slots := s.Slots(t)
		for i, f := range t.Fields {
			next.Fields = append(next.Fields, field{f.Name, v.key(f), s.Name(f.Type), slots.Fields[i], v.options(f), v.form(f)})
		}
		if next.Slots = slots.Count; s.Nilable(t) {
			next.NilSlot = &slots.Nil
		}
		shapes[s.Name(t)] = next
	}
	return s, shapes, v.notes, nil
}

func (v *evolver) key(f schema.Field) string {
	tags := v.entry.Tags
	if !v.entry.Format.SelfDescribing {
		tags = []string{"json"}
	}
	for _, tag := range tags {
		if key, _ := f.Key(tag); key != "" {
			return key
		}
	}
	return f.Name
}

func (v *evolver) options(f schema.Field) string {
	for _, tag := range v.entry.Tags {
		if _, options := f.Key(tag); v.entry.Format.SelfDescribing && f.Tag.Get(tag) != "" {
			return strings.Join(slices.DeleteFunc(options, func(o string) bool { return strings.HasPrefix(o, "omit") }), ",")
		}
	}
	return ""
}

func (v *evolver) form(f schema.Field) string {
	if !v.entry.Format.SelfDescribing {
		return ""
	}
	parts := []string{v.options(f)}
	for _, t := range schema.Reachable(f.Type) {
		parts = append(parts, describe(t))
		for _, inner := range t.Fields {
			parts = append(parts, v.key(inner), v.options(inner), describe(inner.Type))
		}
	}
	return sum(fmt.Appendf(nil, "%q", parts))[:12]
}

// pair returns, for each of t's fields, the index of the old field that it continues,
// or -1. All the keys are matched before any name, so the order does not matter.
func (v *evolver) pair(t *schema.Type, old []field) []int {
	pairs := slices.Repeat([]int{-1}, len(t.Fields))
	for _, same := range []func(schema.Field, field) bool{
		func(f schema.Field, o field) bool { return v.key(f) == o.Key },
		func(f schema.Field, o field) bool { return f.Name == o.Name },
	} {
		for i, f := range t.Fields {
			for j, o := range old {
				if pairs[i] < 0 && same(f, o) && !slices.Contains(pairs, j) {
					pairs[i] = j
				}
			}
		}
	}
	return pairs
}

func (v *evolver) compare(path string, t *schema.Type, name string) error {
	was, known := v.old[name]
	refuse := func(format string, args ...any) error {
		return fmt.Errorf("%s could not read the bytes that the last export wrote: %s %s; export to a new folder for a new version of the format",
			v.entry.Codec, cmp.Or(strings.TrimPrefix(path, "."), "the record"), fmt.Sprintf(format, args...))
	}
	switch is := describe(t); {
	case !known:
		return refuse("is missing from %s", manifestName)
	case is != was.Type && (!v.entry.Format.Widens || !widens(was.Type, is)):
		return refuse("was %s and is now %s", was.Type, is)
	case t.Key != nil:
		if err := v.compare(path+"[]", t.Key, was.Key); err != nil {
			return err
		}
	}
	if first, seen := v.match[t.Go]; seen && (t.Kind == schema.Struct || t.Declared != "") {
		if t.Kind == schema.Struct && !slices.Equal(v.old[first].Fields, was.Fields) {
			return refuse("now shares its type with a field that was laid out differently")
		}
		return nil
	}
	v.match[t.Go] = name
	if t.Elem != nil {
		return v.compare(path+map[bool]string{true: "", false: "[]"}[t.Kind == schema.Optional], t.Elem, was.Elem)
	}
	if t.Kind != schema.Struct {
		return nil
	}
	return v.fields(path, t, was, refuse)
}

// widens reports whether the integer type to holds every value of the type from.
func widens(from, to string) bool {
	return slices.ContainsFunc([][]string{{"int8", "int16", "int32", "int", "int64"}, {"uint8", "uint16", "uint32", "uint", "uint64"}},
		func(order []string) bool {
			return slices.Contains(order, from) && slices.Index(order, from) < slices.Index(order, to)
		})
}

func (v *evolver) fields(path string, t *schema.Type, was shape, refuse func(string, ...any) error) error {
	format := v.entry.Format
	positional := !format.Numbered && !format.SelfDescribing
	pairs := v.pair(t, was.Fields)
	if positional && (len(pairs) != len(was.Fields) || slices.Contains(pairs, -1) || !slices.IsSorted(pairs)) {
		return refuse("has gained, lost or moved a field, and the format knows fields only by their order")
	}

	slots, retired := schema.Slots{Count: was.Slots}, map[string]string{}
	maps.Copy(retired, was.Retired)
	fresh := func() int { slots.Count++; return slots.Count - 1 }
	for i, f := range t.Fields {
		if pairs[i] < 0 {
			if form, ok := retired[v.key(f)]; ok && form != v.form(f) {
				return refuse("once had the key %q with another type than that of %s", v.key(f), f.Name)
			}
			delete(retired, v.key(f))
			slots.Fields = append(slots.Fields, fresh())
			v.notes = append(v.notes, "added "+strings.TrimPrefix(path+"."+f.Name, "."))
			continue
		}
		old := was.Fields[pairs[i]]
		switch {
		case format.SelfDescribing && old.Key != v.key(f):
			return refuse("had its field %s under the key %q, and now has it under %q", f.Name, old.Key, v.key(f))
		case old.Options != v.options(f):
			return refuse("had the tag options %q on its field %s, and now has %q", old.Options, f.Name, v.options(f))
		}
		slots.Fields = append(slots.Fields, old.Slot)
		if err := v.compare(path+"."+f.Name, f.Type, old.Shape); err != nil {
			return err
		}
	}
	for j, f := range was.Fields {
		if !slices.Contains(pairs, j) {
			v.notes = append(v.notes, "removed "+strings.TrimPrefix(path+"."+f.Name, ".")+"; stored values of it will be ignored")
			if format.SelfDescribing {
				retired[f.Key] = f.Form
			}
		}
	}
	v.retired[t.Go] = retired
	if was.NilSlot != nil {
		slots.Nil = *was.NilSlot
	} else if v.schema.Nilable(t) {
		slots.Nil = fresh()
	}
	v.slots[t.Go] = slots
	return nil
}
