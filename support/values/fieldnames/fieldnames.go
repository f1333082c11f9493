// Package fieldnames holds the rules by which struct tags name, hide and promote fields.
//
// serbench meets a struct in three forms: as source code, as a schema, and through reflection. If each had
// its own copy of encoding/json's rules, a generated adapter and the check of it could disagree about
// a field. So the rules are written once, for any representation of a field.
package fieldnames

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// Split returns the name and the options that the tag with the given key has.
func Split(tag reflect.StructTag, key string) (name string, options []string) {
	parts := strings.Split(tag.Get(key), ",")
	return parts[0], parts[1:]
}

// Hides reports whether the tag with the given key leaves its field out.
func Hides(tag reflect.StructTag, key string) bool { return tag.Get(key) == "-" }

// Name returns the name that the tag with the given key gives its field, or "".
func Name(tag reflect.StructTag, key string) string {
	if Hides(tag, key) {
		return ""
	}
	name, _, _ := strings.Cut(tag.Get(key), ",")
	return name
}

// Writes reports whether the tag with the given key is present, and does not leave its field out.
func Writes(tag reflect.StructTag, key string) bool { return tag.Get(key) != "" && !Hides(tag, key) }

// IsData reports whether a field is meant to be serialized. It must be exported, or embed a struct,
// which may have exported fields, and JSON must not hide it.
func IsData(tag reflect.StructTag, isExported, embedsStruct bool) bool {
	return !Hides(tag, "json") && (isExported || embedsStruct)
}

// IsKept reports whether a field that JSON hides is tagged to be stored all the same: for every
// codec, or for the one whose own tag is the first of keys.
func IsKept(tag reflect.StructTag, keys []string) bool {
	return tag.Get("serbench") == "keep" || len(keys) > 0 && Writes(tag, keys[0])
}

// A Field is what the rules have to know about a field that is represented as an F.
type Field[F any] struct {
	Name string
	Tag  reflect.StructTag
	// Embeds identifies the struct that it embeds, directly or through a pointer, and Inner has that
	// struct's fields. They are zero for any other field.
	Embeds string
	Inner  []F
}

// IsPromoted reports whether encoding/json puts the fields of an embedded struct in its place.
func (f Field[F]) IsPromoted() bool {
	return f.Embeds != "" && Name(f.Tag, "json") == "" && !Hides(f.Tag, "json")
}

// Flatten returns the path to each of fields, and after an embedded struct to each of its fields, if
// enter chooses it. root identifies the struct that has fields. No struct is entered inside itself.
func Flatten[F any](root string, fields []F, describe func(F) Field[F], enter func(Field[F]) bool) (paths [][]F) {
	var add func(fields, outer []F, open []string)
	add = func(fields, outer []F, open []string) {
		for _, field := range fields {
			path := append(slices.Clip(outer), field)
			paths = append(paths, path)
			if f := describe(field); f.Embeds != "" && !slices.Contains(open, f.Embeds) && enter(f) {
				add(f.Inner, path, append(slices.Clip(open), f.Embeds))
			}
		}
	}
	add(fields, nil, []string{root})
	return paths
}

// A Member is one member of the object that encoding/json makes of a struct.
type Member[F any] struct {
	Key string
	// Path leads to the field, through the structs that it is promoted from.
	Path    []F
	Options []string

	isTagged bool
}

// JSON returns the members of a struct's object, given its fields that hold data. Embedded structs are
// flattened. Of the fields that share a key, the shallowest wins, then the tagged one, or else none.
func JSON[F any](root string, fields []F, describe func(F) Field[F]) []Member[F] {
	var all []Member[F]
	byKey := map[string][]int{}
	for _, path := range Flatten(root, fields, describe, Field[F].IsPromoted) {
		if f := describe(path[len(path)-1]); !f.IsPromoted() {
			name, options := Split(f.Tag, "json")
			key := cmp.Or(name, f.Name)
			byKey[key] = append(byKey[key], len(all))
			all = append(all, Member[F]{key, path, options, name != ""})
		}
	}
	var winners []Member[F]
	for i, m := range all {
		if !slices.ContainsFunc(byKey[m.Key], func(j int) bool { return j != i && all[j].rulesOut(m) }) {
			winners = append(winners, m)
		}
	}
	return winners
}

func (m Member[F]) rulesOut(other Member[F]) bool {
	return len(m.Path) < len(other.Path) || len(m.Path) == len(other.Path) && (m.isTagged || !other.isTagged)
}
