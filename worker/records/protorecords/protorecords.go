// Package protorecords loads records that are protobuf messages. It is apart from package records so that
// only the workers which have such records depend on protobuf.
package protorecords

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"serbench/support/values"
	"serbench/support/values/protovalues"
	"serbench/worker/protocol"
	"serbench/worker/records"
)

// Source returns source with the model in which its records are messages, and not plain structs.
func Source[T any](source records.Source[T]) records.Source[T] {
	return func(in protocol.Input) (records.Loaded[T], error) {
		loaded, err := source(in)
		loaded.Model = protovalues.Model()
		return loaded, err
	}
}

// load makes a record of each line in a file.
func load[T any](path string, decode func(text []byte, m proto.Message) error) ([]T, error) {
	var all []T
	err := records.EachLine(path, func(text []byte) error {
		all = append(all, *new(T))
		return decode(text, any(&all[len(all)-1]).(proto.Message))
	})
	return all, err
}

// FromBinary loads records that are in the wire format, in base64.
func FromBinary[T any](in protocol.Input) (records.Loaded[T], error) {
	var eager proto.UnmarshalOptions
	if option := reflect.ValueOf(&eager).Elem().FieldByName("NoLazyDecoding"); option.IsValid() { // since v1.36.0
		option.SetBool(true)
	}
	var stored [][]byte
	all, err := load[T](in.Path, func(text []byte, m proto.Message) error {
		data, err := base64.StdEncoding.AppendDecode(nil, text)
		if in.KeepBytes {
			stored = append(stored, data)
		}
		if err == nil {
			err = eager.Unmarshal(data, m)
		}
		return reworded(err)
	})
	return records.Loaded[T]{Records: all, Stored: stored, Audit: func() ([]string, error) { return noteUnknown(reflect.ValueOf(all)), nil }}, err
}

func noteUnknown(all reflect.Value) []string {
	n, model := 0, protovalues.Model()
	for _, record := range all.Seq2() {
		has := false
		model.Walk(record, func(c *values.Cursor) bool {
			has = has || c.Field != nil && c.Field.Step == protovalues.UnknownFields && c.Value.Len() > 0
			return !has
		})
		if has {
			n++
		}
	}
	if n == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%d of the %d records hold fields that %s does not declare. A format that drops them is lossy.",
		n, all.Len(), protovalues.Of(all.Index(0)).Descriptor().FullName())}
}

// FromJSON loads records that are in protobuf's JSON form. What the message has no field or
// enum value for is left out, and named.
func FromJSON[T any](in protocol.Input) (records.Loaded[T], error) {
	var unknown []string
	var firstErr error
	anyRead := false
	all, err := load[T](in.Path, func(text []byte, m proto.Message) error {
		strict := reworded(protojson.Unmarshal(text, m))
		if strict == nil {
			anyRead = true
			return nil
		}
		if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(text, m); err != nil {
			return reworded(err)
		}
		anyRead, firstErr = anyRead || proto.Size(m) > 0, cmp.Or(firstErr, strict)
		if len(unknown) < 6 && !slices.Contains(unknown, strict.Error()) {
			unknown = append(unknown, strict.Error())
		}
		return nil
	})
	if err == nil && !anyRead {
		err = fmt.Errorf("nothing in the records fits the message: %w", firstErr)
	}
	audit := func() ([]string, error) {
		if unknown == nil {
			return nil, nil
		}
		return []string{"The message has no place for parts of the records, which are left out: " + strings.Join(unknown, "; ") + "."}, nil
	}
	return records.Loaded[T]{Records: all, Audit: audit}, err
}

// reworded drops the start of protobuf's errors. That gives a line and column within the record
// as it is kept, which is not as the user has it.
func reworded(err error) error {
	if err == nil {
		return nil
	}
	text := strings.TrimPrefix(strings.Join(strings.Fields(err.Error()), " "), "proto: ")
	if start, rest, found := strings.Cut(text, "): "); found && strings.Contains(start, "(line ") {
		text = rest
	}
	return errors.New(text)
}
