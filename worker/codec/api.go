package codec

import (
	"bytes"
	"io"

	"serbench/worker/wireformat"
)

// An API is a library as a program calls it, on values of any type and on streams. The packages below
// folder api have one for each library that needs no generated code.
type API struct {
	Marshal   func(v any) ([]byte, error)
	Unmarshal func(data []byte, v any) error
	// These are nil if the library has no such types.
	NewEncoder func(w io.Writer) Encoder
	NewDecoder func(r io.Reader) Decoder
}

// An Encoder writes one value after another. It may have encoding/json's methods for options too.
type Encoder interface{ Encode(v any) error }

// A Decoder reads one value after another, and returns io.EOF after the last.
type Decoder interface{ Decode(v any) error }

// NewAPI returns the API of a library whose functions are shaped like those of encoding/json.
func NewAPI[E Encoder, D Decoder](
	marshal func(any) ([]byte, error), unmarshal func([]byte, any) error, newEncoder func(io.Writer) E, newDecoder func(io.Reader) D,
) API {
	return API{
		Marshal: marshal, Unmarshal: unmarshal,
		NewEncoder: func(w io.Writer) Encoder { return newEncoder(w) },
		NewDecoder: func(r io.Reader) Decoder { return newDecoder(r) },
	}
}

// StreamAPI returns the API of a library that has only streams.
func StreamAPI[E Encoder, D Decoder](newEncoder func(io.Writer) E, newDecoder func(io.Reader) D) API {
	return NewAPI(nil, nil, newEncoder, newDecoder).ThroughStreams(func(Encoder) {}, func(Decoder) {})
}

// ThroughStreams returns an API whose Marshal and Unmarshal use a new Encoder or Decoder, with some options set.
func (a API) ThroughStreams(encoding func(Encoder), decoding func(Decoder)) API {
	a.Marshal = func(v any) ([]byte, error) {
		var out bytes.Buffer
		enc := a.NewEncoder(&out)
		encoding(enc)
		err := enc.Encode(v)
		return out.Bytes(), err
	}
	a.Unmarshal = func(data []byte, v any) error {
		dec := a.NewDecoder(bytes.NewReader(data))
		decoding(dec)
		return dec.Decode(v)
	}
	return a
}

// Using returns c with the functions of an API.
func (c Dynamic) Using(a API) Dynamic {
	c.API, c.Marshal, c.Unmarshal, c.MarshalValue = a, a.Marshal, a.Unmarshal, nil
	if c.Syntax == wireformat.JSON {
		c.MarshalValue = func(v *any) ([]byte, error) { return a.Marshal(*v) }
	}
	return c
}
