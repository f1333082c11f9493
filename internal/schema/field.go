package schema

import (
	"reflect"
	"strings"
	"unicode"

	"serbench/support/values/fieldnames"
)

// A Field is a field of a struct. The fields of an unexported embedded struct
// count as the outer struct's own, as that is the only way to reach them.
type Field struct {
	Name     string
	Type     *Type
	Tag      reflect.StructTag
	Embedded bool
}

// Key returns the name that a struct tag gives the field, or "", and the tag's
// options.
func (f Field) Key(tag string) (name string, options []string) {
	return fieldnames.Split(f.Tag, tag)
}

// FitsTag reports whether every library would read key, as the name in a struct
// tag, to mean just that key.
func FitsTag(key string) bool {
	return key != "" && key != "-" && key == strings.TrimSpace(key) &&
		!strings.ContainsFunc(key, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
		})
}
