package stored

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"serbench/support/adapter/bson"
	"serbench/support/adapter/cbor"
	"serbench/support/adapter/gob"
	"serbench/support/adapter/json"
	"serbench/support/adapter/msgpack"
	"serbench/support/compress"
	"serbench/support/compress/lz4"
	"serbench/worker/codec"
	"serbench/worker/protocol"
	"serbench/worker/wireformat"
)

type item struct {
	ID   int
	Name string
}

type format struct {
	syntax wireformat.Syntax
	codec.Adapter[item]
}

func formats() map[string]format {
	of := func(syntax wireformat.Syntax, marshal func(*item) ([]byte, error), unmarshal func([]byte, *item) error) format {
		return format{syntax, codec.Adapter[item]{Message: codec.Codec[item]{Marshal: marshal, Unmarshal: unmarshal}}}
	}
	return map[string]format{
		"json":    of(wireformat.JSON, json.Marshal, json.Unmarshal),
		"msgpack": of(wireformat.MessagePack, msgpack.Marshal, msgpack.Unmarshal),
		"cbor":    of(wireformat.CBOR, cbor.Marshal, cbor.Unmarshal),
		"bson":    of(wireformat.BSON, bson.Marshal, bson.Unmarshal),
		"gob":     of("", gob.Marshal, gob.Unmarshal),
		"own":     of("", msgpack.Marshal, msgpack.Unmarshal), // which ignores what follows a value
	}
}

func examples(n int) (all []item) {
	for i := range n {
		all = append(all, item{i + 1, strings.Repeat("n", i*7%300)})
	}
	return all
}

func (f format) extract(t *testing.T, file []byte, count int, z func() compress.Compressor) ([]item, [][]byte, *protocol.Description, error) {
	t.Helper()
	x := protocol.Extraction{From: filepath.Join(t.TempDir(), "in"), To: filepath.Join(t.TempDir(), "out"), Kind: protocol.StoredFile, Syntax: f.syntax, Bytes: 1e6}
	if err := os.WriteFile(x.From, file, 0o600); err != nil {
		t.Fatal(err)
	}
	d, err := Extract(protocol.Job{Extraction: x, Input: protocol.Input{Count: count}}, f.Adapter, z)
	if err != nil {
		return nil, nil, nil, err
	}
	records, data, err := Load(x.To, f.Adapter)
	return records, data, d, err
}

func (f format) encode(records []item) (all [][]byte) {
	for _, r := range records {
		data, _ := f.Message.Marshal(&r)
		all = append(all, data)
	}
	return all
}

func TestEveryLayoutGivesTheStoredBytes(t *testing.T) {
	prefixes := map[string]func(file []byte, size int) []byte{
		"none":   func(file []byte, _ int) []byte { return file },
		"varint": func(file []byte, size int) []byte { return binary.AppendUvarint(file, uint64(size)) },
		"big":    func(file []byte, size int) []byte { return binary.BigEndian.AppendUint32(file, uint32(size)) },
		"little": func(file []byte, size int) []byte { return binary.LittleEndian.AppendUint32(file, uint32(size)) },
	}
	for name, f := range formats() {
		for prefix, add := range prefixes {
			for _, n := range []int{1, 2, 300} {
				for _, compressed := range []string{"nothing", "each value", "the file"} {
					want, pack, z := f.encode(examples(n)), lz4.New().Packer(), lz4.New
					var file []byte
					for _, data := range want {
						if compressed == "each value" {
							data, _ = pack(nil, data)
						}
						file = append(add(file, len(data)), data...)
					}
					switch compressed {
					case "the file":
						file, _ = pack(nil, file)
					case "nothing":
						z = nil
					}
					records, got, d, err := f.extract(t, file, 1000, z)
					if err != nil || !reflect.DeepEqual(got, want) || !slices.Equal(records, examples(n)) || d.Stored.Failed+d.Stored.Empty+d.Stored.Uncompressed+len(d.Stored.Misread) > 0 {
						t.Errorf("%d in %s, prefix %s, %s compressed: %d records, %+v, %v", n, name, prefix, compressed, len(records), d, err)
					}
				}
			}
		}
	}
}

func TestWholeFilesOfRecords(t *testing.T) {
	stream, list := formats()["gob"], formats()["msgpack"]
	stream.File.Read, list.Batch.Unmarshal = gob.Read, msgpack.Unmarshal
	var file bytes.Buffer
	if err := gob.Write(&file, examples(9)); err != nil {
		t.Fatal(err)
	}
	batch, _ := msgpack.Marshal(new(examples(9)))
	for f, data := range map[*format][]byte{&stream: file.Bytes(), &list: batch} {
		if got, _, d, err := f.extract(t, data, 100, nil); err != nil || !slices.Equal(got, examples(9)) {
			t.Errorf("got %v, %+v, %v", got, d, err)
		}
	}
}

func TestWhatCannotBeDecodedIsCounted(t *testing.T) {
	f := formats()["msgpack"]
	all := f.encode(examples(50))
	all[3] = []byte("\xa3odd")
	file := bytes.Join(all, nil)
	records, _, d, err := f.extract(t, file[:len(file)-2], 10, nil)
	if err != nil || len(records) != 10 || d.Stored.Total != 49 || d.Stored.Failed != 1 || d.Stored.Unread != len(all[49])-2 {
		t.Errorf("%d records, %+v, %v", len(records), d, err)
	}
	if _, _, _, err := formats()["cbor"].extract(t, file, 10, nil); err == nil || !strings.Contains(err.Error(), "-baseline") {
		t.Errorf("another format gives %v", err)
	}
}

func TestKeysThatTheBaselineDoesNotReadAreNamed(t *testing.T) {
	data, _ := msgpack.Marshal(&map[string]any{"ID": 1, "name": "a", "Retired": true, "Unset": 0})
	_, _, d, err := formats()["msgpack"].extract(t, data, 10, nil)
	if err != nil || fmt.Sprint(d.Stored.Misread, d.Stored.Ignored) != "[Name] [Retired]" {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestValuesThatLackTheCompressionAreCounted(t *testing.T) {
	f := formats()["msgpack"]
	var file []byte
	for i, data := range f.encode(examples(10)) {
		if i >= 3 {
			data, _ = lz4.New().Packer()(nil, data)
		}
		file = Append(file, data)
	}
	if records, _, d, err := f.extract(t, file, 10, lz4.New); err != nil || len(records) != 10 || d.Stored.Uncompressed != 3 {
		t.Errorf("got %+v, %v", d, err)
	}
}
