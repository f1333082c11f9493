package streams

import (
	"bytes"
	"fmt"
	"io"

	"serbench/worker/check/compat"
	"serbench/worker/codec"
	"serbench/worker/finding"
	"serbench/worker/panics"
	"serbench/worker/wireformat"
)

// A failingWriter stands for a connection that has closed.
type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, ConnectionError{} }

// encoder writes several values to one stream, and one to a writer that fails.
func (k *checker) encoder() {
	valid := k.valid()
	writeAll := func(c codec.Dynamic, w io.Writer) error {
		return panics.Catch(func() (err error) {
			enc := c.API.NewEncoder(w)
			for i := 0; i < len(valid) && err == nil; i++ {
				err = enc.Encode(valid[i].Value.Interface())
			}
			return err
		})
	}
	var want, got bytes.Buffer
	if wantErr, gotErr := writeAll(k.baseline, &want), writeAll(k.other, &got); wantErr != nil || gotErr != nil {
		k.add("an Encoder", "", compat.Readings(nil, finding.Writing, compat.Reading{Err: wantErr}, compat.Reading{Err: gotErr})...)
		return
	}
	// Readers of JSON Lines depend on the newline after each value.
	lines := func(b bytes.Buffer) string { return fmt.Sprint(bytes.Count(b.Bytes(), []byte("\n")), " lines") }
	if k.baseline.Syntax == wireformat.JSON && lines(want) != lines(got) {
		k.add("an Encoder", "", finding.Finding{Kind: finding.Silent, Step: finding.Writing, Cause: finding.Formatting, Example: finding.Example{Was: lines(want), Got: lines(got)}})
	}

	switch wantErr, gotErr := writeAll(k.baseline, failingWriter{}), writeAll(k.other, failingWriter{}); {
	case wantErr == nil:
	case gotErr == nil:
		k.add("a writer that fails", "", finding.Finding{Kind: finding.Silent, Step: finding.Writing, Cause: finding.Accepted, Example: finding.Example{Was: "an error", Got: "no error"}})
	default:
		k.add("a writer that fails", "", compat.Errors(finding.Writing, wantErr, gotErr, true)...)
	}
}
