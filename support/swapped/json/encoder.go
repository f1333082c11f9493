package json

import (
	"bytes"
	"encoding/json"
	"io"
)

// An Encoder is like a [json.Encoder].
type Encoder struct {
	w              io.Writer
	err            error // of the writer, which is final
	prefix, indent string
	standard       *json.Encoder
}

// NewEncoder is [json.NewEncoder].
func NewEncoder(w io.Writer) *Encoder { return &Encoder{w: w} }

// SetEscapeHTML is [json.Encoder.SetEscapeHTML]. With false, a json.Encoder takes over the rest of the stream.
func (e *Encoder) SetEscapeHTML(on bool) {
	if e.standard == nil && !on {
		e.standard = json.NewEncoder(e.w)
	}
	if e.standard != nil {
		e.standard.SetEscapeHTML(on)
	}
}

// SetIndent is [json.Encoder.SetIndent].
func (e *Encoder) SetIndent(prefix, indent string) { e.prefix, e.indent = prefix, indent }

// Encode is [json.Encoder.Encode].
func (e *Encoder) Encode(v any) error {
	if e.err != nil {
		return e.err
	}
	if e.standard != nil {
		e.standard.SetIndent(e.prefix, e.indent)
		return e.standard.Encode(v)
	}
	data, err := Marshal(v)
	if err == nil && (e.prefix != "" || e.indent != "") {
		data, err = indented(data, e.prefix, e.indent)
	}
	if err != nil {
		return err
	}
	_, e.err = e.w.Write(append(data, '\n'))
	return e.err
}

func indented(data []byte, prefix, indent string) ([]byte, error) {
	var out bytes.Buffer
	if err := json.Indent(&out, data, prefix, indent); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}
