// Package layout gives the fields of a type the numbers and keys that they had in its last
// version, for the formats whose schema serbench writes.
package layout

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"serbench/internal/schema"
)

// A Shape is what is remembered of a type, so that its next version can keep the
// bytes compatible. Shapes refer to each other by name.
type Shape struct {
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
	// JSONKey is what a field is known by from one version of its type to the next.
	JSONKey string `json:"json_key,omitempty"`
	// KeptKey is the key that a generated adapter first wrote it under.
	KeptKey string `json:"kept_key,omitempty"`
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

// A Memory is what the next version needs to know of a layout. Exports save it.
type Memory struct {
	Root   string           `json:"root"`
	Shapes map[string]Shape `json:"shapes"`
}

// A Layout is where a type's fields go in the bytes.
type Layout struct {
	Schema *schema.Schema
	Memory Memory
	Notes  []string // on what has changed since the last version
	// Unchanged is set if nothing has.
	Unchanged bool
}

// shapes returns what to remember of a schema whose slots have been decided.
func (v *evolver) shapes(s *schema.Schema) map[string]Shape {
	shapes := map[string]Shape{}
	for _, t := range schema.Reachable(s.Roots[0].Type) {
		next := Shape{Type: describe(t), Retired: v.retired[t.Go]}
		if t.Key != nil {
			next.Key = s.Name(t.Key)
		}
		if t.Elem != nil {
			next.Elem = s.Name(t.Elem)
		}
		slots := s.Slots(t)
		for i, f := range t.Fields {
			kept := v.keptKey(s.Key(t, i), f)
			next.Fields = append(next.Fields, field{
				Name: f.Name, Key: v.key(f), Shape: s.Name(f.Type), Slot: slots.Fields[i],
				JSONKey: jsonKey(f), KeptKey: kept, Options: v.options(f), Form: v.form(f),
			})
		}
		if next.Slots = slots.Count; s.Nilable(t) {
			next.NilSlot = &slots.Nil
		}
		shapes[s.Name(t)] = next
	}
	return shapes
}

func jsonKey(f schema.Field) string {
	key, _ := f.Key("json")
	return cmp.Or(key, f.Name)
}

// keptKey returns the key that the adapter gives a field, if it is one that can keep it.
func (v *evolver) keptKey(kept string, f schema.Field) string {
	switch {
	case !v.entry.Adapter.KeepsKeys:
		return ""
	case v.entry.Format.SelfDescribing:
		return cmp.Or(kept, v.key(f))
	}
	return cmp.Or(kept, f.Name)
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
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
