// Package convert holds the parts of a generated adapter that depend neither on
// the type nor on the format.
package convert

import (
	"errors"
	"fmt"
	"math"
	"reflect"
)

// Status keeps the first error of a conversion, so that the code for each field
// needn't check for one.
type Status struct {
	Err error
}

// Check records err, if it is the first error.
func (s *Status) Check(err error) {
	if s.Err == nil {
		s.Err = err
	}
}

// Bytes takes the results of a marshaling method.
func (s *Status) Bytes(data []byte, err error) []byte {
	s.Check(err)
	return data
}

// Fits reports whether got elements are just enough for an array of want. None
// at all is no error: the field was added after the data was written.
func (s *Status) Fits(got, want int) bool {
	if got != want && got != 0 {
		s.Check(fmt.Errorf("%d elements for an array of %d", got, want))
	}
	return got == want
}

// Widen converts the content of an `any` to the nearest of bool, int64, uint64,
// float64, string, []byte, []any and map[string]any. If none can hold it, Widen
// records an error and returns nil.
func (s *Status) Widen(x any) any {
	v := reflect.ValueOf(x)
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return v.Bool()
	case v.CanInt():
		return v.Int()
	case v.CanUint() && v.Uint() <= math.MaxInt64:
		return int64(v.Uint())
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return v.Float()
	case kind == reflect.String:
		return v.String()
	case (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && v.IsNil():
		return nil
	case kind == reflect.Pointer:
		return v.Elem().Interface()
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		return v.Bytes()
	case kind == reflect.Slice || kind == reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = v.Index(i).Interface()
		}
		return list
	case kind == reflect.Map && v.Type().Key().Kind() == reflect.String:
		m := make(map[string]any, v.Len())
		for entry := v.MapRange(); entry.Next(); {
			m[entry.Key().String()] = entry.Value().Interface()
		}
		return m
	}
	s.Check(fmt.Errorf("an any holds a %T, for which the schema has no place: %w", x, errors.ErrUnsupported))
	return nil
}
