package datum

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"
	"testing"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"serbench/support/guard"
	"serbench/support/guard/memory"
	"serbench/worker/check/hostile"
)

func open(file *bytes.Buffer, own *avro.Schema) (*File, error) {
	return OpenFile(file, own, memory.NewScale(reflect.TypeFor[[]byte]()).File, memory.Allowance)
}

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
		if _, err := open(&file, c.own); (err == nil) != c.opens {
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
		r, err := open(&file, schema)
		if err == nil {
			err = r.Decode(&back)
		}
		if err != nil || len(back) != 70<<20 {
			t.Errorf("%s: %d bytes, %v", compression, len(back), err)
		}
	}
}

func TestAnArrayInManyBlocksIsReadInLinearMemory(t *testing.T) {
	const n = 50_000
	schema := avro.MustParse(`{"type":"array","items":{"type":"array","items":"long"}}`)
	// Each block has one list: first one of two blocks, of which the second gives its size, and then empty ones.
	data := append([]byte{2, 2, 14, 1, 2, 16, 0}, append(bytes.Repeat([]byte{2, 0}, n-1), 0)...)
	var got [][]int64
	var err error
	allocated := hostile.Allocated(func() { err = Decode(schema, data, &got) })
	if err != nil || len(got) != n || !slices.Equal(got[0], []int64{7, 8}) || allocated > 20e6 {
		t.Errorf("%d lists in %d MB: %v", len(got), allocated/1e6, err)
	}
}

func TestNestedFalseLengthsAreRefusedBeforeTheyAreAllocated(t *testing.T) {
	schema := avro.MustParse(`{"type":"record","name":"N","fields":[{"name":"Replies","type":{"type":"array","items":"N"}}]}`)
	type node struct{ Replies []node }
	data := append(bytes.Repeat(binary.AppendVarint(nil, 900_000), 300), make([]byte, 1_000_000)...)
	var err error
	if allocated := hostile.Allocated(func() { err = Decode(schema, data, new(node)) }); err == nil || allocated > 20e6 {
		t.Errorf("%d MB: %v", allocated/1e6, err)
	}
}

// FuzzAvro reads files, which bring their own schema, and single values.
func FuzzAvro(f *testing.F) {
	type node struct {
		Counts  map[string]int64
		Next    *node
		Replies []node
	}
	schema := avro.MustParse(`{"type":"record","name":"N","fields":[{"name":"Counts","type":{"type":"map","values":"long"}},
		{"name":"Next","type":["null","N"]},{"name":"Replies","type":{"type":"array","items":"N"}}]}`)
	v := &node{map[string]int64{"k": 1}, &node{}, []node{{}, {}}}
	for _, compression := range []string{"none", "zstd", "gzip", "snappy"} {
		var file bytes.Buffer
		w, err := NewFile(&file, schema, compression)
		value, encodeErr := schema.Encode(v)
		if err != nil || encodeErr != nil || w.Encode(v) != nil || w.Close() != nil {
			f.Fatal(err, encodeErr)
		}
		f.Add(file.Bytes())
		f.Add(value)
	}
	scale := memory.NewScale(reflect.TypeFor[node]())
	f.Fuzz(func(t *testing.T, data []byte) {
		data = data[:min(len(data), 10_000)]
		allocated := hostile.Allocated(func() {
			var err error
			defer guard.Recover(&err)
			_ = Decode(schema, data, new(node))
			r, err := OpenFile(bytes.NewReader(data), schema, scale.File, memory.Allowance)
			for err == nil {
				err = r.Decode(new(node))
			}
		})
		if allocated > 256e6 {
			t.Fatalf("%d MB for %d bytes", allocated/1e6, len(data))
		}
	})
}
