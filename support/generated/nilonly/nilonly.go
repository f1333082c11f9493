// Package nilonly carries an interface with methods for as long as it is nil. A schema can't
// say which type to read any other value back into.
package nilonly

import (
	"errors"
	"fmt"
)

// Marshal returns no bytes, or an error if v is set. where names the fields of v's type.
func Marshal(v any, where string) ([]byte, error) {
	if v != nil {
		return nil, fmt.Errorf("%s: an interface with methods holds a %T, and generated code can carry only nil there: %w", where, v, errors.ErrUnsupported)
	}
	return nil, nil
}

// MarshalJSON is [Marshal] for JSON.
func MarshalJSON(v any, where string) ([]byte, error) {
	_, err := Marshal(v, where)
	return []byte("null"), err
}

// Unmarshal undoes [Marshal] and [MarshalJSON].
func Unmarshal[T any](data []byte, v *T, where string) error {
	if len(data) > 0 && string(data) != "null" {
		return errors.New(where + ": a value cannot be read into an interface with methods")
	}
	var zero T
	*v = zero
	return nil
}
