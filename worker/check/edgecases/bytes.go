package edgecases

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"serbench/support/values"
	"serbench/worker/wireformat"
)

// A spot is one value in a document that the baseline wrote.
type spot struct {
	place *wireformat.Place
	value wireformat.Node
	key   *wireformat.Node // nil unless the value is in a map
	other *wireformat.Node // another value that was seen in the same place
	from  *Case
	// replace returns the whole document, with items where the key and the value were.
	replace func(items ...wireformat.Node) wireformat.Node
}

// A written is an ordinary value, and the baseline's bytes for it.
type written struct {
	control *Case
	data    []byte
}

// fromBytes returns the cases that are made from the bytes of some ordinary values.
func (m maker) fromBytes(controls []*Case) []*Case {
	var ordinary []written
	for _, control := range controls {
		if data, err := m.Write(control.Value); err == nil {
			if _, err := m.Read(data); err == nil {
				ordinary = append(ordinary, written{control, data})
			}
		}
	}
	if len(ordinary) == 0 {
		return nil
	}
	var cases []*Case
	add := func(name, path string, control *Case, data []byte) {
		cases = append(cases, &Case{Name: name, Path: path, Control: control, Data: data})
	}

	spots := varied(m.spots(ordinary), m.mostPlaces, m.rng, func(at *spot) class {
		c := class{typ: at.place.Type}
		if at.place.Field != nil {
			c.options = m.options(*at.place.Field)
		}
		return c
	})
	for _, at := range spots {
		for _, change := range at.changes(m.Syntax) {
			add(change.name, at.place.Path(), at.from, m.Syntax.Write(at.replace(change.items...)))
		}
	}

	whole := ordinary[0]
	addWhole := func(name string, parts ...[]byte) { add(name, "", whole.control, slices.Concat(parts...)) }
	addWhole("trailing bytes", whole.data, []byte("garbage"))
	addWhole("trailing bytes", whole.data, whole.data)
	if m.Syntax == "" {
		return cases // a cut could make a length of anything, and nothing here would know
	}
	cases = append(cases, m.damaged(whole)...)
	addWhole("no bytes")
	if m.Syntax == wireformat.JSON {
		var indented bytes.Buffer
		if json.Indent(&indented, whole.data, "\r", " \t") == nil {
			addWhole("white space", []byte("\n "), indented.Bytes(), []byte(" \r\n"))
		}
		addWhole("trailing bytes", whole.data, []byte("]"))
		addWhole("a byte-order mark", []byte("\ufeff"), whole.data)
	}
	return cases
}

// spots returns one for each place and kind of value, where possible with a value that
// isn't zero: a zero would read the same if it were passed over.
func (m maker) spots(ordinary []written) []*spot {
	type id struct {
		place *wireformat.Place
		kind  wireformat.Kind
	}
	var all []*spot
	seen := map[id]*spot{}
	var visit func(at spot)
	visit = func(at spot) {
		switch known := seen[id{at.place, at.value.Kind}]; {
		case known == nil || !m.Syntax.SelfDescribing() && at.from == known.from:
			seen[id{at.place, at.value.Kind}] = &at
			all = append(all, &at)
		case known.value.IsZero() && !at.value.IsZero():
			at.other = new(known.value)
			*known = at
		case known.other == nil && known.value.String() != at.value.String():
			known.other = &at.value
		}
		for _, inner := range at.inside() {
			visit(inner)
		}
	}

	root := m.Root(m.Tags...)
	for _, in := range ordinary {
		parser := wireformat.Parser{Syntax: m.Syntax}
		if n, err := parser.Parse(in.data); err == nil {
			visit(spot{place: root, value: n, from: in.control, replace: func(items ...wireformat.Node) wireformat.Node { return items[0] }})
		}
	}
	return all
}

// inside returns the spots of a container's values.
func (at spot) inside() []spot {
	n, width := at.value, 1
	if n.Kind == wireformat.Map {
		width = 2
	}
	var spots []spot
	for i := 0; i < len(n.Items); i += width {
		inner := spot{place: at.place.Element(), value: n.Items[i+width-1], from: at.from}
		if n.Kind == wireformat.Map {
			inner.key = &n.Items[i]
			inner.place = at.place.Member(inner.key)
		}
		inner.replace = func(items ...wireformat.Node) wireformat.Node {
			return at.replace(at.holding(n.Splice(i, i+width, items...))...)
		}
		spots = append(spots, inner)
	}
	return spots
}

// holding returns the items that give the spot another value.
func (at spot) holding(value wireformat.Node) []wireformat.Node {
	if at.key == nil {
		return []wireformat.Node{value}
	}
	return []wireformat.Node{*at.key, value}
}

// A change is the items to put in place of a spot's.
type change struct {
	name  string
	items []wireformat.Node
}

func (at spot) changes(syntax wireformat.Syntax) []change {
	changes := at.keyChanges(syntax)
	for _, r := range at.replacements(syntax) {
		for _, value := range r.values {
			changes = append(changes, change{r.name, at.holding(value)})
		}
	}
	return changes
}

