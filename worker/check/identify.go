package check

import (
	"bytes"
	"reflect"
	"slices"

	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/worker/codec"
	"serbench/worker/panics"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// The catalog has nothing to say of a user's own codec, so what it is gets found by running it.

// A writing is a record, and the bytes that a codec gave it.
type writing struct {
	record reflect.Value
	data   []byte
}

// Format returns the syntax of a codec's bytes or, for one that takes a schema to read, the first of
// others that writes the same.
func (s Subject) Format(c unit.Codec, others []unit.Codec) (wireformat.Syntax, unit.Codec) {
	var all []writing
	for _, record := range s.variations().Small {
		if data, err := s.Codec(c).Write(record.Addr()); err == nil && len(data) > 0 {
			all = append(all, writing{record, data})
		}
	}
	if len(all) == 0 {
		return "", unit.Codec{}
	}
	// A map in MessagePack starts as a list does in CBOR, so maps are tried first.
	for _, kind := range []wireformat.Kind{wireformat.Map, wireformat.List} {
		for _, syntax := range []wireformat.Syntax{wireformat.JSON, wireformat.MessagePack, wireformat.CBOR, wireformat.BSON} {
			parser := wireformat.Parser{Syntax: syntax}
			if !slices.ContainsFunc(all, func(x writing) bool { n, err := parser.Parse(x.data); return err != nil || n.Kind != kind }) {
				return syntax, unit.Codec{}
			}
		}
	}
	for _, other := range others {
		if side := s.Codec(other); !slices.ContainsFunc(all, func(x writing) bool { return !x.isAsBy(side) }) {
			return "", other
		}
	}
	return "", unit.Codec{}
}

// isAsBy reports whether another codec could have written it. Only protobuf is given the
// bytes to read, as it leaves the order of fields open, and no bytes can harm it.
func (x writing) isAsBy(other codec.Dynamic) bool {
	if data, err := other.Write(x.record.Addr()); err != nil || bytes.Equal(data, x.data) {
		return err == nil
	}
	if other.Syntax != wireformat.Protobuf || !other.ByDescriptor {
		return false
	}
	got, err := other.Read(x.data)
	c := differ.Comparer{Model: other.Model}
	c.Values(x.record, got)
	return err == nil && len(c.Changes()) == 0
}

// TakesSlice reports whether two records come back as two. A function may take any, and yet
// know only one type, or like encoding/xml read only the first of a slice.
func TakesSlice[T any](c codec.Codec[[]T], record T) bool {
	var got []T
	return c.Marshal != nil && panics.Catch(func() error {
		data, err := c.Marshal(new(values.Clone([]T{record, record})))
		if err != nil {
			return err
		}
		return c.Unmarshal(data, &got)
	}) == nil && len(got) == 2
}
