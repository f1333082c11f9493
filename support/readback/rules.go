package readback

import (
	"encoding"
	"reflect"
	"slices"
	"strings"

	"serbench/support/values"
	"serbench/support/values/differ"
	"serbench/support/values/fieldnames"
)

// Rules are what is known of one codec, for one type.
type Rules struct {
	// Changes holds what the codec may write without an error, and then not read back. Refuses
	// holds what it may fail to write.
	Changes, Refuses Hazard
	// MarksText is set if [InvalidText] always shows in the bytes; see [HasMarkedText].
	MarksText bool
	// Always is set if the codec has lost something that no [Hazard] accounts for.
	Always bool

	// Known lists what the codec loses of ordinary values, each as a path, a space and a kind of
	// change. The export has warned of those, and they are no error.
	Known []string
	// Delegated names the types that the codec leaves to their own methods.
	Delegated []string

	Tags      []string // the struct tags that the codec reads, its own first
	Generated bool     // its code leaves out what JSON hides, unless a tag keeps that
	IsTable   bool
	IsMessage bool // the type is a protobuf message, which only its depth can keep from being read
}

// Losses returns the differences between two records that are not the codec's by design.
func (r Rules) Losses(was, got reflect.Value) []differ.Change {
	if r.IsMessage {
		return nil
	}
	c := differ.Comparer{Only: r.writes, Ignores: r.delegates, Accepts: r.accepts}
	c.Values(was, got)
	return slices.DeleteFunc(c.Changes(), func(c differ.Change) bool { return !c.Lossy })
}

// Flags reports whether the addressable record has something that the codec may change silently.
func (r Rules) Flags(record reflect.Value) bool {
	found, err := newPlan(record.Type(), r, r.Changes).inspect(record)
	return found != 0 || err != nil
}

func (r Rules) accepts(path, kind string, inAny bool) bool {
	switch kind {
	case differ.TimePrecision, differ.NegativeZero:
		return true
	case differ.OtherType:
		// An interface comes back with the format's own types. A table has none for most values.
		if inAny && !r.IsTable {
			return true
		}
	}
	return slices.Contains(r.Known, path+" "+kind)
}

// writes reports whether the codec is meant to write a field.
func (r Rules) writes(f reflect.StructField) bool {
	if r.IsMessage {
		return f.IsExported() || strings.HasPrefix(f.Name, values.ClosedFieldPrefix)
	}
	if !f.IsExported() && !values.IsData(f) {
		return false
	}
	if i := slices.IndexFunc(r.Tags, func(tag string) bool { return f.Tag.Get(tag) != "" }); i >= 0 && f.Tag.Get(r.Tags[i]) == "-" {
		return false
	}
	return values.IsData(f) || !r.Generated || fieldnames.IsKept(f.Tag, r.Tags)
}

func (r Rules) delegates(t reflect.Type) bool {
	return len(r.Delegated) > 0 && t.PkgPath() != "" && slices.Contains(r.Delegated, t.String())
}

// mayMarshalItself stands in for [Rules.delegates] for a type that only an interface holds.
func mayMarshalItself(t reflect.Type) bool {
	return values.Marshals(t) || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.BinaryMarshaler]())
}
