// Package mirror holds the loops of the code that copies a message to plain structs and back.
package mirror

// Pointer returns a converted copy of *a, or nil.
func Pointer[A, B any](a *A, convert func(*A, *B)) *B {
	if a == nil {
		return nil
	}
	b := new(B)
	convert(a, b)
	return b
}

// List is [Pointer] for each element.
func List[A, B any](all []*A, convert func(*A, *B)) []*B {
	if all == nil {
		return nil
	}
	list := make([]*B, len(all))
	for i, a := range all {
		list[i] = Pointer(a, convert)
	}
	return list
}

// Map is [Pointer] for each value.
func Map[K comparable, A, B any](all map[K]*A, convert func(*A, *B)) map[K]*B {
	if all == nil {
		return nil
	}
	m := make(map[K]*B, len(all))
	for key, a := range all {
		m[key] = Pointer(a, convert)
	}
	return m
}

// OrEmpty returns p, or an empty message for nil: in a oneof, that too is a choice.
func OrEmpty[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return p
}
