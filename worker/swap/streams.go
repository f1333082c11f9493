package swap

import (
	"bytes"
	"encoding/json"
	"io"

	"serbench/worker/codec"
)

// An Encoder stands for json.Encoder.
type Encoder struct {
	encoder
	observer *observer
}

type encoder interface {
	codec.Encoder
	SetEscapeHTML(on bool)
	SetIndent(prefix, indent string)
}

// NewEncoder stands for json.NewEncoder.
func (b *Board) NewEncoder(w io.Writer) *Encoder {
	if backend := b.current.Load(); backend != nil && backend.NewEncoder != nil {
		return &Encoder{encoder: backend.NewEncoder(w).(encoder)}
	}
	return &Encoder{json.NewEncoder(w), b.observer}
}

// Encode writes v.
func (e *Encoder) Encode(v any) error {
	e.observer.writing(v)
	return e.encoder.Encode(v)
}

// A Decoder stands for json.Decoder.
type Decoder struct {
	decoder
	observer *observer
	// unread holds the input from an offset on, if there is an observer.
	unread *bytes.Buffer
	offset int64
}

type decoder interface {
	codec.Decoder
	UseNumber()
	DisallowUnknownFields()
	Buffered() io.Reader
	InputOffset() int64
	More() bool
	Token() (json.Token, error)
}

// NewDecoder stands for json.NewDecoder.
func (b *Board) NewDecoder(r io.Reader) *Decoder {
	if backend := b.current.Load(); backend != nil && backend.NewDecoder != nil {
		return &Decoder{decoder: backend.NewDecoder(r).(decoder)}
	}
	if b.observer == nil {
		return &Decoder{decoder: json.NewDecoder(r)}
	}
	unread := new(bytes.Buffer)
	return &Decoder{decoder: json.NewDecoder(io.TeeReader(r, unread)), observer: b.observer, unread: unread}
}

// Decode reads the next value into v.
func (d *Decoder) Decode(v any) error {
	if d.observer == nil {
		return d.decoder.Decode(v)
	}
	from, before := d.InputOffset(), cloned(v)
	err := d.decoder.Decode(v)
	d.unread.Next(int(from - d.offset))
	d.offset = d.InputOffset()
	// Inside a list or an object that is read by tokens, the separator comes with the value.
	if data := bytes.TrimLeft(d.unread.Next(int(d.offset-from)), ",: \t\r\n"); len(data) > 0 {
		d.observer.reading(data, before)
	}
	return err
}
