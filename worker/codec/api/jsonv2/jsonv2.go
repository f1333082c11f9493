// Package jsonv2 has the API of go-json-experiment/json, whose streams are in its package jsontext.
package jsonv2

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"serbench/worker/codec"
)

// API returns it.
func API() codec.API {
	return codec.NewAPI(
		func(v any) ([]byte, error) { return json.Marshal(v) },
		func(data []byte, v any) error { return json.Unmarshal(data, v) },
		func(w io.Writer) *encoder { return &encoder{w: w} },
		func(r io.Reader) *decoder { return &decoder{in: jsontext.NewDecoder(r)} },
	)
}

type encoder struct {
	w       io.Writer
	options []json.Options
}

func (e *encoder) Encode(v any) error {
	return json.MarshalEncode(jsontext.NewEncoder(e.w, e.options...), v)
}

func (e *encoder) SetEscapeHTML(on bool) { e.options = append(e.options, jsontext.EscapeForHTML(on)) }

func (e *encoder) SetIndent(prefix, indent string) {
	e.options = append(e.options, jsontext.WithIndentPrefix(prefix), jsontext.WithIndent(indent))
}

type decoder struct {
	in      *jsontext.Decoder
	options []json.Options
}

func (d *decoder) Decode(v any) error { return json.UnmarshalDecode(d.in, v, d.options...) }

func (d *decoder) DisallowUnknownFields() {
	d.options = append(d.options, json.RejectUnknownMembers(true))
}
