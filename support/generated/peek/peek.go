// Package peek looks ahead in a gojay decoder.
//
// gojay reads null and an empty list alike. Its methods that tell them apart make two
// allocations for each value, and would add a quarter to the time of decoding.
package peek

import (
	"errors"
	"reflect"

	"github.com/francoispqt/gojay"
)

// Reflection may read these fields of a decoder, though they are unexported.
var data, length, cursor = field("data"), field("length"), field("cursor")

func field(name string) int {
	f, ok := reflect.TypeFor[gojay.Decoder]().FieldByName(name)
	if !ok {
		panic("this adapter needs gojay v1.2.13, whose Decoder has the field " + name)
	}
	return f.Index[0]
}

// rest returns what is still to be read, from the next value on.
func rest(dec *gojay.Decoder) []byte {
	state := reflect.ValueOf(dec).Elem()
	text := state.Field(data).Bytes()[:state.Field(length).Int()]
	text = text[min(int(state.Field(cursor).Int()), len(text)):]
	for len(text) > 0 && (text[0] <= ' ' || text[0] == ',') {
		text = text[1:]
	}
	return text
}

// Null consumes the next value if it is null, and reports whether it was. It panics
// with the error if that is misspelled.
func Null(dec *gojay.Decoder) bool {
	if text := rest(dec); len(text) == 0 || text[0] != 'n' {
		return false
	}
	var unset bool
	if err := dec.Bool(&unset); err != nil {
		panic(err)
	}
	return true
}

// String reports whether the next value is a string.
func String(dec *gojay.Decoder) bool {
	text := rest(dec)
	return len(text) > 0 && text[0] == '"'
}

// Integer returns dec, unless the next value is a number with a fraction or an exponent,
// which gojay would cut to an integer.
func Integer(dec *gojay.Decoder) *gojay.Decoder {
	for _, c := range rest(dec) {
		if c == '.' || c == 'e' || c == 'E' {
			panic(errors.New("a number with a fraction or an exponent is no integer"))
		}
		if c != '-' && (c < '0' || c > '9') {
			break
		}
	}
	return dec
}

// Unsigned is [Integer] for a number that may have no sign either.
func Unsigned(dec *gojay.Decoder) *gojay.Decoder {
	if text := rest(dec); len(text) > 0 && text[0] == '-' {
		panic(errors.New("a negative number does not fit an unsigned integer"))
	}
	return Integer(dec)
}

// End returns an error unless all that is left is the bracket around the whole value.
func End(dec *gojay.Decoder) error {
	if string(rest(dec)) != "]" {
		return errors.New("more bytes follow the value")
	}
	return nil
}