func (at spot) keyChanges(syntax wireformat.Syntax) []change {
	if at.key == nil {
		return nil
	}
	key, value := *at.key, at.value
	changes := []change{
		{AbsentKey, nil},
		{"a repeated key", []wireformat.Node{key, value, key, value}},
	}
	if at.other != nil {
		changes = append(changes, change{"a repeated key", []wireformat.Node{key, *at.other, key, value}})
	}
	if at.place.Field == nil {
		return changes
	}
	name := string(key.Value)
	for _, other := range []string{strings.ToUpper(name), strings.ToLower(name)} {
		if other != name {
			changes = append(changes, change{"a key in another case", []wireformat.Node{wireformat.Scalar(wireformat.String, other), value}})
		}
	}
	if syntax == wireformat.JSON && name != "" && name[0] < 0x80 {
		escaped := fmt.Sprintf(`"\u%04x%s`, name[0], bytes.TrimPrefix(syntax.Write(key), []byte(`"`+name[:1])))
		changes = append(changes, change{"an escaped key", []wireformat.Node{wireformat.Literal(escaped), value}})
	}
	return changes
}

// A replacement is some values of one kind to put in a spot.
type replacement struct {
	name   string
	values []wireformat.Node
}

func scalars(name string, kind wireformat.Kind, texts ...string) replacement {
	r := replacement{name: name}
	for _, text := range texts {
		r.values = append(r.values, wireformat.Scalar(kind, text))
	}
	return r
}

func literals(name string, texts ...string) replacement {
	r := replacement{name: name}
	for _, text := range texts {
		r.values = append(r.values, wireformat.Literal(text))
	}
	return r
}

func (at spot) replacements(syntax wireformat.Syntax) []replacement {
	var all []replacement
	n := at.value
	// At the top, these two syntaxes have only maps.
	if at.key != nil || syntax != wireformat.BSON && syntax != wireformat.Protobuf {
		others := []wireformat.Node{
			wireformat.Scalar(wireformat.String, "1"), wireformat.Scalar(wireformat.Number, "1"), wireformat.Scalar(wireformat.Bool, "true"),
			wireformat.Container(wireformat.List), wireformat.Container(wireformat.Map),
		}
		others = slices.DeleteFunc(others, func(o wireformat.Node) bool { return o.Kind == n.Kind })
		all = append(all, replacement{OtherType, others})
		if syntax.SelfDescribing() {
			all = append(all, scalars("null", wireformat.Null, ""))
		}
	}
	switch n.Kind {
	case wireformat.Map:
		all = append(all, unknownKeys(n, syntax))
	case wireformat.List:
		if len(n.Items) > 0 {
			all = append(all, replacement{"a list of another length", []wireformat.Node{n.Splice(0, 1), n.Splice(0, 0, n.Items[0])}})
		}
	case wireformat.Number:
		all = append(all, numbers(syntax)...)
	case wireformat.String:
		all = append(all, texts(at.place.Type, syntax)...)
	}
	return all
}

func unknownKeys(n wireformat.Node, syntax wireformat.Syntax) replacement {
	key := wireformat.Scalar(wireformat.String, "not_a_field")
	if syntax == wireformat.Protobuf {
		key = wireformat.Scalar(wireformat.Number, "18999")
	}
	number, text := wireformat.Scalar(wireformat.Number, "-1.5e3"), wireformat.Scalar(wireformat.String, `}]"\`)
	nested := wireformat.Container(wireformat.Map, key, wireformat.Container(wireformat.List, number, text, wireformat.Node{}))
	return replacement{UnknownKey, []wireformat.Node{
		n.Splice(0, 0, key, nested), n.Splice(0, 0, key, text), n.Splice(len(n.Items), len(n.Items), key, number),
	}}
}

func numbers(syntax wireformat.Syntax) []replacement {
	if syntax == wireformat.Protobuf { // in which a float is a value of another type
		return []replacement{scalars(LargeNumber, wireformat.Number, "-1", "300", "4294967297", "18446744073709551615")}
	}
	all := []replacement{
		scalars("another spelling of a number", wireformat.Number, "1", "1.0", "1e2", "25E-1", "-0"),
		scalars(LargeNumber, wireformat.Number,
			"1.9", "-1", "300", "70000", "4294967297", "9007199254740993", "18446744073709551615", "123456789012345678901234567890", "1e39", "1e400"),
	}
	if syntax == wireformat.JSON {
		all = append(all, literals("a malformed number", "01", "+1", "1.", "NaN"))
	}
	return all
}

// texts returns other strings for a place whose Go type is t, or unknown.
func texts(t reflect.Type, syntax wireformat.Syntax) []replacement {
	switch {
	case t != nil && values.IsTime(t):
		return []replacement{scalars("another spelling of a time", wireformat.String,
			"2024-03-01T12:00:00+05:30", "2024-03-01T12:00:00.000000000001Z", "2024-03-01T12:00:00,5Z", "2024-03-01t12:00:00z", "2024-03-01T12:00:00", "")}
	case syntax != wireformat.JSON:
		return []replacement{scalars("invalid UTF-8", wireformat.String, "a\xffb")}
	case t != nil && t.Kind() == reflect.Slice:
		return []replacement{literals("another spelling of base64", `"\/\/8="`, `"//8"`, `"__8="`, `"//\n8="`)}
	}
	return []replacement{
		scalars("invalid UTF-8", wireformat.String, "a\xffb"),
		literals("escapes in a string", `"\u00e9\u00C9\/\b\f\ud83d\ude00\u0000"`),
		literals("half a surrogate pair", `"a\ud83db"`),
		literals("a malformed string", "\"a\x01\nb\"", `"a\x41"`),
	}
}
