// Package panics contains a panic in a library or in the user's code, so that it fails one codec and
// not the whole run. The error keeps its origin, because a panic is a worse finding than an error.
package panics

import (
	"errors"
	"fmt"
)

// Err is in the error that [Catch] makes of a panic.
var Err = errors.New("panic")

// Catch runs f, and turns a panic into an error.
func Catch(f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%w: %v", Err, p)
		}
	}()
	return f()
}
