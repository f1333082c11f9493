package sample

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// headBytes is how much of a file is looked at to learn its layout.
const headBytes = 1 << 20

// A source is the text of a file. It remembers what has been read since the last
// call of release, so that it can give the line of a fault and bound a record.
type source struct {
	ctx   context.Context
	name  string
	text  io.Reader
	close func()
	head  string // the start of the text
	whole bool   // whether head is all of it
	err   error  // the failure of text, if any

	compression string // of the file, if any

	pending      []byte
	offset       int64 // of pending[0]
	line, column int   // of pending[0], from 1
}

// openText starts on the bytes of raw, which are in the encoding with the given label.
func (s *source) openText(raw io.Reader, label string) error {
	var decoder transform.Transformer = transform.Nop
	if label != "" {
		enc, err := htmlindex.Get(label)
		if err != nil {
			return fmt.Errorf("unknown -encoding %q; try windows-1252, shift_jis or utf-16le", label)
		}
		if enc != unicode.UTF8 { // whose decoder would replace bad bytes
			decoder = enc.NewDecoder()
		}
	}
	text := transform.NewReader(raw, unicode.BOMOverride(decoder))

	head, err := io.ReadAll(io.LimitReader(text, headBytes))
	s.head, s.whole = string(head), err == nil && len(head) < headBytes
	if start := head[:min(len(head), 1000)]; bytes.Count(start, []byte{0}) > 1+len(start)/200 {
		return s.fault(1, "this is a binary file, not JSON or CSV; if it is UTF-16 text, add -encoding utf-16le")
	}
	// A failure recurs when text is read on from here.
	s.text = transform.NewReader(io.MultiReader(bytes.NewReader(head), text), encoding.UTF8Validator)
	return nil
}

func (s *source) decompress(r *bufio.Reader) (io.Reader, error) {
	switch magic, _ := r.Peek(4); {
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		s.compression = "gzip"
		return gzip.NewReader(r)
	case bytes.Equal(magic, []byte{0x28, 0xb5, 0x2f, 0xfd}):
		s.compression = "zstd"
		d, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
		if err == nil {
			s.close = d.Close
		}
		return d, err
	}
	return r, nil
}

var errRecordSize = fmt.Errorf("a record is larger than the limit of %d MB", MaxRecordBytes/1_000_000)

// readAhead bounds a Read, so that what is pending is little more than a record.
const readAhead = 64 << 10

func (s *source) Read(p []byte) (n int, err error) {
	if len(s.pending) > MaxRecordBytes+readAhead {
		s.err = errRecordSize
	}
	if s.err = cmp.Or(s.err, s.ctx.Err()); s.err != nil {
		return 0, s.err
	}
	n, err = s.text.Read(p[:min(len(p), readAhead)])
	s.pending = append(s.pending, p[:n]...)
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = err
	}
	return n, err
}

// release forgets the text before offset, and returns it.
func (s *source) release(offset int64) []byte {
	done := s.pending[:min(max(offset-s.offset, 0), int64(len(s.pending)))]
	rest := done
	if i := bytes.LastIndexByte(done, '\n'); i >= 0 {
		s.line, s.column, rest = s.line+bytes.Count(done, []byte("\n")), 1, done[i+1:]
	}
	s.column += utf8.RuneCount(rest)
	s.pending, s.offset = s.pending[len(done):], s.offset+int64(len(done))
	return done
}

func (s *source) fault(line int, format string, args ...any) *Error {
	return &Error{File: s.name, Line: line, Reason: fmt.Sprintf(format, args...)}
}

// failure explains why the text could not be read, or returns nil if it could.
func (s *source) failure() error {
	switch {
	case s.err == nil, s.ctx.Err() != nil:
		return s.ctx.Err()
	case errors.Is(s.err, errRecordSize):
		return s.fault(s.line, "%v", s.err)
	}
	s.release(s.offset + int64(len(s.pending)))
	switch {
	case errors.Is(s.err, encoding.ErrInvalidUTF8):
		return s.fault(s.line, "this is not UTF-8 text; name its encoding with -encoding, as in -encoding windows-1252")
	case errors.Is(s.err, io.ErrUnexpectedEOF):
		return s.fault(s.line, "the compressed file is truncated")
	}
	return s.fault(s.line, "%v", s.err)
}
