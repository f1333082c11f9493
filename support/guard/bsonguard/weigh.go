package bsonguard

import (
	"serbench/support/guard"
	"serbench/support/guard/memory"
)

// Weigh is the [memory.Weigher] for BSON.
func Weigh(data []byte, in *memory.Place, b *memory.Budget) error {
	for i := 0; len(data) > 0; i++ {
		size, place := length(data), b.Element(in, i)
		if size > len(data) {
			return guard.ErrLength
		}
		// Only a document can stand alone, so a list is the one member of one.
		if err := weigh(data[:size], place, place.IsList(), false, b, 1); err != nil {
			return err
		}
		data = data[size:]
	}
	return nil
}

func weigh(data []byte, place *memory.Place, wraps, isArray bool, b *memory.Budget, depth int) error {
	i := 0
	return Members(data, depth, func(kind byte, key, value []byte) error {
		inner := place
		switch {
		case wraps:
			b.Spend(1, memory.PerValue)
		case isArray:
			inner = b.Element(place, i)
		default:
			inner = b.Member(place, key, i)
		}
		if kind == 0x02 && len(value) > 4 { // a string
			b.Text(inner, value[4:])
		}
		if i++; b.Err() != nil || nested(kind, value) == nil {
			return b.Err()
		}
		return weigh(nested(kind, value), inner, false, kind == 0x04, b, depth+1)
	})
}
