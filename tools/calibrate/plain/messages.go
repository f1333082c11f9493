package plain

import (
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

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
