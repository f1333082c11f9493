package values

import "reflect"

// Unfilled returns the first path to each field that is zero or empty wherever a slice of
// records has it. The records must have no cycles.
func Unfilled(records reflect.Value) []string {
	if m, ok := Message(records.Type().Elem()); ok {
		return m.Unfilled(records)
	}
	type field struct {
		owner reflect.Type
		index int
	}
	var order []field
	paths, filled := map[field]string{}, map[field]bool{}
	var visit func(v reflect.Value, path func() string)
	visit = func(v reflect.Value, path func() string) {
		switch v.Kind() {
		case reflect.Pointer:
			if !v.IsNil() {
				visit(v.Elem(), path)
			}
		case reflect.Slice, reflect.Array, reflect.Map:
			if v.Type().Elem().Kind() > reflect.Complex128 && v.Type().Elem().Kind() != reflect.String {
				for _, elem := range v.Seq2() {
					visit(elem, func() string { return path() + "[]" })
				}
			}
		case reflect.Struct:
			for _, f := range FieldsOf(v.Type()) {
				id, inner := field{v.Type(), f.Index[0]}, v.Field(f.Index[0])
				if paths[id] == "" {
					order, paths[id] = append(order, id), Path(path()+"."+f.Name)
				}
				if isFilled(inner) {
					filled[id] = true
					visit(inner, func() string { return path() + Step(f) })
				}
			}
		}
	}
	for i := range records.Len() {
		visit(records.Index(i), func() string { return "" })
	}
	var unfilled []string
	for _, id := range order {
		if !filled[id] {
			unfilled = append(unfilled, paths[id])
		}
	}
	return unfilled
}

func isFilled(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Slice, reflect.Map:
		return v.Len() > 0
	}
	return !v.IsZero() || v.Type().Size() == 0
}
