package plain

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"reflect"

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
)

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

// WithReflecting returns some libraries after those of [Reflecting].
func WithReflecting[T any](generated ...Library[T]) []Library[T] {
	return append(Reflecting[T](), generated...)
}
