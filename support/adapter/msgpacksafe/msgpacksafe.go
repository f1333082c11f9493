// Package msgpacksafe adapts vmihailenco/msgpack at its defaults, with a reader that keeps it out of
// the content of an extension.
package msgpacksafe

import (
	"io"

	"github.com/vmihailenco/msgpack/v5"

	plain "serbench/support/adapter/msgpack"
	"serbench/support/frame"
	"serbench/support/guard/msgpackguard"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return msgpack.Marshal(v) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error {
	dec := msgpack.GetDecoder()
	defer msgpack.PutDecoder(dec)
	dec.Reset(msgpackguard.NewReader(data))
	if newer, ok := any(dec).(interface{ UsePreallocateValues(bool) }); ok {
		newer.UsePreallocateValues(true) // as msgpack.Unmarshal does since v5.4.0
	}
	return dec.Decode(v)
}

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) { return plain.Reuse[T]() }

// Write writes records as one value after another.
func Write[T any](w io.Writer, records []T) error {
	return frame.Encode(records, msgpack.NewEncoder(w).Encode)
}

// Read appends to records those that [Write] wrote.
func Read[T any](r io.Reader, records []T) ([]T, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	in := msgpackguard.NewReader(data)
	return frame.DecodeWhile(in.Len, records, msgpack.NewDecoder(in).Decode)
}
