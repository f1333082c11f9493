package sample

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"serbench/internal/schema"
	"serbench/worker/records"
)

// Inference works from the top down. At each place in the records it has all the
// values found there, as JSON text, and picks the narrowest type that holds them.
type inferrer struct {
	structs
	blurred []string // the fields that are null in some records and absent in others
	nested  int      // how many lists and maps enclose the current place, since the last struct
}

// mostNested is where lists and maps give way to an any. Generated code grows with the cube of it.
const mostNested = 8

// elements returns the type of what some lists or maps hold.
func (in *inferrer) elements(values []string, name string) *schema.Type {
	in.nested++
	defer func() { in.nested-- }()
	return in.infer(children(values), singular(name))
}

func (s *Sample) infer(others []Record, o Options) error {
	var values []string
	for _, r := range slices.Concat(s.Records, others) {
		values = append(values, r.JSON)
	}
	in := &inferrer{structs: structs{pkg: o.Package, libraries: o.Libraries}}
	s.Type = in.infer(values, "Record")
	if in.fields > MaxFields {
		return fmt.Errorf("the records have more distinct fields than the limit of %d", MaxFields)
	}
	if len(in.blurred) > 0 {
		s.Notes = append(s.Notes, "Null and absent are both read as nil in "+list(in.blurred)+".")
	}
	return nil
}

// kindOf returns the first byte of a JSON value, with '0' for all numbers and 't'
// for both bools.
func kindOf(value string) byte {
	switch c := value[0]; c {
	case '{', '[', '"', 'n', 't':
		return c
	case 'f':
		return 't'
	}
	return '0'
}

// survey drops the nulls from values, and returns the kind of the rest, which is
// 0 if there are none or they differ.
func survey(values []string) (rest []string, kind byte, nullable bool) {
	rest = values
	if nullable = slices.Contains(values, "null"); nullable {
		rest = slices.DeleteFunc(slices.Clone(values), func(v string) bool { return v == "null" })
	}
	if len(rest) > 0 && !slices.ContainsFunc(rest, func(v string) bool { return kindOf(v) != kindOf(rest[0]) }) {
		kind = kindOf(rest[0])
	}
	return rest, kind, nullable
}

// children returns the elements of arrays, or the members' values of objects.
func children(values []string) []string {
	var all []string
	for _, v := range values {
		gjson.Parse(v).ForEach(func(_, child gjson.Result) bool {
			all = append(all, child.Raw)
			return true
		})
	}
	return all
}

// infer returns the type of values. If it is a struct, it is called after name.
func (in *inferrer) infer(values []string, name string) *schema.Type {
	values, kind, nullable := survey(values)
	var t *schema.Type
	switch {
	case kind == 0 || in.fields > MaxFields || in.nested >= mostNested && (kind == '[' || kind == '{'):
		return schema.Basic(schema.Any, 0)
	case kind == '[':
		return schema.ListOf(in.elements(values, name))
	case kind == '{':
		t = in.object(values, name)
	case kind == 't':
		t = schema.Basic(schema.Bool, 0)
	case kind == '0':
		t = numberType(values)
	case slices.ContainsFunc(values, func(v string) bool { return !isTimestamp(strings.Trim(v, `"`)) }):
		t = schema.Basic(schema.String, 0)
	default:
		t = schema.Basic(schema.Time, 0)
	}
	if nullable {
		return nilable(t)
	}
	return t
}

// nilable returns t, or a pointer to it if it has no nil of its own.
func nilable(t *schema.Type) *schema.Type {
	if slices.Contains([]schema.Kind{schema.List, schema.Map, schema.Any, schema.Optional}, t.Kind) {
		return t
	}
	return schema.OptionalOf(t)
}

// numberType returns the first of int64, uint64 and float64 that holds all of
// some JSON numbers exactly, or else json.Number.
func numberType(numbers []string) *schema.Type {
	all := func(fits func(string) bool) bool {
		return !slices.ContainsFunc(numbers, func(n string) bool { return !fits(n) })
	}
	switch {
	case all(func(n string) bool { _, err := strconv.ParseInt(n, 10, 64); return err == nil && n != "-0" }):
		return schema.Basic(schema.Int, 64)
	case all(func(n string) bool { _, err := strconv.ParseUint(n, 10, 64); return err == nil }):
		return schema.Basic(schema.Uint, 64)
	case all(records.FitsFloat):
		return schema.Basic(schema.Float, 64)
	}
	return schema.Number()
}

// isTimestamp reports whether text is an RFC 3339 time that a time.Time holds whole.
func isTimestamp(text string) bool {
	if !timestamp.MatchString(text) {
		return false
	}
	_, err := time.Parse(time.RFC3339Nano, text)
	return err == nil
}

var timestamp = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`)

func (in *inferrer) object(values []string, name string) *schema.Type {
	objects := tabulate(values)
	var links map[string]*link
	if !objects.isMap() {
		links = objects.mergeDescendants()
	}
	if links == nil || !objects.fitStruct() {
		return schema.MapOf(schema.Basic(schema.String, 0), in.elements(values, name))
	}

	defer func(outer int) { in.nested = outer }(in.nested)
	in.nested = 0
	s := in.declare(name)
	for _, key := range objects.keys {
		values := objects.values[key]
		field := s.name(key)
		var t *schema.Type
		if l := links[key]; l != nil {
			t = l.typeAround(s.Type)
		} else {
			t = in.infer(values, field)
		}

		omit := schema.OmitNever
		if len(values) < objects.count {
			t, omit = omittable(t, values)
			if slices.Contains(values, "null") {
				in.blurred = append(in.blurred, s.Declared+"."+field)
			}
		}
		s.add(field, key, t, omit)
	}
	return s.Type
}

// omittable returns the type and tag for a field that some records lack, such
// that its absence can't be confused with any of its values.
func omittable(t *schema.Type, values []string) (*schema.Type, schema.Omit) {
	hasZero := slices.ContainsFunc(values, func(v string) bool {
		f, err := strconv.ParseFloat(v, 64)
		return v == `""` || v == "false" || v == "[]" || v == "{}" || err == nil && f == 0
	})
	switch {
	case hasZero && (t.Kind == schema.List || t.Kind == schema.Map):
		return t, schema.OmitNil
	case hasZero && t.Kind == schema.Any:
		return t, schema.OmitNilAny
	case hasZero || t.Kind == schema.Struct || t.Kind == schema.Time || t.Go == schema.Number().Go:
		return nilable(t), schema.OmitEmpty
	}
	return t, schema.OmitEmpty
}
