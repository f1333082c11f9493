// Package avro writes an Avro schema for a type, for twmb/avro to encode it with.
//
// The library works by reflection, so wherever it can it is given the user's own
// values. Only a type with something in it that Avro has no place for gets a mirror
// type and a conversion.
package avro

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"serbench/internal/emit"
	"serbench/internal/schema"
)

// A member is a field of a record.
type member struct {
	name string
	emit.Member
}

// members lays out a struct. Fields keep their Go names, by which the library finds
// them in the user's own struct. One that was renamed keeps the name that files have for it.
func members(s *schema.Schema, t *schema.Type) []member {
	var names schema.Namespace
	var all []member
	for i, m := range emit.Members(t, nil) {
		name := cmp.Or(s.Key(t, i), t.Fields[i].Name)
		if strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
			name = schema.Camel(schema.Snake(name))
		}
		all = append(all, member{names.Claim(name), m})
	}
	return all
}

// wrapped reports whether t needs a record around it, as only records can be recursive.
func wrapped(t *schema.Type) bool { return t.Declared != "" && t.HoldsItself() }

// boxed reports whether what the pointer t points to needs a record around it, as a
// union can't hold another.
func boxed(t *schema.Type) bool {
	return t.Elem.Kind == schema.Any || t.Elem.Kind == schema.Optional && !wrapped(t.Elem)
}

// A declarer writes the JSON of one schema, in which a record is spelled out where
// it first appears.
type declarer struct {
	schema   *schema.Schema
	declared map[string]bool
}

// Source returns the Avro schema of the first root of s.
func Source(s *schema.Schema) string { return source(s, s.Roots[0].Type) }

func source(s *schema.Schema, t *schema.Type) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(declarer{s, map[string]bool{}}.spell(t)), "", "  ") // spell writes valid JSON
	return out.String() + "\n"
}

const timestamp = `{"type":"long","logicalType":"timestamp-nanos"}`

func (d declarer) spell(t *schema.Type) string {
	if wrapped(t) {
		return d.record(d.schema.Name(t), func() []string { return []string{field("Value", d.unwrapped(t))} })
	}
	return d.unwrapped(t)
}

func (d declarer) unwrapped(t *schema.Type) string {
	switch {
	case t.Kind == schema.Bool:
		return `"boolean"`
	case t.Kind == schema.Float:
		return map[int]string{32: `"float"`, 64: `"double"`}[t.Bits]
	case t.Kind == schema.Int && t.Bits > 0 && t.Bits <= 32, t.Kind == schema.Uint && t.Bits > 0 && t.Bits <= 16:
		return `"int"`
	case t.IsNumeric(): // a uint64 is the long with the same bits
		return `"long"`
	case t.Kind == schema.String:
		return `"string"`
	case t.Kind == schema.Bytes, t.Kind == schema.Opaque, t.IsByteArray():
		return `"bytes"`
	case t.Kind == schema.Time: // the zero time is out of range, and goes as null
		return nullable(timestamp)
	case t.Kind == schema.Optional && t.Elem.Kind == schema.Time:
		return nullable(timestamp)
	case t.Kind == schema.Optional && boxed(t):
		return nullable(d.record(d.schema.Name(t.Elem), func() []string { return []string{field("Value", d.spell(t.Elem))} }))
	case t.Kind == schema.Optional:
		return nullable(d.spell(t.Elem))
	case t.Kind == schema.Map && t.Key.Kind == schema.String:
		return `{"type":"map","values":` + d.spell(t.Elem) + "}"
	case t.Kind == schema.Map:
		return array(d.record(d.schema.Name(t)+schema.EntrySuffix, func() []string {
			return []string{field("Key", d.spell(t.Key)), field("Value", d.spell(t.Elem))}
		}))
	case t.Kind == schema.Any:
		return d.any()
	case t.Kind == schema.Struct:
		return d.record(d.schema.Name(t), func() (fields []string) {
			for _, m := range members(d.schema, t) {
				fields = append(fields, field(m.name, d.spell(m.Type)))
			}
			return fields
		})
	}
	return array(d.spell(t.Elem))
}

// any spells `any`; see package datum. The record comes early because the library finds
// a scalar's branch by its type, and any other by trying each in turn.
func (d declarer) any() string {
	other := d.record(schema.AnyKindName, func() []string {
		return []string{
			field("Uint", nullable(`"long"`)), field("Time", nullable(timestamp)),
			field("List", nullable(d.spell(anyList()))), field("Map", nullable(d.spell(anyMap()))),
		}
	})
	return `["null",` + other + `,"boolean","long","double","string","bytes"]`
}

func anyList() *schema.Type { return schema.ListOf(schema.Basic(schema.Any, 0)) }

func anyMap() *schema.Type {
	return schema.MapOf(schema.Basic(schema.String, 0), schema.Basic(schema.Any, 0))
}

func (d declarer) record(name string, fields func() []string) string {
	if d.declared[name] {
		return strconv.Quote(name)
	}
	d.declared[name] = true
	return fmt.Sprintf(`{"type":"record","name":%q,"fields":[%s]}`, name, strings.Join(fields(), ","))
}

func field(name, typ string) string { return fmt.Sprintf(`{"name":%q,"type":%s}`, name, typ) }
func nullable(typ string) string    { return `["null",` + typ + "]" }
func array(typ string) string       { return `{"type":"array","items":` + typ + "}" }
