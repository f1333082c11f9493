package inspect

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/gob"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"serbench/support/values"
	"serbench/worker/check/compat"
	"serbench/worker/panics"
	"serbench/worker/records/variation"
	"serbench/worker/wireformat"
)

// A reader goes through a row's documents as another language would, and keeps the first
// thing that it has to say on each count.
type reader struct {
	row    compat.Side
	parser wireformat.Parser
	root   *wireformat.Place

	flaw    string
	goNames string
}

func newReader(row compat.Side) *reader {
	return &reader{
		row:    row,
		parser: wireformat.Parser{Syntax: row.Syntax},
		root:   wireformat.Root(row.Type, append([]string{"json"}, row.Tags...)),
	}
}

func (r *reader) note(path, flaw string) {
	if r.flaw == "" && flaw != "" {
		r.flaw = path + ": " + flaw
	}
}

// read takes one record's bytes.
func (r *reader) read(data []byte) {
	if r.row.Syntax == "" {
		return
	}
	n, err := r.parser.Parse(data)
	if err != nil {
		r.note(values.Path(""), err.Error())
	} else if r.row.Syntax.SelfDescribing() {
		wireformat.Walk(nil, &n, r.root, r.visit)
	}
}

func (r *reader) visit(key, value *wireformat.Node, at *wireformat.Place) {
	if flaw := valueFlaw(value, at.Type); flaw != "" {
		r.note(at.Path(), flaw)
	}
	if key != nil && at.Field != nil && r.goNames == "" {
		if want := r.jsonKey(*at.Field); want != "" && want != string(key.Value) {
			r.goNames = fmt.Sprintf("%s is %q, not %q", at.Path(), key.Value, want)
		}
	}
	if value.Kind != wireformat.Map || at.Type != nil && at.Type.Kind() == reflect.Struct {
		return
	}
	var keyType reflect.Type
	if at.Type != nil && at.Type.Kind() == reflect.Map {
		keyType = at.Type.Key()
	}
	for key := range value.Members() {
		if key.Kind == wireformat.Map || key.Kind == wireformat.List {
			r.note(at.Path(), "keys that are maps or lists")
		} else if flaw := valueFlaw(key, keyType); flaw != "" {
			r.note(at.Path(), "in a key, "+flaw)
		}
	}
}

// jsonKey returns the key that a json tag gives a field, unless the row's own tag or a descriptor gives one.
func (r *reader) jsonKey(f reflect.StructField) string {
	if r.row.ByDescriptor || len(r.row.Tags) > 0 && values.Key(f, r.row.Tags[0]) != "" {
		return ""
	}
	return values.Key(f, "json")
}

// valueFlaw says what is wrong with a value whose Go type is t, or unknown.
func valueFlaw(n *wireformat.Node, t reflect.Type) string {
	isRecord := t != nil && t.Kind() == reflect.Struct
	switch {
	case n.Kind == wireformat.Private:
		name, _, _ := strings.Cut(string(n.Value), " (")
		if t != nil && values.IsTime(t) {
			return "a time in the library's private " + name
		}
		return "the library's private " + name
	case n.Kind != wireformat.Bytes && n.Kind != wireformat.String:
	case t != nil && values.IsTime(t) && !isText(n.Value):
		return "a time as opaque bytes"
	case isRecord && !isText(n.Value), isRecord && n.Kind == wireformat.Bytes && !values.IsOpaque(t) && !writesText(t):
		return blob(t)
	case n.Kind == wireformat.Bytes && t != nil && t.Kind() != reflect.Interface && !holdsBytes(t) && !isText(n.Value):
		return blob(t)
	case n.Kind == wireformat.String && !utf8.Valid(n.Value):
		if t != nil && holdsBytes(t) {
			return "bytes written as a string, which is not UTF-8"
		}
		return "invalid UTF-8"
	}
	return ""
}

func blob(t reflect.Type) string {
	return "an opaque blob, which only " + t.String() + "'s own methods can read"
}

func holdsBytes(t reflect.Type) bool {
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && t.Elem().Kind() == reflect.Uint8
}

