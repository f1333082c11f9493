package msgpackguard

import (
	"bytes"
	"errors"
)

// ErrExtension is the error of a [Reader] whose decoder has gone into an extension.
var ErrExtension = errors.New("an extension stands where a map is expected")

// A Reader keeps vmihailenco/msgpack to the values that [Check] has seen. Where that library expects
// a map and finds an extension, it skips the header and decodes the content, which can be anything.
// It reads the first byte of every value with ReadByte, and an extension's content with Read.
type Reader struct {
	bytes.Reader
	data    []byte
	value   int // where the next one starts
	content int // of the last extension
}

// NewReader returns a Reader of data.
func NewReader(data []byte) *Reader {
	r := &Reader{data: data, content: -1}
	r.Reset(data)
	return r
}

// ReadByte refuses the first byte of an extension's content, if that starts a map.
func (r *Reader) ReadByte() (byte, error) {
	at := len(r.data) - r.Len()
	if at == r.content && at < len(r.data) && startsMap(r.data[at]) {
		return 0, ErrExtension
	}
	for r.value <= at && r.value < len(r.data) {
		t, err := Next(r.data, r.value)
		if err != nil {
			return 0, err
		}
		if r.value = t.End; t.IsExtension {
			r.content = t.Content
		}
	}
	return r.Reader.ReadByte()
}

func startsMap(c byte) bool { return 0x80 <= c && c <= 0x8f || c == 0xde || c == 0xdf || c == 0xc0 }
