// Package portability finds what a program in another language could not read in a codec's bytes.
//
// That a format has libraries in other languages is not enough: a Go library may write a private extension,
// an opaque blob or invalid text. So the bytes are read with package wireformat, which knows only the format's
// specification.
package portability

import (
	"bytes"
	"fmt"
	"reflect"
	"unicode/utf8"

	"serbench/support/values"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/records/variation"
	"serbench/worker/wireformat"
)

// A Checker holds what the checks of all codecs share.
type Checker struct {
	records reflect.Value
	set     *variation.Set
	invalid []invalidText
}

// New returns the Checker for a slice of records.
func New(m values.Model, records reflect.Value, set *variation.Set) *Checker {
	return &Checker{records, set, findInvalidText(m, records)}
}

// encode returns a codec's bytes for the first host that it takes with v at the site.
func (k *Checker) encode(c codec.Dynamic, site variation.Site, v reflect.Value) ([]byte, bool) {
	for host := range k.set.Hosts(site) {
		if data, err := c.Write(host.With(v)); err == nil {
			return data, true
		}
	}
	return nil, false
}

// Check returns the first thing that keeps another language from reading a codec's bytes, and an
// example if its keys are not the json ones.
func (k *Checker) Check(c codec.Dynamic) finding.List {
	r := newReader(c)
	for _, leaf := range k.set.Leaves {
		for _, v := range k.set.Examples(leaf, 1) {
			if data, ok := k.encode(c, leaf, v); ok {
				r.read(data)
				r.search(data, leaf, v)
			}
		}
	}
	for i := 0; i < k.records.Len() && !r.found.Has(finding.NotPortable) && c.Syntax.SelfDescribing(); i++ {
		if data, err := c.Write(k.records.Index(i).Addr()); err == nil {
			r.read(data)
		}
	}
	for _, text := range k.invalid {
		if data, err := c.Write(text.record); err == nil && !c.Syntax.SelfDescribing() && bytes.Contains(data, []byte(text.text)) {
			r.note(text.path, "invalid UTF-8")
		}
	}
	return r.found
}

// An invalidText is a string in a record that is not UTF-8.
type invalidText struct {
	record     reflect.Value // a pointer
	path, text string
}

// findInvalidText returns the first such string at each path.
func findInvalidText(m values.Model, records reflect.Value) []invalidText {
	var found []invalidText
	seen := map[string]bool{}
	for _, record := range records.Seq2() {
		m.Walk(record, func(c *values.Cursor) bool {
			if v := c.Value; v.Kind() == reflect.String && !utf8.ValidString(v.String()) && !seen[c.Path()] {
				seen[c.Path()] = true
				found = append(found, invalidText{record.Addr(), c.Path(), v.String()})
			}
			return true
		})
	}
	return found
}

// CheckText returns a finding if a codec writes invalid bytes for an ordinary string in one of leaves.
func (k *Checker) CheckText(c codec.Dynamic, leaves []variation.Site) finding.List {
	if !c.Syntax.SelfDescribing() {
		return nil
	}
	type class struct {
		typ   reflect.Type
		isKey bool
	}
	tried := map[class]bool{}
	parser := wireformat.Parser{Syntax: c.Syntax}
	for _, leaf := range leaves {
		if tried[class{leaf.Type, leaf.IsKey}] {
			continue
		}
		tried[class{leaf.Type, leaf.IsKey}] = true
		for _, text := range variation.OrdinaryText(leaf) {
			data, ok := k.encode(c, leaf, text.Value)
			if _, err := parser.Parse(data); ok && err != nil {
				return finding.List{{Kind: finding.InvalidOutput, Path: leaf.Path(), Detail: fmt.Sprintf("%q gives %v", fmt.Sprint(text.Value), err)}}
			}
		}
	}
	return nil
}
