package records

import (
	"reflect"
	"strings"

	"serbench/support/values"
)

// Unfilled returns the first path to each field that is zero or empty in all the records, which must
// have no cycles. A round trip says nothing about such a field.
func (l Loaded[T]) Unfilled() (paths []string) {
	var order []*values.Field
	first, filled := map[*values.Field]string{}, map[*values.Field]bool{}
	for i := range l.Records {
		l.Model.Walk(reflect.ValueOf(&l.Records[i]).Elem(), func(c *values.Cursor) bool {
			if f := c.Field; f != nil && !f.IsExtra {
				if first[f] == "" {
					order, first[f] = append(order, f), pathOfField(c)
				}
				if !isFilled(c.Value) {
					return false
				}
				filled[f] = true
			}
			return c.Value.Kind() != reflect.Interface // what that holds is no part of the type
		})
	}
	for _, f := range order {
		if !filled[f] {
			paths = append(paths, first[f])
		}
	}
	return paths
}

// pathOfField names an unexported embedded struct too, which paths otherwise leave out.
func pathOfField(c *values.Cursor) string {
	if c.Field.Step != "" {
		return c.Path()
	}
	return strings.TrimPrefix(c.Path()+"."+c.Field.Name, values.WholeRecord+".")
}

func isFilled(v reflect.Value) bool {
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.Len() > 0
	}
	return !v.IsZero() || v.Type().Size() == 0
}
