// Package jsonv2safe adapts go-json-experiment/json with the options that keep nil
// apart from empty, and that take durations and omitempty as encoding/json does, and that
// round no number in an any.
package jsonv2safe

import (
	"bytes"
	stdjson "encoding/json"
	"errors"

	"serbench/support/adapter/reuse"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

var options = json.JoinOptions(
	json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true),
	jsonv1.FormatDurationAsNano(true), jsonv1.OmitEmptyWithLegacySemantics(true),
	json.WithUnmarshalers(json.UnmarshalFromFunc(keepNumber)),
)

// keepNumber makes a number in an any a json.Number.
func keepNumber(dec *jsontext.Decoder, v *any) error {
	if dec.PeekKind() != '0' {
		return errors.ErrUnsupported // which leaves it to the library
	}
	number, err := dec.ReadValue()
	*v = stdjson.Number(number)
	return err
}

// Marshal encodes v.
func Marshal[T any](v *T) ([]byte, error) { return json.Marshal(v, options) }

// Unmarshal decodes data into v.
func Unmarshal[T any](data []byte, v *T) error { return json.Unmarshal(data, v, options) }

// Reuse returns an encoder whose bytes last until its next call.
func Reuse[T any]() func(v *T) ([]byte, error) {
	return reuse.Buffer(func(buf *bytes.Buffer, v *T) error { return json.MarshalWrite(buf, v, options) })
}
