// Package grpccodec has grpc-go use the methods that vtprotobuf generates. It fits that library's
// interface without importing it.
package grpccodec

import (
	"fmt"
	"reflect"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/runtime/protoimpl"

	"serbench/support/guard"
	"serbench/support/guard/messageguard"
)

// A Codec is an encoding.Codec for every message of a service. One that has no generated methods, or
// that they would mishandle, goes through package proto as it does now.
type Codec struct{}

type generated interface {
	proto.Message
	MarshalVT() ([]byte, error)
	UnmarshalVT(data []byte) error
}

// Name returns that of the codec which this one replaces.
func (Codec) Name() string { return "proto" }

// Marshal encodes a message.
func (Codec) Marshal(v any) (data []byte, err error) {
	defer guard.Recover(&err)
	if m, ok := v.(generated); ok && guardOf(m) != nil {
		return m.MarshalVT()
	}
	m, err := message(v)
	if err != nil {
		return nil, err
	}
	return proto.Marshal(m)
}

// Unmarshal replaces a message with the one in data.
func (Codec) Unmarshal(data []byte, v any) (err error) {
	defer guard.Recover(&err)
	if m, ok := v.(generated); ok {
		if check := guardOf(m); check != nil {
			if err := check(data); err != nil {
				return err
			}
			proto.Reset(m)
			return m.UnmarshalVT(data)
		}
	}
	m, err := message(v)
	if err != nil {
		return err
	}
	return proto.Unmarshal(data, m)
}

// message takes those of the first protobuf API too, as grpc-go does.
func message(v any) (proto.Message, error) {
	switch v.(type) {
	case proto.Message, interface{ ProtoMessage() }:
		return protoimpl.X.ProtoMessageV2Of(v), nil
	}
	return nil, fmt.Errorf("%T is not a protobuf message", v)
}

// guards holds the result of [guardOf] for each type.
var guards sync.Map

// guardOf returns the function that checks a message's bytes, or nil if its generated methods must not be used.
func guardOf(m generated) func(data []byte) error {
	check, known := guards.Load(reflect.TypeOf(m))
	if !known {
		var made func([]byte) error
		if d := m.ProtoReflect().Descriptor(); isPlain(d, map[protoreflect.FullName]bool{}) {
			made = messageguard.For(d)
		}
		check, _ = guards.LoadOrStore(reflect.TypeOf(m), made)
	}
	return check.(func([]byte) error)
}

// isPlain reports whether d leads to no extension, which the generated code drops, and to no group, which
// the guard cannot read.
func isPlain(d protoreflect.MessageDescriptor, seen map[protoreflect.FullName]bool) bool {
	if d == nil || seen[d.FullName()] {
		return true
	}
	seen[d.FullName()] = true
	for i := range d.Fields().Len() {
		if f := d.Fields().Get(i); f.Kind() == protoreflect.GroupKind || !isPlain(f.Message(), seen) {
			return false
		}
	}
	return d.ExtensionRanges().Len() == 0
}
