package export

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"strconv"

	"serbench/internal/catalog"
	"serbench/internal/layout"
	"serbench/worker/protocol"
	"serbench/worker/unit"
	"serbench/worker/wireformat"
)

// This file takes over a folder whose manifest has no version. Such a folder kept no bytes
// of its own, only some fakes as JSON, and named its codec only in a comment.

const unversionedSamples = "testdata/samples.json"

var unversionedCodec = regexp.MustCompile(`are the fields that (\S+) was found not to keep`)

// isUnversioned reports whether the folder holds such an export.
func (f *folder) isUnversioned() bool { return f.last.Shapes != nil && f.last.Version == 0 }

// hadJSONKey returns a function that reports whether the type had a json key, at any depth.
// It returns nil unless the folder is unversioned.
func (f *folder) hadJSONKey() func(key string) bool {
	if !f.isUnversioned() {
		return nil
	}
	samples, _ := f.read(unversionedSamples) // without them, nothing is known
	return func(key string) bool { return bytes.Contains(samples, []byte(strconv.Quote(key)+":")) }
}

// takeOver returns what the new package has to read. If the type is as it was, the old codec
// can still write that. If not, the layout's rules have been applied, and JSON has the samples.
func (x *exporter) takeOver(ctx context.Context, c choice, l layout.Layout) (protocol.Proving, error) {
	var proving protocol.Proving
	if c.Entry.Format.Syntax == wireformat.JSON {
		proving.Samples, _ = x.folder.read(unversionedSamples) // they may have been removed
	}
	old := c.Entry
	test, _ := x.folder.read("codec_test.go")
	if m := unversionedCodec.FindSubmatch(test); m != nil {
		if e, ok := catalog.Find(x.runner.Catalog, unit.ParseCodec(string(m[1])).Wire()); ok {
			old = e
		}
	}
	if !l.Unchanged && (old.Codec.Wire() != c.Entry.Codec.Wire() || c.Compression != unit.None) {
		return proving, fmt.Errorf("%s was exported with %s, and the type has changed too; export with -codec %[2]s first, and then with %s", x.folder.Dir, old.Codec, c.row())
	}
	if !l.Unchanged {
		return proving, nil
	}

	writers := []catalog.Entry{old}
	if plain, ok := catalog.Find(x.runner.Catalog, old.Codec.Plain()); ok && old.WroteAsPlain && plain.Refusal(x.input.Type) == "" {
		writers = append(writers, plain)
	}
	for _, e := range writers {
		writer := choice{Entry: e, Compression: unit.None, InputCopied: true}
		if writer.row() == c.row() {
			continue
		}
		its, err := x.fit(e)
		if err != nil {
			return proving, err
		}
		_, proof, err := x.try(ctx, writer, its, protocol.Proving{})
		if err != nil {
			return proving, err
		}
		proving.Earlier = append(proving.Earlier, proof.New)
	}
	return proving, nil
}
