// Package datum holds the parts of a generated Avro adapter that don't depend on the type.
//
// An `any` is a union of the scalars, which the library maps to and from an `any`
// itself, and of one record for everything else.
package datum

import (
	"bytes"
	"fmt"
	"sync"
	"time"

	"github.com/twmb/avro"
)

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Encode returns bytes that the caller owns. The library's own Encode grows them from nothing.
func Encode(s *avro.Schema, v any) (data []byte, err error) {
	buf := buffers.Get().(*[]byte)
	defer buffers.Put(buf)
	*buf, err = s.AppendEncode((*buf)[:0], v)
	return bytes.Clone(*buf), err
}

// Decode fills v from all of data.
func Decode(s *avro.Schema, data []byte, v any) error {
	data, err := tidy(ownNode(s), data)
	if err != nil {
		return err
	}
	rest, err := s.Decode(data, v)
	if err == nil && len(rest) > 0 {
		return fmt.Errorf("%d bytes follow the value", len(rest))
	}
	return err
}

// other is the record in the union. One of its fields is set.
type other struct {
	Uint *int64
	Time *time.Time
	List *[]any
	Map  *map[string]any
}

// IsScalar reports whether the library can be given x as it is.
func IsScalar(x any) bool {
	switch x.(type) {
	case nil, bool, int, int64, float64, string, []byte:
		return true
	}
	return false
}

// Wrap returns x as a member of the union. widen is given the types that have no place in it.
func Wrap(x any, widen func(any) any) any {
	if IsScalar(x) {
		return x
	}
	switch x := x.(type) {
	case uint64:
		bits := int64(x)
		return &other{Uint: &bits}
	case time.Time:
		return &other{Time: &x}
	case []any:
		list := make([]any, len(x))
		for i, elem := range x {
			list[i] = Wrap(elem, widen)
		}
		return &other{List: &list}
	case map[string]any:
		m := make(map[string]any, len(x))
		for key, elem := range x {
			m[key] = Wrap(elem, widen)
		}
		return &other{Map: &m}
	}
	return Wrap(widen(x), widen)
}

// Unwrap undoes [Wrap] in place, and reports whether there was anything to undo. The
// library decodes the record as a map of its fields.
func Unwrap(x *any) bool {
	fields, ok := (*x).(map[string]any)
	if !ok {
		return false
	}
	if m, ok := fields["Map"].(map[string]any); ok {
		for key, elem := range m {
			if Unwrap(&elem) {
				m[key] = elem
			}
		}
		*x = m
	} else if list, ok := fields["List"].([]any); ok {
		for i := range list {
			Unwrap(&list[i])
		}
		*x = fields["List"]
	} else if bits, ok := fields["Uint"].(int64); ok {
		*x = uint64(bits)
	} else {
		*x = fields["Time"]
	}
	return true
}
