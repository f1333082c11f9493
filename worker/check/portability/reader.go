package portability

import (
	"bytes"
	"encoding"
	"encoding/gob"
	"fmt"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"

	"serbench/support/values"
	"serbench/support/values/fieldnames"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/panics"
	"serbench/worker/records/variation"
	"serbench/worker/wireformat"
)

// A reader goes through a codec's documents as another language would, and keeps the first
// thing that it has to say on each count.
type reader struct {
	codec  codec.Dynamic
	parser wireformat.Parser
	root   *wireformat.Place

	found finding.List
}

func newReader(c codec.Dynamic) *reader {
	return &reader{
		codec:  c,
		parser: wireformat.Parser{Syntax: c.Syntax},
		root:   c.Root(append([]string{"json"}, c.Tags...)...),
	}
}

func (r *reader) note(path, flaw string) {
	if flaw != "" && !r.found.Has(finding.NotPortable) {
		r.found = append(r.found, finding.Finding{Kind: finding.NotPortable, Path: path, Detail: flaw})
	}
}

func (r *reader) noteKey(path, got, want string) {
	if !r.found.Has(finding.GoNames) {
		r.found = append(r.found, finding.Finding{Kind: finding.GoNames, Path: path, Detail: fmt.Sprintf("%q, not %q", got, want)})
	}
}

// read takes one record's bytes.
func (r *reader) read(data []byte) {
	if r.codec.Syntax == "" {
		return
	}
	n, err := r.parser.Parse(data)
	if err != nil {
		r.note(values.WholeRecord, err.Error())
	} else if r.codec.Syntax.SelfDescribing() {
		wireformat.Walk(nil, &n, r.root, r.visit)
	}
}

func (r *reader) visit(key, value *wireformat.Node, at *wireformat.Place) {
	if flaw := valueFlaw(value, at.Type); flaw != "" {
		r.note(at.Path(), flaw)
	}
	if key != nil && at.Field != nil && !r.found.Has(finding.GoNames) {
		if want := r.jsonKey(*at.Field); want != "" && want != string(key.Value) {
			r.noteKey(at.Path(), string(key.Value), want)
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

// jsonKey returns the key that a json tag gives a field, unless the codec's own tag or a descriptor gives one.
func (r *reader) jsonKey(f reflect.StructField) string {
	if r.codec.ByDescriptor || len(r.codec.Tags) > 0 && fieldnames.Name(f.Tag, r.codec.Tags[0]) != "" {
		return ""
	}
	return fieldnames.Name(f.Tag, "json")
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

// search stands in for reading where that would take a schema. It looks through the bytes
// of a record that has v at the leaf.
func (r *reader) search(data []byte, leaf variation.Site, v reflect.Value) {
	if r.codec.Syntax.SelfDescribing() {
		return
	}
	if own := ownBytes(v); !isText(own) && bytes.Contains(data, own) {
		r.note(leaf.Path(), blob(leaf.Type))
	}
	for _, f := range leaf.Via {
		want := r.jsonKey(f.StructField)
		if r.codec.SelfDescribing && want != "" && bytes.Contains(data, []byte(f.Name)) && !bytes.Contains(data, []byte(want)) {
			r.noteKey(f.Path, f.Name, want)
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
