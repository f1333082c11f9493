package codec

import "reflect"

// A Dynamic is a [Codec] whose type is only known at run time. Code that uses it is
// compiled once, and not anew for each of the user's types.
type Dynamic struct {
	Type reflect.Type
	// Both take a pointer to a value of that type.
	Marshal   func(v any) ([]byte, error)
	Unmarshal func(data []byte, v any) error
	// MarshalValue, if set, takes a pointer to an any that holds the value itself.
	MarshalValue func(v *any) ([]byte, error)
}

// Dynamic hides the type of c.
func (c Codec[T]) Dynamic() Dynamic {
	marshal := c.Owning()
	return Dynamic{
		MarshalValue: c.MarshalValue,
		Type:         reflect.TypeFor[T](),
		Marshal:      func(v any) ([]byte, error) { return marshal(v.(*T)) },
		Unmarshal:    func(data []byte, v any) error { return c.Unmarshal(data, v.(*T)) },
	}
}
