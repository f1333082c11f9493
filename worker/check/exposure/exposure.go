// Package exposure finds the fields that one codec writes and the baseline does not, and the reverse.
//
// Tags cannot tell this, because each library reads other tags and a type's own methods can hide or mask a
// field. So it encodes two records that differ in a single field, and sees whether the bytes differ. It goes
// by the type as well as the records, since production fills what a sample leaves empty.
package exposure

import (
	"bytes"
	"reflect"
	"slices"

	"serbench/support/values/fieldnames"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/records/variation"
)

// A Checker holds what is known of the baseline.
type Checker struct {
	records  reflect.Value
	set      *variation.Set
	baseline codec.Dynamic
	carried  []answer // for each leaf: whether the baseline writes it
}

// New returns the Checker for a slice of records. If the baseline could not be built, its
// Marshal is nil, and its tags speak for it.
func New(records reflect.Value, set *variation.Set, baseline codec.Dynamic) *Checker {
	k := &Checker{records: records, set: set, baseline: baseline}
	for _, leaf := range set.Leaves {
		carried := unknown
		if baseline.Marshal != nil {
			carried = k.writes(baseline, leaf)
		}
		if _, hidden := leaf.HiddenBy(baseline.Tags); hidden && carried == unknown {
			carried = no
		}
		k.carried = append(k.carried, carried)
	}
	return k
}

// Shown returns the leaves that the baseline is not known to leave out.
func (k *Checker) Shown() (leaves []variation.Site) {
	for i, leaf := range k.set.Leaves {
		if k.carried[i] != no {
			leaves = append(leaves, leaf)
		}
	}
	return leaves
}

type answer int

const (
	unknown answer = iota
	no
	yes
)

// writes finds out whether a leaf's value reaches the bytes: whether two records that
// differ only there are encoded differently.
func (k *Checker) writes(c codec.Dynamic, leaf variation.Site) answer {
	examples := k.set.Examples(leaf, 2)
	// Text that is redacted may still show whether there is any. A number's zero is
	// needed, though: it may be the only other value that an enumeration has a name for.
	if kind := leaf.Type.Kind(); len(examples) < 2 || kind != reflect.String && kind != reflect.Slice {
		examples = append(examples, reflect.Zero(leaf.Type))
	}
	result := unknown
	for host := range k.set.Hosts(leaf) {
		result = max(result, varies(c, host, examples))
		if result == yes {
			break
		}
	}
	return result
}

func varies(c codec.Dynamic, host variation.Host, examples []reflect.Value) answer {
	result := unknown
	var first reflect.Value
	var firstData []byte
	for _, v := range examples {
		record := host.With(v)
		switch data, err := c.Write(record); {
		case err != nil:
		case !first.IsValid():
			first, firstData = record, data
		case bytes.Equal(data, firstData):
			result = no
		case c.IsStable(first, 1):
			return yes
		}
	}
	return result
}

// Check compares what a codec and the baseline write.
func (k *Checker) Check(c codec.Dynamic) (found finding.List) {
	if c.ByDescriptor && k.baseline.ByDescriptor {
		return nil // they have the same fields
	}
	add := func(f finding.Finding) {
		if !found.HasLike(f) {
			found = append(found, f)
		}
	}
	for i, leaf := range k.set.Leaves {
		if k.carried[i] == unknown {
			continue
		}
		switch writes := k.writes(c, leaf); {
		case writes == yes && (k.carried[i] == no || k.unmasks(c, leaf)):
			if path, exposed := k.exposure(c, leaf); exposed {
				add(finding.Finding{Kind: finding.Exposure, Path: path})
			}
		case writes == no && k.carried[i] == yes:
			add(k.omission(c, leaf))
		}
	}
	return found
}

// unmasks reports whether the codec writes a part of some text that the baseline hides, as
// when a type's own method shows only the end of a card's number.
func (k *Checker) unmasks(c codec.Dynamic, leaf variation.Site) bool {
	if leaf.Type.Kind() != reflect.String || !leaf.PassesMarshaler() || k.baseline.Marshal == nil {
		return false
	}
	host := k.set.Host(leaf)
	for _, example := range append(k.set.Examples(leaf, 1), reflect.ValueOf("4111111111111111").Convert(leaf.Type)) {
		text := []rune(example.String())
		for _, at := range []int{0, len(text) / 2, len(text) - 1} {
			changed := slices.Clone(text)
			changed[at] ^= 1 // a digit stays one, and most letters do
			pair := []reflect.Value{example, reflect.ValueOf(string(changed)).Convert(leaf.Type)}
			if varies(k.baseline, host, pair) == no && varies(c, host, pair) == yes && k.showsAny(host, example) {
				return true
			}
		}
	}
	return false
}

// showsAny reports whether either end of a text reaches the baseline's bytes. If neither does,
// it is just no value that the type knows.
func (k *Checker) showsAny(host variation.Host, example reflect.Value) bool {
	data, err := k.baseline.Write(host.With(example))
	text := example.String()
	const shown = 2
	return err == nil && len(text) > shown && (bytes.Contains(data, []byte(text[:shown])) || bytes.Contains(data, []byte(text[len(text)-shown:])))
}

// exposure names the hidden field that a leaf is in, unless that has a key which was given
// for the codec's library on purpose, or is tagged to be kept.
func (k *Checker) exposure(c codec.Dynamic, leaf variation.Site) (path string, exposed bool) {
	if len(leaf.Via) == 0 {
		return leaf.Path(), leaf.PassesMarshaler() // or else the baseline hides nothing, but can't see it
	}
	field, tagged := leaf.HiddenBy(k.baseline.Tags)
	if !tagged {
		field = leaf.Via[len(leaf.Via)-1]
	}
	hasOwnTag := len(c.Tags) > 0 && !slices.Contains(k.baseline.Tags, c.Tags[0])
	if fieldnames.IsKept(field.Tag, nil) && !slices.Contains(c.Tags, "json") {
		return field.Path, false
	}
	return field.Path, !hasOwnTag || fieldnames.Name(field.Tag, c.Tags[0]) == ""
}

// omission is the loss of a field that the baseline writes and c does not.
func (k *Checker) omission(c codec.Dynamic, leaf variation.Site) finding.Finding {
	loss := finding.Finding{Kind: finding.Loss, Path: leaf.Path(), Cause: finding.LeftOut}
	// Generated code carries only what json does.
	if field, tagged := leaf.HiddenBy(append(slices.Clip(c.Tags), "json")); tagged {
		loss.Path = field.Path
	}
	for _, record := range k.records.Seq2() {
		if leaf.FilledIn(record) {
			loss.Records++
		}
	}
	return loss
}
