// Package cborsafe adapts fxamacker/cbor with the options that keep times whole,
// lift the limits on size, and give string keys to the maps in an any.
package cborsafe

import (
	"math"
	"reflect"

	"github.com/fxamacker/cbor/v2"
)

var (
	enc = must(cbor.EncOptions{Time: cbor.TimeRFC3339Nano, TimeTag: cbor.EncTagRequired}.EncMode())
	dec = must(cbor.DecOptions{
		MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32, MaxNestedLevels: 65535,
		UTF8: cbor.UTF8DecodeInvalid, DefaultMapType: reflect.TypeOf(map[string]any{}),
	}.DecMode())
)

func must[T any](mode T, err error) T {
	if err != nil {
		panic(err)
	}
	return mode
}

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return enc.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return dec.Unmarshal(data, v) }
