package codec

import (
	"bytes"
	"reflect"

	"serbench/support/values"
	"serbench/worker/panics"
	"serbench/worker/protocol"
	"serbench/worker/wireformat"
)

// A Dynamic is a [Codec] whose type is only known at run time. Code that uses it is
// compiled once, and not anew for each of the user's types.
type Dynamic struct {
	Type reflect.Type
	// Model and Traits are set for the checks.
	Model values.Model
	protocol.Traits

	// Both take a pointer to a value of that type.
	Marshal   func(v any) ([]byte, error)
	Unmarshal func(data []byte, v any) error
	// MarshalValue, if set, takes a pointer to an any that holds the value itself.
	MarshalValue func(v *any) ([]byte, error)
	// API is that of its library, without the options of a variant. It is zero for generated code.
	API API
}

// Dynamic hides the type of c. That of the zero Codec has no functions either.
func (c Codec[T]) Dynamic() Dynamic {
	if c.Unmarshal == nil {
		return Dynamic{Type: reflect.TypeFor[T]()}
	}
	marshal := c.Owning()
	return Dynamic{
		MarshalValue: c.MarshalValue,
		Type:         reflect.TypeFor[T](),
		Marshal:      func(v any) ([]byte, error) { return marshal(v.(*T)) },
		Unmarshal:    func(data []byte, v any) error { return c.Unmarshal(data, v.(*T)) },
	}
}

// Dynamic returns the adapter's codec of one record.
func (a Adapter[T]) Dynamic() Dynamic {
	if a.File.Table.Write != nil {
		return a.File.Table.Codec().Dynamic()
	}
	c := a.Message.Dynamic()
	c.API = a.API
	return c
}

// Write returns the bytes of the value that v points to. A panic is an error.
func (c Dynamic) Write(v reflect.Value) (data []byte, err error) {
	err = panics.Catch(func() (err error) { data, err = c.Marshal(v.Interface()); return err })
	return data, err
}

// Read returns the value in data. The codec gets a copy, which it may keep or overwrite.
func (c Dynamic) Read(data []byte) (reflect.Value, error) {
	v := reflect.New(c.Type).Elem()
	return v, c.ReadInto(v, data)
}

// ReadInto is [Dynamic.Read] into an addressable value, which need not be zero.
func (c Dynamic) ReadInto(v reflect.Value, data []byte) error {
	return panics.Catch(func() error { return c.Unmarshal(bytes.Clone(data), v.Addr().Interface()) })
}

// ByValue returns c as it is when given a record itself. A method that needs a pointer may
// then go uncalled. MarshalValue must be set.
func (c Dynamic) ByValue() Dynamic {
	c.Marshal = func(pointer any) ([]byte, error) {
		return c.MarshalValue(new(reflect.ValueOf(pointer).Elem().Interface()))
	}
	return c
}

// IsStable reports whether the value that v points to gives the same bytes so many times more.
func (c Dynamic) IsStable(v reflect.Value, times int) bool {
	first, err := c.Write(v)
	for ; times > 0 && err == nil; times-- {
		if again, err := c.Write(v); err == nil && !bytes.Equal(first, again) {
			return false
		}
	}
	return true
}

// Root returns the place of a whole record in c's documents, whose keys may come from the given tags.
func (c Dynamic) Root(tags ...string) *wireformat.Place {
	return wireformat.Root(c.Model, c.Type, tags)
}