func writesText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

func isText(data []byte) bool {
	return utf8.Valid(data) && !bytes.ContainsFunc(data, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
}

// portability returns what keeps another language from reading the row's bytes, and an
// example if its keys are not the json ones.
func (in *Inspector) portability(row compat.Side) (flaw, goNames string) {
	r := newReader(row)
	for _, leaf := range in.set.Leaves {
		for _, v := range in.set.Examples(leaf, 1) {
			if data, ok := in.encode(row, leaf, v); ok {
				r.read(data)
				r.search(data, leaf, v)
			}
		}
	}
	for i := 0; i < in.records.Len() && r.flaw == "" && row.Syntax.SelfDescribing(); i++ {
		if data, err := row.Write(in.records.Index(i).Addr()); err == nil {
			r.read(data)
		}
	}
	for _, text := range in.invalid {
		if data, err := row.Write(text.record); err == nil && !row.Syntax.SelfDescribing() && bytes.Contains(data, []byte(text.text)) {
			r.note(text.path, "invalid UTF-8")
		}
	}
	return r.flaw, r.goNames
}

// search stands in for reading where that would take a schema. It looks through the bytes
// of a record that has v at the leaf.
func (r *reader) search(data []byte, leaf variation.Site, v reflect.Value) {
	if r.row.Syntax.SelfDescribing() {
		return
	}
	if own := ownBytes(v); !isText(own) && bytes.Contains(data, own) {
		r.note(leaf.Path(), blob(leaf.Type))
	}
	for _, f := range leaf.Via {
		want := r.jsonKey(f.StructField)
		if r.row.SelfDescribing && want != "" && bytes.Contains(data, []byte(f.Name)) && !bytes.Contains(data, []byte(want)) {
			r.goNames = cmp.Or(r.goNames, fmt.Sprintf("%s is %q, not %q", f.Path, f.Name, want))
		}
	}
}

// ownBytes returns the binary form of an opaque value, or nil.
func ownBytes(v reflect.Value) (data []byte) {
	if !values.IsOpaque(v.Type()) {
		return nil
	}
	_ = panics.Catch(func() (err error) { // with no such form, there is none to find
		switch p := values.Addressable(v).Addr().Interface().(type) {
		case encoding.BinaryMarshaler:
			data, err = p.MarshalBinary()
		case gob.GobEncoder:
			data, err = p.GobEncode()
		}
		return err
	})
	return data
}

// An invalidText is a string in a record that is not UTF-8.
type invalidText struct {
	record     reflect.Value // a pointer
	path, text string
}

// findInvalidText returns the first such string at each path.
func findInvalidText(records reflect.Value) []invalidText {
	var found []invalidText
	seen := map[string]bool{}
	for _, record := range records.Seq2() {
		values.Walk(record, func(v reflect.Value, path func() string) {
			if v.Kind() == reflect.String && !utf8.ValidString(v.String()) && !seen[path()] {
				seen[path()] = true
				found = append(found, invalidText{record.Addr(), path(), v.String()})
			}
		})
	}
	return found
}

// spoiledByText says how the row writes invalid bytes for an ordinary string, or returns "".
func (in *Inspector) spoiledByText(row compat.Side) string {
	if !row.Syntax.SelfDescribing() {
		return ""
	}
	type class struct {
		typ   reflect.Type
		isKey bool
	}
	tried := map[class]bool{}
	parser := wireformat.Parser{Syntax: row.Syntax}
	for i, leaf := range in.set.Leaves {
		if in.carried[i] == no || tried[class{leaf.Type, leaf.IsKey}] {
			continue
		}
		tried[class{leaf.Type, leaf.IsKey}] = true
		for _, text := range variation.OrdinaryText(leaf) {
			data, ok := in.encode(row, leaf, text.Value)
			if _, err := parser.Parse(data); ok && err != nil {
				return fmt.Sprintf("%s: %s gives %v", leaf.Path(), strconv.Quote(fmt.Sprint(text.Value)), err)
			}
		}
	}
	return ""
}
