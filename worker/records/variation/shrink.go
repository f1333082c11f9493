package variation

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"reflect"

	"serbench/support/values"
)

// shrunk returns a copy of v in which each list and map has one of its elements at most.
func shrunk(v reflect.Value, rng *rand.Rand) reflect.Value {
	c := copyOf(v)
	shrink(c, rng)
	return c
}

func shrink(v reflect.Value, rng *rand.Rand) {
	const mostBytes = 48
	t := v.Type()
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[[]byte]():
		v.SetBytes(v.Bytes()[:min(v.Len(), mostBytes)])
	case isLeaf(t) || v.IsZero():
	case kind == reflect.Pointer:
		v.Set(shrunk(v.Elem(), rng).Addr())
	case kind == reflect.Interface:
		v.Set(shrunk(v.Elem(), rng))
	case kind == reflect.Struct:
		for _, f := range values.FieldsOf(t) {
			shrink(values.Settable(v.Field(f.Index[0])), rng)
		}
	case kind == reflect.Array:
		for _, elem := range v.Seq2() {
			shrink(elem, rng)
		}
	case kind == reflect.Slice && v.Len() > 0:
		v.Set(reflect.Append(reflect.Zero(t), shrunk(v.Index(rng.IntN(v.Len())), rng)))
	case kind == reflect.Map && v.Len() > 0:
		key, elem := pick(v, rng.Uint32())
		v.Set(reflect.MakeMap(t))
		v.SetMapIndex(key, shrunk(elem, rng))
	}
}

// pick returns the entry of a map that salt decides on, whatever order Go gives them in.
func pick(m reflect.Value, salt uint32) (key, elem reflect.Value) {
	var least uint32
	for k, e := range m.Seq2() {
		hash := crc32.ChecksumIEEE(fmt.Append(nil, k)) ^ salt
		if !key.IsValid() || hash < least {
			key, elem, least = k, e, hash
		}
	}
	return key, elem
}
