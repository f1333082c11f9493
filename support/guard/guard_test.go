package guard_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"serbench/support/adapter/bson"
	"serbench/support/adapter/gob"
	"serbench/support/adapter/json"
	"serbench/support/adapter/msgpack"
	"serbench/support/adapter/parquet"
	"serbench/support/guard"
	"serbench/support/guard/bsonguard"
	"serbench/support/guard/gobguard"
	"serbench/support/guard/jsonguard"
	"serbench/support/guard/msgpackguard"
	"serbench/support/guard/parquetguard"
)

type node struct {
	Next  *node
	Text  string
	Items []int
}

func TestGuardsRefuseDepthButNotSize(t *testing.T) {
	chain := func(depth int) (n *node) {
		for range depth {
			n = &node{Next: n}
		}
		return n
	}
	large := &node{Text: strings.Repeat(`[{\"`, 100_000), Items: make([]int, 300_000)}
	for name, format := range map[string]struct {
		marshal func(*node) ([]byte, error)
		check   func([]byte) error
	}{
		"json":    {json.Marshal[node], jsonguard.Check},
		"msgpack": {msgpack.Marshal[node], msgpackguard.Check},
		"bson":    {bson.Marshal[node], bsonguard.Check},
		"gob":     {gob.Marshal[node], gobguard.Check[node]},
	} {
		for v, want := range map[*node]error{large: nil, chain(guard.MaxDepth - 5): nil, chain(guard.MaxDepth + 5): guard.ErrDepth} {
			data, err := format.marshal(v)
			if err != nil {
				t.Fatal(err)
			}
			if got := format.check(data); !errors.Is(got, want) {
				t.Errorf("%s, %d bytes: got %v, want %v", name, len(data), got, want)
			}
		}
	}
}

func TestAFalseLengthIsRefused(t *testing.T) {
	if err := msgpackguard.Check([]byte("\x81\xa5Items\xdd\xff\xff\xff\xff")); !errors.Is(err, guard.ErrLength) {
		t.Errorf("got %v", err)
	}
}

func TestAUniformTableIsPaddedAndStillReads(t *testing.T) {
	type row struct{ N int64 }
	rows := make([]row, 6_000_000)
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, "zstd"); err != nil {
		t.Fatal(err)
	}
	if err := parquetguard.Check(file.Bytes()); !errors.Is(err, guard.ErrExpansion) {
		t.Fatalf("%d bytes give %v", file.Len(), err)
	}
	padded, err := parquetguard.Pad(file.Bytes(), parquetguard.Check)
	if err != nil || len(padded) > 200_000 {
		t.Fatalf("%d bytes, %v", len(padded), err)
	}
	back, err := parquet.Read[row](io.NewSectionReader(bytes.NewReader(padded), 0, int64(len(padded))), nil)
	if err != nil || len(back) != len(rows) {
		t.Errorf("%d rows, %v", len(back), err)
	}
}
