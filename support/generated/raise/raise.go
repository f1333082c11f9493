// Package raise carries errors as panics through a library's callbacks that can't
// return them, as encoding/json does inside itself.
package raise

import "fmt"

// Check abandons the encoding or decoding if err isn't nil.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Must is [Check] for a call that also has a result.
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// Recover turns what [Check] or a library raised into an error. Defer it.
func Recover(err *error) {
	switch p := recover().(type) {
	case nil:
	case error:
		*err = p
	default:
		*err = fmt.Errorf("%v", p)
	}
}
