package inspect

import (
	"bytes"
	"reflect"
	"slices"

	"serbench/support/values"
	"serbench/worker/check/compat"
	"serbench/worker/protocol"
	"serbench/worker/records/variation"
)

type answer int

const (
	unknown answer = iota
	no
	yes
)

// writes finds out whether a leaf's value reaches the bytes: whether two records that
// differ only there are encoded differently.
func (in *Inspector) writes(row compat.Side, leaf variation.Site) answer {
	examples := in.set.Examples(leaf, 2)
	// Text that is redacted may still show whether there is any. A number's zero is
	// needed, though: it may be the only other value that an enumeration has a name for.
	if kind := leaf.Type.Kind(); len(examples) < 2 || kind != reflect.String && kind != reflect.Slice {
		examples = append(examples, reflect.Zero(leaf.Type))
	}
	result := unknown
	for host := range in.set.Hosts(leaf) {
		result = max(result, varies(row, host, examples))
		if result == yes {
			break
		}
	}
	return result
}

func varies(row compat.Side, host variation.Host, examples []reflect.Value) answer {
	result := unknown
	var first reflect.Value
	var firstData []byte
	for _, v := range examples {
		record := host.With(v)
		switch data, err := row.Write(record); {
		case err != nil:
		case !first.IsValid():
			first, firstData = record, data
		case bytes.Equal(data, firstData):
			result = no
		case stable(row, first, 1):
			return yes
		}
	}
	return result
}

// fields compares what the row and the baseline write.
func (in *Inspector) fields(row compat.Side) (exposes []string, leftOut []protocol.Change) {
	for i, leaf := range in.set.Leaves {
		if in.carried[i] == unknown {
			continue
		}
		switch writes := in.writes(row, leaf); {
		case writes == yes && (in.carried[i] == no || in.unmasks(row, leaf)):
			if path, exposed := in.exposure(row, leaf); exposed && !slices.Contains(exposes, path) {
				exposes = append(exposes, path)
			}
		case writes == no && in.carried[i] == yes:
			change := in.omission(row, leaf)
			if !slices.ContainsFunc(leftOut, func(c protocol.Change) bool { return c.Path == change.Path }) {
				leftOut = append(leftOut, change)
			}
		}
	}
	return exposes, leftOut
}

// unmasks reports whether the row writes a part of some text that the baseline hides, as
// when a type's own method shows only the end of a card's number.
func (in *Inspector) unmasks(row compat.Side, leaf variation.Site) bool {
	if leaf.Type.Kind() != reflect.String || !leaf.PassesMarshaler() || in.baseline.Marshal == nil {
		return false
	}
	host := in.set.Host(leaf)
	for _, example := range append(in.set.Examples(leaf, 1), reflect.ValueOf("4111111111111111").Convert(leaf.Type)) {
		text := []rune(example.String())
		for _, at := range []int{0, len(text) / 2, len(text) - 1} {
			changed := slices.Clone(text)
			changed[at] ^= 1 // a digit stays one, and most letters do
			pair := []reflect.Value{example, reflect.ValueOf(string(changed)).Convert(leaf.Type)}
			if varies(in.baseline, host, pair) == no && varies(row, host, pair) == yes && in.showsAny(host, example) {
				return true
			}
		}
	}
	return false
}

// showsAny reports whether either end of a text reaches the baseline's bytes. If neither does,
// it is just no value that the type knows.
func (in *Inspector) showsAny(host variation.Host, example reflect.Value) bool {
	data, err := in.baseline.Write(host.With(example))
	text := example.String()
	const shown = 2
	return err == nil && len(text) > shown && (bytes.Contains(data, []byte(text[:shown])) || bytes.Contains(data, []byte(text[len(text)-shown:])))
}

// exposure names the hidden field that a leaf is in, unless that has a key which was given
// for the row's library on purpose, or is tagged to be kept.
func (in *Inspector) exposure(row compat.Side, leaf variation.Site) (path string, exposed bool) {
	if len(leaf.Via) == 0 {
		return leaf.Path(), leaf.PassesMarshaler() // or else the baseline hides nothing, but can't see it
	}
	field, tagged := leaf.HiddenBy(in.baseline.Tags)
	if !tagged {
		field = leaf.Via[len(leaf.Via)-1]
	}
	hasOwnTag := len(row.Tags) > 0 && !slices.Contains(in.baseline.Tags, row.Tags[0])
	if values.IsKept(field.Tag, nil) && !slices.Contains(row.Tags, "json") {
		return field.Path, false
	}
	return field.Path, !hasOwnTag || values.Key(field.StructField, row.Tags[0]) == ""
}

// LeftOut is the kind of change in which a codec doesn't write a field that the baseline does.
const LeftOut = "left-out"

func (in *Inspector) omission(row compat.Side, leaf variation.Site) protocol.Change {
	change := protocol.Change{Path: leaf.Path(), Kind: LeftOut, Lossy: true, Was: "written by the baseline", Got: "not written"}
	// Generated code carries only what json does.
	if field, tagged := leaf.HiddenBy(append(slices.Clip(row.Tags), "json")); tagged {
		change.Path = field.Path
	}
	for _, record := range in.records.Seq2() {
		if leaf.FilledIn(record) {
			change.Records++
		}
	}
	return change
}
