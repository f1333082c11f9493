package guard_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	vtstructpb "github.com/planetscale/vtprotobuf/types/known/structpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/known/structpb"

	"serbench/support/adapter/bson"
	"serbench/support/adapter/gobsafe"
	"serbench/support/adapter/jsoniter"
	"serbench/support/adapter/msgpacksafe"
	"serbench/support/adapter/segmentio"
	"serbench/support/adapter/shamaton"
	"serbench/support/adapter/sonic"
	"serbench/support/adapter/ugorji"
	"serbench/support/guard"
	"serbench/support/guard/bsonguard"
	"serbench/support/guard/gobguard"
	"serbench/support/guard/jsonguard"
	"serbench/support/guard/messageguard"
	"serbench/support/guard/msgpackguard"
	"serbench/worker/check/hostile"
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

func FuzzJSON(f *testing.F) {
	f.Add([]byte(`{"z":"\\\"[","Next":` + strings.Repeat(`{"Next":`, guard.MaxDepth/2)))
	guarded(f, jsonguard.Check, sonic.Marshal[doc], func(data []byte, _ *doc) error {
		return errors.Join(sonic.Unmarshal(data, new(doc)), jsoniter.Unmarshal(data, new(doc)), segmentio.Unmarshal(data, new(doc)))
	})
}

func FuzzProtobuf(f *testing.F) {
	message, err := structpb.NewStruct(map[string]any{"k": []any{1.5, "a", map[string]any{"t": true}}})
	valid, marshalErr := proto.Marshal(message)
	if err = errors.Join(err, marshalErr); err != nil {
		f.Fatal(err)
	}
	check := messageguard.For(message.ProtoReflect().Descriptor())
	withinBounds(f, valid, func(data []byte) error {
		_ = proto.Unmarshal(data, new(descriptorpb.SourceCodeInfo)) // which has packed lists, and needs no guard at this size
		if err := check(data); err != nil {
			return err
		}
		return new(vtstructpb.Struct).UnmarshalVT(data)
	})
}
