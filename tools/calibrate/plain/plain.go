// Package plain times libraries in testing.B loops, through none of serbench's code.
// Calibrate copies it next to a worker's generated adapters, and runs it there.
package plain

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"testing"

	"github.com/bytedance/sonic"
	"github.com/fxamacker/cbor/v2"
	jsonv2 "github.com/go-json-experiment/json"
	gojson "github.com/goccy/go-json"
	jsoniter "github.com/json-iterator/go"
	segmentio "github.com/segmentio/encoding/json"
	shamaton "github.com/shamaton/msgpack/v3"
	"github.com/ugorji/go/codec"
	"github.com/vmihailenco/msgpack/v5"
	"go.mongodb.org/mongo-driver/v2/bson"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// A Library carries values of type T.
type Library[T any] struct {
	Name      string
	Marshal   func(*T) ([]byte, error)
	Unmarshal func([]byte, *T) error
}

func reflecting[T any](name string, marshal func(any) ([]byte, error), unmarshal func([]byte, any) error) Library[T] {
	return Library[T]{name, func(v *T) ([]byte, error) { return marshal(v) }, func(data []byte, v *T) error { return unmarshal(data, v) }}
}

// inDocuments returns bson, which takes a slice only as a field.
func inDocuments[T any]() Library[T] {
	if reflect.TypeFor[T]().Kind() != reflect.Slice {
		return reflecting[T]("bson", bson.Marshal, bson.Unmarshal)
	}
	type document struct{ Items *T }
	return Library[T]{"bson", func(v *T) ([]byte, error) { return bson.Marshal(document{v}) }, func(data []byte, v *T) error { return bson.Unmarshal(data, &document{v}) }}
}

// Reflecting returns the libraries that need no generated code, called as their READMEs have it.
func Reflecting[T any]() []Library[T] {
	compatible := jsoniter.ConfigCompatibleWithStandardLibrary
	handle := new(codec.MsgpackHandle)
	return []Library[T]{
		reflecting[T]("json", json.Marshal, json.Unmarshal),
		reflecting[T]("cbor", cbor.Marshal, cbor.Unmarshal),
		reflecting[T]("gojson", gojson.Marshal, gojson.Unmarshal),
		reflecting[T]("jsoniter", compatible.Marshal, compatible.Unmarshal),
		reflecting[T]("msgpack", msgpack.Marshal, msgpack.Unmarshal),
		reflecting[T]("sonic", sonic.Marshal, sonic.Unmarshal),
		reflecting[T]("segmentio", segmentio.Marshal, segmentio.Unmarshal),
		inDocuments[T](),
		reflecting[T]("shamaton", shamaton.Marshal, shamaton.Unmarshal),
		reflecting[T]("jsonv2", func(v any) ([]byte, error) { return jsonv2.Marshal(v) }, func(data []byte, v any) error { return jsonv2.Unmarshal(data, v) }),
		reflecting[T]("ugorji", func(v any) (data []byte, err error) {
			err = codec.NewEncoderBytes(&data, handle).Encode(v)
			return data, err
		}, func(data []byte, v any) error { return codec.NewDecoderBytes(data, handle).Decode(v) }),
		reflecting[T]("gob", func(v any) ([]byte, error) {
			var out bytes.Buffer
			err := gob.NewEncoder(&out).Encode(v)
			return out.Bytes(), err
		}, func(data []byte, v any) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(v) }),
	}
}

// Of returns a library.
func Of[T any](name string, marshal func(*T) ([]byte, error), unmarshal func([]byte, *T) error) Library[T] {
	return Library[T]{name, marshal, unmarshal}
}

// WithReflecting returns some libraries after those of [Reflecting].
func WithReflecting[T any](generated ...Library[T]) []Library[T] {
	return append(Reflecting[T](), generated...)
}

// Messages returns the libraries for a message that has vtprotobuf's methods.
func Messages[T any, P interface {
	*T
	proto.Message
	MarshalVT() ([]byte, error)
	UnmarshalVT([]byte) error
}]() []Library[T] {
	return []Library[T]{
		{"protobuf", func(v *T) ([]byte, error) { return proto.Marshal(P(v)) }, func(data []byte, v *T) error { return proto.Unmarshal(data, P(v)) }},
		{"vtproto", func(v *T) ([]byte, error) { return P(v).MarshalVT() }, func(data []byte, v *T) error { return P(v).UnmarshalVT(data) }},
		{"protojson", func(v *T) ([]byte, error) { return protojson.Marshal(P(v)) }, func(data []byte, v *T) error { return protojson.Unmarshal(data, P(v)) }},
	}
}

// Load returns the records of a JSON Lines file.
func Load[T any](path string) []T {
	data, err := os.ReadFile(path)
	var records []T
	if err == nil {
		err = json.Unmarshal(fmt.Appendf(nil, "[%s]", bytes.ReplaceAll(bytes.TrimSpace(data), []byte("\n"), []byte(","))), &records)
	}
	if err != nil {
		panic(err)
	}
	return records
}

// Run prints a line for each loop: the library, the operation, and the nanoseconds and
// allocations for a value. The loops take turns, or their ratios would be mostly noise.
func Run[T any](records []T, libraries ...Library[T]) {
	testing.Init()
	passes := flag.Int("passes", 1, "how often to run each loop")
	flag.Parse()
	leaveRoom()
	for range *passes {
		for _, i := range rand.Perm(2 * len(libraries)) {
			lib, op := libraries[i/2], [...]string{"encode", "decode"}[i%2]
			r := testing.Benchmark(func(b *testing.B) { loop(b, lib, op == "encode", records) })
			if r.N == 0 {
				fmt.Fprintln(os.Stderr, lib.Name, "cannot", op)
				os.Exit(1)
			}
			fmt.Println(lib.Name, op, float64(r.T)/float64(r.N), float64(r.MemAllocs)/float64(r.N))
		}
	}
}

// leaveRoom gives the heap the room that it has in a program with one library: 3.5 of the 4 MiB at
// which Go first collects. Here the tables of twenty would take up much of that.
func leaveRoom() {
	var stats runtime.MemStats
	for percent := 100; ; percent += 5 {
		debug.SetGCPercent(percent)
		runtime.GC()
		if runtime.ReadMemStats(&stats); stats.NextGC-stats.HeapAlloc >= 7<<19 {
			return
		}
	}
}

func loop[T any](b *testing.B, lib Library[T], encode bool, records []T) {
	var err error
	encoded, target := make([][]byte, len(records)), new(T)
	for i := range records {
		// Decoding too fills the library's pools, which a short run would otherwise count.
		if encoded[i], err = lib.Marshal(&records[i]); err != nil || !encode && lib.Unmarshal(encoded[i], new(T)) != nil {
			b.FailNow()
		}
	}
	for i := 0; b.Loop(); i++ {
		if i == len(records) {
			i = 0
		}
		if encode {
			_, err = lib.Marshal(&records[i])
		} else {
			var zero T
			*target = zero
			err = lib.Unmarshal(encoded[i], target)
		}
		if err != nil {
			b.FailNow()
		}
	}
}
