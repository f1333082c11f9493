// Package cborsorted adapts fxamacker/cbor with the options of cborsafe, and the keys of
// maps sorted.
package cborsorted

import (
	"io"

	"github.com/fxamacker/cbor/v2"

	"serbench/support/adapter/cborsafe"
	"serbench/support/frame"
)

// The options are constants, and valid.
var enc, _ = cbor.EncOptions{Sort: cbor.SortCoreDeterministic, Time: cbor.TimeRFC3339Nano, TimeTag: cbor.EncTagRequired}.EncMode()

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return enc.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return cborsafe.Unmarshal(data, v) }

// Write writes records as a CBOR sequence.
func Write[T any](w io.Writer, records []T) error {
	return frame.Encode(records, enc.NewEncoder(w).Encode)
}

// Read appends to records those that [Write] wrote.
func Read[T any](r io.Reader, records []T) ([]T, error) { return cborsafe.Read(r, records) }
