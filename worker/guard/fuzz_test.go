package guard_test

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"testing"
	"time"

	"serbench/worker/codec/bson"
	"serbench/worker/codec/gobsafe"
	"serbench/worker/codec/msgpacksafe"
	"serbench/worker/codec/parquetsafe"
	"serbench/worker/codec/shamaton"
	"serbench/worker/codec/ugorji"
	"serbench/worker/guard"
	"serbench/worker/guard/bsonguard"
	"serbench/worker/guard/gobguard"
	"serbench/worker/guard/memory"
	"serbench/worker/guard/msgpackguard"
	"serbench/worker/guard/parquetguard"
	"serbench/worker/hostile"
)

// These fuzz each guard together with its decoder, since the danger is that the two parse differently.

type doc struct {
	Name   string
	Meta   map[string]any
	Counts map[string]int
	Lines  []line
	At     time.Time
	Next   *doc
}

type line struct {
	SKU  string
	Nums []int64
}

func aDoc() *doc {
	return &doc{
		Name: "n", Meta: map[string]any{"k": []any{1.5, "a", map[string]any{"t": time.Unix(1e9, 5)}}}, Counts: map[string]int{"c": 1},
		Lines: []line{{"s", []int64{1, -300}}}, At: time.Unix(1e9, 0), Next: &doc{Name: "next"},
	}
}

// withinBounds fails if decode takes too much memory for an input that it has not refused.
func withinBounds(f *testing.F, valid []byte, decode func(data []byte) error) {
	f.Add(valid)
	if err := decode(valid); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		allocated := hostile.Allocated(func() {
			var err error
			defer guard.Recover(&err)
			err = decode(data[:min(len(data), 10_000)])
		})
		if allocated > 256e6 {
			t.Fatalf("%d MB for %d bytes", allocated/1e6, len(data))
		}
	})
}

func guarded(f *testing.F, check func([]byte) error, marshal func(*doc) ([]byte, error), unmarshal func([]byte, *doc) error) {
	valid, err := marshal(aDoc())
	if err != nil {
		f.Fatal(err)
	}
	withinBounds(f, valid, func(data []byte) error {
		if err := check(data); err != nil {
			return err
		}
		return unmarshal(data, new(doc))
	})
}

func FuzzMsgpack(f *testing.F) {
	f.Add(unhex("81a44d657461c7080081a16bddffffffff"))
	guarded(f, msgpackguard.Check, msgpacksafe.Marshal[doc], msgpacksafe.Unmarshal[doc])
}

func FuzzShamaton(f *testing.F) {
	guarded(f, msgpackguard.Check, shamaton.Marshal[doc], shamaton.Unmarshal[doc])
}

func FuzzUgorji(f *testing.F) {
	guarded(f, msgpackguard.Check, ugorji.Marshal[doc], ugorji.Unmarshal[doc])
}

func FuzzBSON(f *testing.F) { guarded(f, bsonguard.Check, bson.Marshal[doc], bson.Unmarshal[doc]) }

func FuzzGob(f *testing.F) {
	f.Add(hiddenInInterface(f))
	guarded(f, gobguard.Check[doc], gobsafe.Marshal[doc], gobsafe.Unmarshal[doc])
}

func FuzzParquet(f *testing.F) {
	type row struct {
		Name  string `parquet:",dict"`
		Lines []line
		At    time.Time
	}
	var valid bytes.Buffer
	if err := parquetsafe.Write(&valid, []row{{"n", aDoc().Lines, time.Unix(1e9, 0)}, {}}, "none"); err != nil {
		f.Fatal(err)
	}
	scale := memory.NewScale(reflect.TypeFor[row]())
	withinBounds(f, valid.Bytes(), func(data []byte) error {
		b := memory.NewBudget(len(data), memory.Allowance)
		if err := parquetguard.Check(data); err != nil {
			return err
		}
		if err := errors.Join(parquetguard.Weigh(data, scale.File, b), b.Err()); err != nil {
			return err
		}
		_, err := parquetsafe.Read[row](io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), nil)
		return err
	})
}
