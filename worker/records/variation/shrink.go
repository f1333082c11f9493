package variation

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"reflect"

	"serbench/support/values"
)

// shrunk returns a copy of a record in which each list and map has one of its elements at most.
func (s *Set) shrunk(record reflect.Value, rng *rand.Rand) reflect.Value {
	const mostBytes = 48
	c := values.ShallowCopy(record)
	values.Rewrite(c, func(v reflect.Value) (descend bool) {
		switch t := v.Type(); {
		case t == reflect.TypeFor[[]byte]():
			v.SetBytes(v.Bytes()[:min(v.Len(), mostBytes)])
			return false
		case isLeaf(s.model, t):
			return false
		case t.Kind() == reflect.Slice && v.Len() > 0:
			i := rng.IntN(v.Len())
			v.Set(v.Slice(i, i+1))
		case t.Kind() == reflect.Map && v.Len() > 0:
			key, elem := pick(v, rng.Uint32())
			v.Set(reflect.MakeMap(t))
			v.SetMapIndex(key, elem)
		}
		return true
	})
	return c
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
