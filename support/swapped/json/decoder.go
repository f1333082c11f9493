package json

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
)

// A Decoder is like a [json.Decoder].
//
// Libraries differ on streams that are cut or damaged, and some report those as a normal end. So the library
// only gets whole objects and arrays. At anything else, and for any option, a json.Decoder takes over the
// rest of the stream.
type Decoder struct {
	in       input
	offset   int64 // of the bytes that the library has decoded
	standard *json.Decoder
}

// An input is a reader, and what has been read from it but not used.
type input struct {
	r      io.Reader
	unused []byte
	err    error
}

func (in *input) Read(p []byte) (n int, err error) {
	if len(in.unused) > 0 {
		n = copy(p, in.unused)
		in.unused = in.unused[n:]
		return n, nil
	}
	if err, in.err = in.err, nil; err != nil {
		return 0, err
	}
	return in.r.Read(p)
}

// fill reads more into unused.
func (in *input) fill() {
	const leastRoom = 512
	if cap(in.unused)-len(in.unused) < leastRoom {
		in.unused = append(make([]byte, 0, 2*cap(in.unused)+leastRoom), in.unused...)
	}
	n, err := in.r.Read(in.unused[len(in.unused):cap(in.unused)])
	in.unused, in.err = in.unused[:len(in.unused)+n], err
}

// next returns the bytes up to the end of the next object or array, or nil. It gives up at most mistakes in
// the syntax, so that it doesn't wait for more of a stream that is already invalid.
func (in *input) next() []byte {
	depth, inString, afterValue := 0, false, false
	for i := 0; ; i++ {
		for i >= len(in.unused) {
			if in.err != nil {
				return nil
			}
			in.fill()
		}
		switch c := in.unused[i]; {
		case inString:
			if c == '\\' {
				i++
			} else if c < ' ' {
				return nil
			}
			inString = c != '"'
		case c == ' ' || c == '\n' || c == '\t' || c == '\r':
		case (c == '{' || c == '[') && !afterValue:
			depth++
		case depth == 0:
			return nil
		case c == '}' || c == ']':
			if depth, afterValue = depth-1, true; depth == 0 {
				return in.unused[:i+1]
			}
		case c == '"' && !afterValue:
			inString, afterValue = true, true
		case c == ',' || c == ':':
			afterValue = false
		case c >= '0' && c <= '9' || strings.IndexByte("truefalsn+-.E", c) >= 0:
			afterValue = true
		default:
			return nil
		}
	}
}

// NewDecoder is [json.NewDecoder].
func NewDecoder(r io.Reader) *Decoder { return &Decoder{in: input{r: r}} }

func (d *Decoder) handOver() *json.Decoder {
	if d.standard == nil {
		d.standard = json.NewDecoder(&d.in)
	}
	return d.standard
}

// Decode is [json.Decoder.Decode].
func (d *Decoder) Decode(v any) error {
	if isSwapped && d.standard == nil {
		if data := d.in.next(); data != nil {
			if err := Unmarshal(data, v); err == nil || json.Valid(data) {
				d.in.unused, d.offset = d.in.unused[len(data):], d.offset+int64(len(data))
				return err
			}
		}
	}
	before := d.handOver().InputOffset()
	err := d.standard.Decode(v)
	if syntax, ok := err.(*json.SyntaxError); ok && d.standard.InputOffset() == before { //nolint:errorlint // only the stream's own error
		moved := *syntax
		moved.Offset += d.offset
		return &moved
	}
	return err
}

// UseNumber is [json.Decoder.UseNumber].
func (d *Decoder) UseNumber() { d.handOver().UseNumber() }

// DisallowUnknownFields is [json.Decoder.DisallowUnknownFields].
func (d *Decoder) DisallowUnknownFields() { d.handOver().DisallowUnknownFields() }

// More is [json.Decoder.More].
func (d *Decoder) More() bool { return d.handOver().More() }

// Token is [json.Decoder.Token].
func (d *Decoder) Token() (json.Token, error) { return d.handOver().Token() }

// InputOffset is [json.Decoder.InputOffset].
func (d *Decoder) InputOffset() int64 {
	if d.standard == nil {
		return d.offset
	}
	return d.offset + d.standard.InputOffset()
}

// Buffered is [json.Decoder.Buffered].
func (d *Decoder) Buffered() io.Reader {
	if d.standard == nil {
		return bytes.NewReader(d.in.unused)
	}
	return io.MultiReader(d.standard.Buffered(), bytes.NewReader(d.in.unused))
}
