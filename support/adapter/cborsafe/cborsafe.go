// Package cborsafe adapts fxamacker/cbor with the options that keep times whole,
// lift the limits on size, and give string keys to the maps in an any.
package cborsafe

import (
	"io"
	"math"
	"reflect"

	"github.com/fxamacker/cbor/v2"

	"serbench/support/frame"
)

var (
	enc = must(cbor.EncOptions{Time: cbor.TimeRFC3339Nano, TimeTag: cbor.EncTagRequired}.EncMode())
	dec = must(cbor.DecOptions{
		MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32, MaxNestedLevels: 65535,
		UTF8: cbor.UTF8DecodeInvalid, DefaultMapType: reflect.TypeOf(map[string]any{}),
	}.DecMode())
)

func must[M any](mode M, err error) M {
	if err != nil {
		panic(err)
	}
	return mode
}

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return enc.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return dec.Unmarshal(data, v) }

// Write writes records as a CBOR sequence.
func Write[T any](w io.Writer, records []T) error {
	return frame.Encode(records, enc.NewEncoder(w).Encode)
}

// Read appends to records those that [Write] wrote.
func Read[T any](r io.Reader, records []T) ([]T, error) {
	return frame.Decode(records, dec.NewDecoder(r).Decode)
}
