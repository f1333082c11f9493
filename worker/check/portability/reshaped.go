package portability

import (
	"bytes"
	"reflect"
	"slices"

	"serbench/support/values"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/wireformat"
)

// Reshaped returns the fields that a reader in another language gets in another form from c than from the
// baseline, whose format is another. A round trip cannot show those: an enum that was "locked" and is now 2
// comes back as the same Go value.
func (k *Checker) Reshaped(baseline, c codec.Dynamic) finding.List {
	if !baseline.Syntax.SelfDescribing() || baseline.Marshal == nil || c.Format == baseline.Format {
		return nil
	}
	r := reshaping{
		was: wireformat.Parser{Syntax: baseline.Syntax}, got: wireformat.Parser{Syntax: c.Syntax},
		root: c.Root(slices.Concat(baseline.Tags, []string{"json"}, c.Tags)...),
	}
	const mostRecords = 50
	records := slices.Clone(k.set.Small[:min(len(k.set.Small), mostRecords)])
	records = append(records, k.set.Full(func(record reflect.Value) bool {
		_, wasErr := baseline.Write(record.Addr())
		_, err := c.Write(record.Addr())
		return wasErr == nil && err == nil
	})[:1]...)
	for _, record := range records {
		was, wasErr := baseline.Write(record.Addr())
		if got, err := c.Write(record.Addr()); wasErr == nil && err == nil {
			r.compare(was, got)
		}
	}
	// Every reader expects times, bytes and keys to differ between formats, so the surprises go first.
	return slices.Concat(r.surprises, r.usual)
}

type reshaping struct {
	was, got wireformat.Parser
	root     *wireformat.Place

	surprises, usual finding.List
}

func (r *reshaping) compare(wasData, gotData []byte) {
	was, err := r.was.Parse(wasData)
	if err != nil {
		return
	}
	if !r.got.Syntax.SelfDescribing() {
		wireformat.Walk(nil, &was, r.root, func(_, value *wireformat.Node, at *wireformat.Place) { r.search(gotData, value, at) })
	} else if got, err := r.got.Parse(gotData); err == nil {
		wireformat.Diff(&was, &got, r.root, r.differs)
	}
}

// search stands in for reading where that would take a schema, by looking for the values that were text until now.
func (r *reshaping) search(data []byte, was *wireformat.Node, at *wireformat.Place) {
	t, kind := at.Type, wireformat.Number
	switch {
	case t == nil || was.Kind != wireformat.String || bytes.Contains(data, was.Value):
		return
	case values.IsTime(t):
		kind = wireformat.Time
	case holdsBytes(t):
		kind = wireformat.Bytes
	case !reflect.Zero(t).CanInt() && !reflect.Zero(t).CanUint():
		return
	}
	r.add(at, kindNames[kind]+" instead of text", "", "")
}

func (r *reshaping) differs(d wireformat.Difference) {
	was, got := d.Describe()
	switch {
	case d.Kind == wireformat.OtherType && d.Got.Kind == wireformat.Private: // [Checker.Check] reports that
	case d.Kind == wireformat.OtherType:
		r.add(d.At, kindNames[d.Got.Kind]+" instead of "+kindNames[d.Was.Kind], was, got)
	case d.Kind == wireformat.RenamedKey && d.Was.Kind != d.Got.Kind, d.Kind == wireformat.AddedKey && d.Key.Kind != wireformat.String:
		r.add(d.At, "a map with other types of keys", was, got)
	case d.Kind == wireformat.Length:
		r.add(d.At, wireformat.OtherValue, was, got)
	default:
		r.add(d.At, d.Kind, was, got)
	}
}

var kindNames = map[wireformat.Kind]string{
	wireformat.Null: "null", wireformat.Bool: "a boolean", wireformat.Number: "a number", wireformat.String: "text", wireformat.Bytes: "bytes",
	wireformat.Time: "a timestamp", wireformat.List: "a list", wireformat.Map: "a map", wireformat.Private: "a private extension",
}

func (r *reshaping) add(at *wireformat.Place, cause, was, got string) {
	f := finding.Finding{Kind: finding.Reshaped, Path: at.Path(), Cause: cause, Example: finding.Example{Was: was, Got: got}}
	list := &r.surprises
	if t := at.Type; cause == wireformat.RenamedKey || t != nil && (values.IsTime(t) || holdsBytes(t)) {
		list = &r.usual
	}
	if !list.HasLike(f) {
		*list = append(*list, f)
	}
}
