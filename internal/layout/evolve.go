package layout

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"serbench/internal/catalog"
	"serbench/internal/schema"
)

// An evolver lays a type out so that its fields keep their numbers and keys. Whether the old
// bytes then read is for the proof to say. The evolver refuses only what no proof would show:
// that a new field would take an old one's values.
type evolver struct {
	entry  catalog.Entry
	schema *schema.Schema
	last   Memory
	// If hadJSONKey is set there will be no proof, so every change that is in doubt is refused.
	hadJSONKey func(key string) bool

	match   map[string]string // by Type.Go: the old shape that it stands in for
	slots   map[string]schema.Slots
	retired map[string]map[string]string // by Type.Go
	notes   []string
	changed bool
}

// Fit lays a schema out for a codec, after last, which may be zero. hadJSONKey is nil unless
// the result can't be tried on old bytes; it reports whether the old type had a json key.
func Fit(e catalog.Entry, current *schema.Schema, last Memory, hadJSONKey func(key string) bool) (Layout, error) {
	v := &evolver{entry: e, schema: current, last: last, hadJSONKey: hadJSONKey}
	v.match, v.slots, v.retired = map[string]string{}, map[string]schema.Slots{}, map[string]map[string]string{}
	root := v.schema.Roots[0].Type
	if v.last.Shapes != nil {
		if err := v.compare("", root, v.last.Root); err != nil {
			return Layout{}, err
		}
	}
	s := v.schema.WithSlots(v.slots)
	return Layout{Schema: s, Memory: Memory{s.Name(root), v.shapes(s)}, Notes: v.notes, Unchanged: !v.changed}, nil
}

// A BoundError is the refusal of an array in place of a slice. No stored value need show that the longer
// ones would be cut.
type BoundError struct {
	Path  string
	Array *schema.Type
}

func (e *BoundError) Error() string {
	return fmt.Sprintf("%s could have any length, and is now a %s", e.Path, e.Array)
}

// Bound returns the first such change between two versions of a type, or nil.
func Bound(old, current *schema.Type) *BoundError {
	var e catalog.Entry                                                   // which refuses the least
	first, _ := Fit(e, schema.New(schema.Root{Type: old}), Memory{}, nil) // nothing came before it
	_, err := Fit(e, schema.New(schema.Root{Type: current}), first.Memory, nil)
	bound, _ := errors.AsType[*BoundError](err)
	return bound
}

func refusal(path, format string, args ...any) error {
	return fmt.Errorf("%s %s", cmp.Or(strings.TrimPrefix(path, "."), "the record"), fmt.Sprintf(format, args...))
}

// doubt returns a refusal if there will be no proof.
func (v *evolver) doubt(path, format string, args ...any) error {
	if v.changed = true; v.hadJSONKey == nil {
		return nil
	}
	return refusal(path, format, args...)
}

func (v *evolver) compare(path string, t *schema.Type, name string) error {
	was, known := v.last.Shapes[name]
	switch is := describe(t); {
	case !known:
		return refusal(path, "is missing from the record of the last export")
	case t.Kind == schema.Array && (was.Type == "slice" || was.Type == "[]byte" || was.Type == "string"):
		return &BoundError{cmp.Or(strings.TrimPrefix(path, "."), "the record"), t}
	case v.entry.Format.Widens && widens(was.Type, is):
		v.changed = true
	case is != was.Type:
		if err := v.doubt(path, "was %s and is now %s", was.Type, is); err != nil {
			return err
		}
		return v.compareInside(path, t, name)
	case t.Key != nil:
		if err := v.compare(path+"[]", t.Key, was.Key); err != nil {
			return err
		}
	}
	if first, seen := v.match[t.Go]; seen && (t.Kind == schema.Struct || t.Declared != "") {
		if t.Kind == schema.Struct && !slices.Equal(v.last.Shapes[first].Fields, was.Fields) {
			return v.doubt(path, "now shares its type with a field that was laid out differently")
		}
		return nil
	}
	v.match[t.Go] = name
	switch {
	case t.Kind == schema.Struct:
		return v.fields(path, t, was)
	case t.Kind == schema.Optional:
		return v.compare(path, t.Elem, was.Elem)
	case t.Elem != nil:
		return v.compare(path+"[]", t.Elem, was.Elem)
	}
	return nil
}

// compareInside finds a struct that has gained or lost a pointer, list or map around it.
func (v *evolver) compareInside(path string, t *schema.Type, name string) error {
	const deepest = 8 // a list may be of itself
	for range deepest {
		t, name = cmp.Or(t.Elem, t), cmp.Or(v.last.Shapes[name].Elem, name)
	}
	if t.Kind != schema.Struct || v.last.Shapes[name].Type != describe(t) {
		return nil
	}
	return v.compare(path, t, name)
}

