package datum

import (
	"bytes"
	"testing"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
)

func TestAFileMayNotBringValuesOfNoBytes(t *testing.T) {
	record := func(name, field string) *avro.Schema {
		return avro.MustParse(`{"type":"record","name":"` + name + `","fields":[{"name":"A","type":` + field + `}]}`)
	}
	const empty = `{"type":"record","name":"E","fields":[ ]}`
	for _, c := range []struct {
		file, own *avro.Schema
		opens     bool
	}{
		{record("Renamed", `["null","int"]`), record("T", `["null","long"]`), true},
		{record("T", empty), record("T", empty), true},
		{record("T", empty), record("T", `"long"`), false},
		{record("T", `{"type":"null"}`), record("T", `"long"`), false},
	} {
		var file bytes.Buffer
		w, err := ocf.NewWriter(&file, c.file)
		if err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		if _, err := OpenFile(&file, c.own); (err == nil) != c.opens {
			t.Errorf("%s: got %v", c.file.Canonical(), err)
		}
	}
}

func TestUniformBlocksStillRead(t *testing.T) {
	schema := avro.MustParse(`"bytes"`)
	for _, compression := range []string{"zstd", "gzip", "snappy"} {
		var file bytes.Buffer
		w, err := NewFile(&file, schema, compression)
		if err != nil || w.Encode(make([]byte, 70<<20)) != nil || w.Close() != nil {
			t.Fatal(err)
		}
		var back []byte
		r, err := OpenFile(&file, schema)
		if err == nil {
			err = r.Decode(&back)
		}
		if err != nil || len(back) != 70<<20 {
			t.Errorf("%s: %d bytes, %v", compression, len(back), err)
		}
	}
}
