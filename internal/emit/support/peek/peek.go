// Package peek looks ahead in a gojay decoder.
//
// gojay reads null and an empty list alike. Its methods that tell them apart make two
// allocations for each value, and would add a quarter to the time of decoding.
package peek

import (
	"reflect"

	"github.com/francoispqt/gojay"
)

// Reflection may read these fields of a decoder, though they are unexported.
var data, cursor = field("data"), field("cursor")

func field(name string) int {
	f, ok := reflect.TypeFor[gojay.Decoder]().FieldByName(name)
	if !ok {
		panic("this adapter needs gojay v1.2.13, whose Decoder has the field " + name)
	}
	return f.Index[0]
}

// Null consumes the next value if it is null, and reports whether it was. It panics
// with the error if that is misspelled.
func Null(dec *gojay.Decoder) bool {
	state := reflect.ValueOf(dec).Elem()
	for _, c := range state.Field(data).Bytes()[state.Field(cursor).Int():] {
		switch c {
		case ' ', '\n', '\t', '\r', ',':
		case 'n':
			var unset bool
			if err := dec.Bool(&unset); err != nil {
				panic(err)
			}
			return true
		default:
			return false
		}
	}
	return false
}