// widens reports whether the integer type to holds every value of the type from.
func widens(from, to string) bool {
	return slices.ContainsFunc([][]string{{"int8", "int16", "int32", "int", "int64"}, {"uint8", "uint16", "uint32", "uint", "uint64"}},
		func(order []string) bool {
			return slices.Contains(order, from) && slices.Index(order, from) < slices.Index(order, to)
		})
}

// pair returns, for each of t's fields, the index of the old field that it continues,
// or -1. All the keys are matched before any name, so the order does not matter.
func (v *evolver) pair(t *schema.Type, old []field) []int {
	pairs := slices.Repeat([]int{-1}, len(t.Fields))
	for _, same := range []func(schema.Field, field) bool{
		func(f schema.Field, o field) bool { return jsonKey(f) == o.JSONKey },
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

func (v *evolver) fields(path string, t *schema.Type, was Shape) error {
	pairs := v.pair(t, was.Fields)
	if len(pairs) != len(was.Fields) || slices.Contains(pairs, -1) || !slices.IsSorted(pairs) {
		if v.changed = true; v.entry.Format.ByOrder {
			return refusal(path, "has gained, lost or moved a field, and %s knows fields only by their order", v.entry.Codec.Library)
		}
	}

	slots := schema.Slots{Count: was.Slots, Fields: make([]int, len(pairs)), Keys: make([]string, len(pairs))}
	retired := map[string]string{}
	maps.Copy(retired, was.Retired)
	lostOne := false
	for j, old := range was.Fields {
		i := slices.Index(pairs, j)
		if i >= 0 {
			slots.Fields[i], slots.Keys[i] = old.Slot, v.keyToKeep(t.Fields[i], old)
			if err := v.continued(path, t.Fields[i], old, slots.Keys[i]); err != nil {
				return err
			}
			continue
		}
		lostOne = true
		v.notes = append(v.notes, "removed "+strings.TrimPrefix(path+"."+old.Name, ".")+"; stored values of it will be ignored")
		if v.entry.Format.SelfDescribing {
			retired[cmp.Or(old.KeptKey, old.Key)] = old.Form
		}
	}

	fresh := func() int { slots.Count++; return slots.Count - 1 }
	for i, f := range t.Fields {
		if pairs[i] >= 0 {
			continue
		}
		if lostOne && v.hadJSONKey != nil && v.key(f) != jsonKey(f) && v.hadJSONKey(jsonKey(f)) {
			return refusal(path, "may have had its field %s under another name; export it with that name first, and then rename it", f.Name)
		}
		key := v.key(f)
		// A field that was renamed has kept the key that this one would have had.
		for v.entry.Adapter.KeepsKeys && !v.hasOwnKey(f) && slices.Contains(slots.Keys, key) {
			key += "_"
		}
		if form, ok := retired[key]; ok && form != v.form(f) {
			return refusal(path, "once had the key %q with another type than that of %s", key, f.Name)
		}
		delete(retired, key)
		if slots.Fields[i] = fresh(); key != v.key(f) {
			slots.Keys[i] = key
		}
		v.notes = append(v.notes, "added "+strings.TrimPrefix(path+"."+f.Name, "."))
	}
	if was.NilSlot != nil {
		slots.Nil = *was.NilSlot
	} else if v.schema.Nilable(t) {
		slots.Nil = fresh()
	}
	v.slots[t.Go], v.retired[t.Go] = slots, retired
	return nil
}

// continued compares a field with the one that it was.
func (v *evolver) continued(path string, f schema.Field, old field, kept string) (err error) {
	switch {
	case v.entry.Format.SelfDescribing && kept == "" && old.Key != v.key(f):
		err = v.doubt(path, "had its field %s under the key %q, and now has it under %q", f.Name, old.Key, v.key(f))
	case old.Options != v.options(f):
		err = v.doubt(path, "had the tag options %q on its field %s, and now has %q", old.Options, f.Name, v.options(f))
	}
	if err != nil {
		return err
	}
	return v.compare(path+"."+f.Name, f.Type, old.Shape)
}

// keyToKeep returns the key that a generated adapter has to go on writing a field under, or "".
// The library's own tag overrules that.
func (v *evolver) keyToKeep(f schema.Field, old field) string {
	switch {
	case !v.entry.Adapter.KeepsKeys || v.hasOwnKey(f):
		return ""
	case v.entry.Format.SelfDescribing:
		return cmp.Or(old.KeptKey, old.Key)
	}
	return cmp.Or(old.KeptKey, old.Name)
}

func (v *evolver) hasOwnKey(f schema.Field) bool {
	key, _ := f.Key(v.entry.Tag())
	return key != ""
}
