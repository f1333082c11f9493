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
	keepsHTML      bool
	prefix, indent string
}

// NewEncoder is [json.NewEncoder].
func NewEncoder(w io.Writer) *Encoder { return &Encoder{w: w} }

// SetEscapeHTML is [json.Encoder.SetEscapeHTML]. With false, encoding/json does the encoding.
func (e *Encoder) SetEscapeHTML(on bool) { e.keepsHTML = !on }

// SetIndent is [json.Encoder.SetIndent]. With an indent, encoding/json does the encoding.
func (e *Encoder) SetIndent(prefix, indent string) { e.prefix, e.indent = prefix, indent }

// Encode is [json.Encoder.Encode].
func (e *Encoder) Encode(v any) error {
	if e.err != nil {
		return e.err
	}
	line, err := e.line(v)
	if err != nil {
		return err
	}
	_, e.err = e.w.Write(line)
	return e.err
}

func (e *Encoder) line(v any) ([]byte, error) {
	if !e.keepsHTML && e.prefix == "" && e.indent == "" {
		data, err := Marshal(v)
		return append(data, '\n'), err
	}
	var out bytes.Buffer
	standard := json.NewEncoder(&out)
	standard.SetEscapeHTML(!e.keepsHTML)
	standard.SetIndent(e.prefix, e.indent)
	err := standard.Encode(v)
	return out.Bytes(), err
}
