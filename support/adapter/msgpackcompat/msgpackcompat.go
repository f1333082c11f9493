// Package msgpackcompat adapts vmihailenco/msgpack so that it reads json tags, where a field
// has no msgpack tag.
package msgpackcompat

import (
	"bytes"
	"io"

	"github.com/vmihailenco/msgpack/v5"

	"serbench/support/frame"
	"serbench/support/guard/msgpackguard"
)

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) {
	var buf bytes.Buffer
	enc := msgpack.GetEncoder()
	defer msgpack.PutEncoder(enc)
	enc.Reset(&buf)
	enc.SetCustomStructTag("json")
	err := enc.Encode(v)
	return buf.Bytes(), err
}

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error {
	dec := msgpack.GetDecoder()
	defer msgpack.PutDecoder(dec)
	dec.Reset(msgpackguard.NewReader(data))
	if newer, ok := any(dec).(interface{ UsePreallocateValues(bool) }); ok {
		newer.UsePreallocateValues(true) // as msgpack.Unmarshal does since v5.4.0
	}
	dec.SetCustomStructTag("json")
	return dec.Decode(v)
}

// Write writes records as one value after another.
func Write[T any](w io.Writer, records []T) error {
	enc := msgpack.NewEncoder(w)
	enc.SetCustomStructTag("json")
	return frame.Encode(records, enc.Encode)
}

// Read appends to records those that [Write] wrote.
func Read[T any](r io.Reader, records []T) ([]T, error) {
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	in := msgpackguard.NewReader(data)
	dec := msgpack.NewDecoder(in)
	dec.SetCustomStructTag("json")
	return frame.DecodeWhile(in.Len, records, dec.Decode)
}
