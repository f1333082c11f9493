// Package reuse makes the encoders of the :reuse variants, for libraries that write to an io.Writer.
package reuse

import (
	"bytes"
	"io"
)

// Buffer returns an encoder whose bytes last until its next call.
func Buffer[T any](write func(buf *bytes.Buffer, v *T) error) func(v *T) ([]byte, error) {
	var buf bytes.Buffer
	return func(v *T) ([]byte, error) {
		buf.Reset()
		err := write(&buf, v)
		return buf.Bytes(), err
	}
}

// Lines is [Buffer] for an encoder that is like encoding/json's, which ends each value with a newline.
func Lines[T any, E interface{ Encode(v any) error }](newEncoder func(io.Writer) E) func(v *T) ([]byte, error) {
	var buf bytes.Buffer
	enc := newEncoder(&buf)
	return func(v *T) ([]byte, error) {
		buf.Reset()
		err := enc.Encode(v)
		return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
	}
}
