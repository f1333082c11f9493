package sample_test

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"serbench/internal/input/sample"
	"serbench/internal/schema"
)

func TestMessagesAsTheyAreSaved(t *testing.T) {
	const one = "\x0a\x03abc\x10\x07"
	// Its length is a brace, and its tag a newline.
	braced := "{\x0a\x79" + strings.Repeat("a", 0x79)
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write([]byte("\x07" + one))
	_ = w.Close()
	for _, c := range []struct {
		name, data string
		records    int
		isBinary   bool
		fault      string
	}{
		{"a.bin", "\x07" + one + "\x00\x07" + one, 3, true, ""},
		{"a.pb", one, 1, true, ""},
		{"a.pb", braced, 1, true, ""},
		{"a.gz", zipped.String(), 1, true, ""},
		{"a", "\ufeff{\"id\": 1}\r\n\r\n{}\r\n", 2, false, ""},
		{"a.txt", "[\n {\"id\": 1}\n]", 1, false, ""},
		{"a.bin", "\x07" + one + "\x07" + one[:4], 0, true, "message 2 is cut short"},
		{"a.txtpb", "id: 1\n", 0, true, "protojson, or binary"},
		{"a.bin", "", 0, true, "empty"},
	} {
		o := sample.Options{Count: 10, Bytes: 1 << 20, Target: &schema.Type{Kind: schema.Struct, Message: new(schema.Message)}}
		s, err := sample.Read(t.Context(), c.name, strings.NewReader(c.data), o)
		if c.fault != "" && err != nil && strings.Contains(err.Error(), c.fault) {
			continue
		}
		if err != nil || s.Total != c.records || s.IsBinary != c.isBinary {
			t.Errorf("%s with %q: %+v, %v", c.name, c.data, s, err)
		}
	}
}
