// Package stamps makes msgp write the times inside an `any` as MessagePack's own
// timestamps. Its newtime directive does that only for fields.
package stamps

import (
	"encoding/binary"
	"maps"
	"slices"
	"time"
)

// Standard returns v, or if it holds times a copy in which they write themselves.
func Standard(v any) any {
	v, _ = convert(v)
	return v
}

func convert(v any) (converted any, changed bool) {
	switch x := v.(type) {
	case time.Time:
		return stamp(x), true
	case *time.Time:
		if x != nil {
			return stamp(*x), true
		}
	case []any:
		for i, elem := range x {
			if elem, isNew := convert(elem); isNew {
				if !changed {
					x = slices.Clone(x)
					v, changed = x, true
				}
				x[i] = elem
			}
		}
	case map[string]any:
		for key, elem := range x {
			if elem, isNew := convert(elem); isNew {
				if !changed {
					x = maps.Clone(x)
					v, changed = x, true
				}
				x[key] = elem
			}
		}
	}
	return v, changed
}

type stamp time.Time

// MarshalMsg writes the 96-bit form. At the very end of a message, msgp doesn't recognize
// the shorter ones.
func (s stamp) MarshalMsg(b []byte) ([]byte, error) {
	const ext8, size, timestamp = 0xc7, 12, 0xff
	b = binary.BigEndian.AppendUint32(append(b, ext8, size, timestamp), uint32(time.Time(s).Nanosecond()))
	return binary.BigEndian.AppendUint64(b, uint64(time.Time(s).Unix())), nil
}
