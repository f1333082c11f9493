// Package cborunlimited adapts fxamacker/cbor at its defaults, but for the limits that would
// make it refuse large values which it wrote itself.
package cborunlimited

import (
	"io"
	"math"

	"github.com/fxamacker/cbor/v2"

	plain "serbench/support/adapter/cbor"
	"serbench/support/frame"
)

var mode = func() cbor.DecMode {
	options := cbor.DecOptions{MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32, MaxNestedLevels: 2000}
	mode, err := options.DecMode()
	if err != nil { // before v2.5.0, this is the most that the library allows
		options.MaxNestedLevels = 256
		mode, _ = options.DecMode()
	}
	return mode
}()

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return cbor.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return mode.Unmarshal(data, v) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) { return plain.Reuse[T]() }

// Write writes records as a CBOR sequence.
func Write[T any](w io.Writer, records []T) error {
	return frame.Encode(records, cbor.NewEncoder(w).Encode)
}

// Read appends to records those that [Write] wrote.
func Read[T any](r io.Reader, records []T) ([]T, error) {
	return frame.Decode(records, mode.NewDecoder(r).Decode)
}
