package sample

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"regexp"
	"slices"
	"unicode/utf8"
)

// MaxStoredBytes is the limit on a file of stored values, which a worker holds in memory.
const MaxStoredBytes = 1_000_000_000

// Stored says what to do with a file that is neither JSON nor CSV. With its zero value, that is an error.
type Stored struct {
	Path        string // where to copy it, decompressed, for the baseline to read
	HasBaseline bool   // the user has named one
	IsOwn       bool   // it is their own, and so may write text such as XML
}

// isStored reports whether a file is for the baseline to read. A name or a flag that says JSON or CSV settles that.
func isStored(name string, in *bufio.Reader, o Options) bool {
	head, _ := in.Peek(in.Size()) // a failure recurs
	hasFlags := o.Encoding != "" || o.Records != "" || o.Table.Header != 0 || o.Table.Separator != 0 || o.Table.Nulls != nil || o.Table.Decimal != ""
	if o.Stored.Path == "" || hasFlags || isTextFile(name, head) {
		return false
	}
	// A length below 128 is one byte, which may look like a letter.
	isPrefixed := len(head) > 1 && head[1] == '{' && !opensJSON.Match(bytes.TrimSpace(head))
	// A table's cells may hold anything, but its header is plain text.
	if header, _, _ := bytes.Cut(head, []byte("\n")); !isPrefixed && utf8.Valid(header) && !hasControls(header) && opensTable.Match(header) {
		return false
	}
	if hasControls(head) {
		return true
	}
	if len(head) == in.Size() { // it may end within a character
		head = bytes.TrimRightFunc(head, func(r rune) bool { return r == utf8.RuneError })
	}
	isOtherText := !opensJSON.Match(bytes.TrimSpace(head)) && !opensTable.Match(head)
	return isPrefixed || o.Stored.HasBaseline && !utf8.Valid(head) || o.Stored.IsOwn && isOtherText
}

// opensTable matches text that is not markup, and has a separator in its first lines.
var opensTable = regexp.MustCompile(`^\s*[^<\s](?:.*\n){0,5}.*[,;\t|]`)

// isTextFile reports whether a file says so by its name or its byte-order mark, or is empty.
func isTextFile(name string, head []byte) bool {
	return slices.Contains(slices.Concat(jsonExtensions(), csvExtensions()), extension(name)) || len(head) == 0 ||
		slices.ContainsFunc([]string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}, func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) })
}

func hasControls(head []byte) bool {
	return bytes.ContainsFunc(head, func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' })
}

func copyStored(src *source, in io.Reader, o Options) (*Sample, error) {
	f, err := os.OpenFile(o.Stored.Path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	n, err := io.Copy(f, io.LimitReader(in, MaxStoredBytes+1))
	if err = errors.Join(err, f.Close()); err != nil {
		return nil, src.fault(0, "%v", err)
	}
	if n > MaxStoredBytes {
		return nil, src.fault(0, "a file of stored values may have up to %d GB; give its start, as from head -c 500M", MaxStoredBytes/1_000_000_000)
	}
	return &Sample{IsStored: true, Compression: src.compression, Type: o.Target}, nil
}
